//! Collide and slide: a hull is swept, stops at its time of impact, and glides on along the
//! contact. Twin: `shaders/motion/glide.wgsl`.

use super::ground::{along_ground, gully_floor, holding_normal, wall_on_ground};
use super::move_state::{MoveState, add_waypoint, drop_idle_contact, known_plane};
use super::obstacle::Surroundings;
use super::overlap::{Overlaps, Shortlist, allowed_penetration, is_pinned};
use super::penetration::AllowedPenetration;
use super::planes::{Planes, add_plane, nearest_free};
use super::sweep::{
    Impact, Leg, NO_IMPACT, TANGENT, contact_at, entry_into, keep_earliest_from,
    search_for_earlier, tangent_drift,
};
use super::walk_settings::UPRIGHT;
use crate::math::{
    Float3, HUGE, TINY, dot3, flatten, flush3, largest, max, max_norm, min, normalize3,
    power_of_two, smallest,
};
use crate::records::{CORNER, NONE, WORLD_LIMIT};
use crate::shapes::aabb::{Aabb, EVERYWHERE, bounds_union};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_ulp;
use crate::shapes::separation::TOUCHING;

/// Meeting a known plane again takes a leg, though it is no new collision.
pub const MAX_LEGS: usize = 24;

/// Rounding leaves ridges between the blocks of a slanted plane. A glide that one of them deflects
/// rises this many ULPs and then resumes its heading, instead of flying off.
const HOP: f32 = 8.0;

/// A heading that is set right leaves the plane at this angle, in radians, so that rounding seldom
/// turns it back in. A greater one would bounce a hull between the sides of a slot that it just fits.
const LEAN: f32 = power_of_two(-25);

/// The floor of a gully differs by less than this, whichever of its banks is met first.
const SAME_GROUND: f32 = power_of_two(-16);

// The bits of `SlideSettings::manner`.
/// After the first contact the height no longer changes.
pub const LEVEL: u32 = 1 << 0;
/// The glide ends at the first contact that is not steep, or once steep ones hold it.
pub const SLIDES: u32 = 1 << 1;
/// A new, steep contact with a polygon halts the glide, if it may be a step or a crease.
pub const HALT_AT_LEDGE: u32 = 1 << 2;
/// The first such contact is the one that halted it before, and proved to be a wall.
pub const LEDGE_REFUSED: u32 = 1 << 3;
/// What is not steep is followed, and is no collision. Otherwise a walk would end at the third
/// bump.
pub const FOLLOW_GROUND: u32 = 1 << 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub point: Float3,
    pub normal: Float3,
}

/// What a glide is asked to do.
#[derive(Clone, Copy, Debug)]
pub struct SlideSettings {
    pub wish: Float3,
    /// The collision that ends the glide. One makes it a plain sweep.
    pub max_collisions: u32,
    /// The move's contacts from this index on count as the glide's own.
    pub first_contact: usize,
    pub allowance: AllowedPenetration,
    /// The centre is so near a polygon that even the rounding of a position must be swept.
    pub pinned: bool,
    /// A push ends once it has come `goal_distance` along this. Zero for a move.
    pub goal: Float3,
    pub goal_distance: f32,
    pub manner: u32,
    pub up: Float3,
    /// A contact whose normal has less of `up` is *steep*, and never lifts the mover.
    pub min_z: f32,
    pub friction: f32,
    /// The AABB at whose sides the origin stops.
    pub room: Aabb,
    /// If this is not zero, the wish is horizontal, and sets out in the plane with this normal.
    pub ground: Float3,
    /// The edge of a polygon is steep, whatever its normal, above the lower of these: a height, and
    /// a height over the origin.
    pub step_limit: f32,
    pub step_reach: f32,
}

/// Settings for a plain glide, with no controls.
#[inline]
pub fn slide_along(wish: Float3, max_collisions: u32, overlaps: &Overlaps) -> SlideSettings {
    SlideSettings {
        wish,
        max_collisions,
        first_contact: 0,
        allowance: allowed_penetration(overlaps),
        pinned: is_pinned(overlaps),
        goal: Float3::ZERO,
        goal_distance: 0.0,
        manner: 0,
        up: Float3::ZERO,
        min_z: -1.0,
        friction: 0.0,
        room: EVERYWHERE,
        ground: Float3::ZERO,
        step_limit: HUGE,
        step_reach: HUGE,
    }
}

/// A glide that stopped at what may be a step, or a slide that is held. All zero otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Halt {
    pub ledge: Plane,
    /// What is left of the wish.
    pub left: Float3,
    /// The ULP of the contact.
    pub ulp: f32,
}

#[inline]
pub fn glide(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    slide: &SlideSettings,
    state: &mut MoveState,
) -> Halt {
    let start = state.position;
    let last_contact = slide.first_contact + slide.max_collisions as usize;
    let mut manner = slide.manner;
    let mut planes = Planes::default();
    let mut left = slide.wish;
    let mut ground = slide.ground;
    let is_walking = ground != Float3::ZERO;
    let mut heading = if is_walking { flush3(along_ground(left, ground, slide.up)) } else { left };
    // The last steep face of a walker that has not moved since.
    let mut bank = Float3::ZERO;
    let mut ulp: f32 = 0.0;
    let mut has_advanced = false;
    let mut is_braked = false;
    let mut hop = Float3::ZERO;
    for _ in 0..MAX_LEGS {
        let origin = state.position;
        ulp = max(ulp, obb_ulp(hull.obb, origin));
        let in_range = share_in_range(origin, heading);
        let to_goal = slide.goal_distance - dot3(origin - start, slide.goal);
        let in_room = min(in_range, share_within(origin, heading, &slide.room));
        let to_end = min(in_room, share_to_rise(heading, slide.goal, to_goal));
        let share = min(to_end, share_to_rise(heading, hop, 1.0));
        let mut delta = flush3(heading * share);
        if slide.pinned {
            delta = flush3((origin + delta) - origin);
        }
        let leg = Leg { origin, delta, ulp, allowance: slide.allowance, is_trace: false };
        let impact = first_impact(world, hull, shortlist, &leg);
        let travel = delta * min(impact.time, 1.0);
        state.position = into_range(origin + travel);
        let furthest = into_range(origin + delta * min(impact.decided, 1.0));
        state.visited = bounds_union(&state.visited, &Aabb { low: furthest, high: furthest });
        if impact.time == HUGE && share < to_end {
            left = flush3(left * (1.0 - share));
            (heading, hop, planes.added) = (left, Float3::ZERO, 0);
            ground = slide.up;
            continue;
        }
        if impact.time == HUGE {
            state.at_boundary |= in_range < 1.0 && in_range == in_room;
            break;
        }

        left = flush3(left * (1.0 - share * impact.time));
        if max_norm(travel) > TOUCHING * impact.ulp {
            // Planes that are still touched are met again at once, which also covers a floor of
            // many tiles.
            (planes.added, bank) = (0, Float3::ZERO);
            if dot3(heading, slide.up) > 0.0 {
                ground = slide.up;
            }
            (has_advanced, is_braked) = (true, false);
            add_waypoint(state);
        }
        // Drifting into a plane that the leg runs along is no collision: the heading is set right.
        if -dot3(impact.normal, delta) <= tangent_drift(delta) {
            heading = leaning_off(flush3(heading * (1.0 - share * impact.time)), impact.normal);
            continue;
        }
        let contact = contact_at(world, hull, &leg, &impact);
        let is_edge = impact.decided > impact.time;
        let known = known_plane(state, slide.first_contact, &contact, is_edge, impact.ulp);
        let is_polygon = impact.obstacle.triangle != NONE;
        let (lift, height) = (dot3(contact.normal, slide.up), dot3(contact.point, slide.up));
        let reach = dot3(state.position, slide.up) + slide.step_reach;
        let is_steep = lift < slide.min_z
            || (is_polygon
                && !impact.on_face
                && !is_under(height, min(slide.step_limit, reach), impact.ulp));
        if max_norm(known) == 0.0 && (is_steep || manner & FOLLOW_GROUND == 0) {
            let may_be_step = lift >= slide.min_z || is_under(height, reach, impact.ulp);
            if manner & HALT_AT_LEDGE != 0 && is_polygon && may_be_step {
                if manner & LEDGE_REFUSED == 0 {
                    let ledge = Plane { point: contact.point, normal: contact.normal };
                    return Halt { ledge, left, ulp: impact.ulp };
                }
                manner &= !LEDGE_REFUSED;
            }
            state.contacts.push(contact);
            // Planes that are met together make one glide.
            if !is_braked {
                (left, is_braked) = (flush3(left * (1.0 - slide.friction)), true);
            }
        }
        let is_last = state.contacts.len() == last_contact;
        if (is_last && (has_advanced || slide.max_collisions < CORNER))
            || (manner & SLIDES != 0 && !is_steep)
        {
            break;
        }

        hop = if is_edge { known * (1.0 / (HOP * impact.ulp)) } else { Float3::ZERO };
        if manner & LEVEL != 0 {
            left = flatten(left, slide.up);
        }
        if !is_walking {
            add_contact_planes(&mut planes, slide, impact.normal, is_steep);
        } else if !is_steep {
            ground = impact.normal;
        } else {
            let own = if is_polygon && lift > UPRIGHT { impact.normal } else { Float3::ZERO };
            add_wall(&mut planes, slide, impact.normal, [bank, own], &mut ground);
            bank = if own == Float3::ZERO { bank } else { own };
        }
        heading = flush3(nearest_free(&planes, left));
        if is_walking {
            heading = flush3(along_ground(heading, ground, slide.up));
        } else if manner & SLIDES != 0 {
            let normal = holding_normal(left, heading, impact.normal, slide.up, slide.min_z);
            if normal != Float3::ZERO {
                return Halt { ledge: Plane { point: contact.point, normal }, left, ulp };
            }
        }
        if max_norm(heading) <= max(0.5 * ulp, 2.0 * TANGENT * max_norm(left)) {
            break;
        }
        if is_last {
            drop_idle_contact(state, slide.first_contact, heading);
        }
    }
    Halt::default()
}

/// A heading that drifted into a plane, turned to leave it by [`LEAN`].
#[inline]
fn leaning_off(heading: Float3, normal: Float3) -> Float3 {
    flush3(heading + normal * (LEAN * max_norm(heading) - dot3(heading, normal)))
}

/// Whether a height is within the limit, allowing for the rounding of two contacts.
#[inline]
pub fn is_under(height: f32, limit: f32, ulp: f32) -> bool {
    height - limit <= 2.0 * TOUCHING * ulp
}

/// Adds the upright plane by which a wall stops a walker. If `banks` are two steep faces with a gentle
/// crease between them, that crease becomes the ground.
#[inline]
fn add_wall(
    planes: &mut Planes,
    slide: &SlideSettings,
    normal: Float3,
    banks: [Float3; 2],
    ground: &mut Float3,
) {
    if banks[0] != Float3::ZERO && banks[1] != Float3::ZERO {
        let floor = gully_floor(banks[0], banks[1], slide.up, slide.min_z);
        if floor != Float3::ZERO && max_norm(floor - *ground) > SAME_GROUND {
            (*ground, planes.added) = (floor, 0);
        }
    }
    let wall = wall_on_ground(normal, *ground, slide.up);
    if max_norm(wall) > 0.25 * TANGENT {
        add_plane(planes, normalize3(wall));
    }
}

/// A contact that must not lift the mover also acts as an upright wall through the same line.
#[inline]
fn add_contact_planes(planes: &mut Planes, slide: &SlideSettings, normal: Float3, is_steep: bool) {
    let is_level = slide.manner & LEVEL != 0;
    if !is_level {
        add_plane(planes, normal);
    }
    if is_level || (is_steep && dot3(normal, slide.up) > TINY) {
        let sideways = flatten(normal, slide.up);
        if max_norm(sideways) > 0.25 * TANGENT {
            add_plane(planes, normalize3(sideways));
        }
    }
}

#[inline]
fn first_impact(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    leg: &Leg,
) -> Impact {
    let offset = leg.origin - shortlist.position;
    let mut earliest = NO_IMPACT;
    if shortlist.covers(offset) {
        let has_not_moved = offset == Float3::ZERO && leg.ulp == obb_ulp(hull.obb, leg.origin);
        shortlist.along(
            hull,
            leg.origin,
            leg.delta,
            has_not_moved,
            #[inline(always)]
            |candidate, apart, meets_bounds| {
                let entry: f32 = if has_not_moved & meets_bounds {
                    0.0
                } else {
                    entry_into(hull, leg, candidate)
                };
                keep_earliest_from(
                    hull,
                    leg,
                    entry,
                    candidate,
                    has_not_moved.then_some(apart),
                    &mut earliest,
                )
            },
        );
        // What the list leaves out cannot come first, if it covers the way up to the impact.
        if shortlist.covers(offset + leg.delta * min(earliest.decided, 1.0)) {
            return earliest;
        }
    }
    search_for_earlier(world, hull, leg, earliest)
}

/// The share of `heading` that stays within the coordinate range.
#[inline]
fn share_in_range(origin: Float3, heading: Float3) -> f32 {
    if max_norm(origin + heading) <= WORLD_LIMIT {
        return 1.0;
    }
    smallest(origin.zip(heading, |at, by| {
        let room = WORLD_LIMIT - if by < 0.0 { -at } else { at };
        if by.abs() > room { room / by.abs() } else { 1.0 }
    }))
}

/// The share of `heading` that takes the origin no further out of `room`.
#[inline]
fn share_within(origin: Float3, heading: Float3, room: &Aabb) -> f32 {
    let end = origin + heading;
    if largest((room.low - end).max(end - room.high)) <= 0.0 {
        return 1.0;
    }
    let ahead = (room.high - origin).zip(heading, |free, by| if by > 0.0 { free } else { 0.0 });
    let behind = (origin - room.low).zip(heading, |free, by| if by > 0.0 { 0.0 } else { free });
    let free = (ahead + behind).max(Float3::ZERO);
    smallest(free.zip(heading.abs(), |free, by| if by > free { free / by } else { 1.0 }))
}

#[inline]
fn into_range(position: Float3) -> Float3 {
    flush3(position.max(Float3::splat(-WORLD_LIMIT)).min(Float3::splat(WORLD_LIMIT)))
}

/// The share of `heading` whose dot product with `up` is at most `height`.
#[inline]
fn share_to_rise(heading: Float3, up: Float3, height: f32) -> f32 {
    let needed = max(height, 0.0);
    let offered = dot3(heading, up);
    if offered > needed { needed / offered } else { 1.0 }
}
