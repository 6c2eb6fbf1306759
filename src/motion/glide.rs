//! Sweeping, stopping and gliding on. Twin: `shaders/motion/glide.wgsl`.

use super::journey::{Journey, add_waypoint, drop_idle_contact, known_plane};
use super::obstacle::{Candidate, Search, Surroundings};
use super::overlap::{Overlaps, Shortlist, is_pinned, slack_of};
use super::planes::{Planes, add_plane, nearest_free};
use super::slack::Slack;
use super::sweep::{
    Impact, Leg, NO_IMPACT, TANGENT, contact_at, keep_earliest, leg_search, search_for_impact,
};
use crate::math::{
    Float3, HUGE, TINY, dot3, flatten, magnitude, max, min, normalize3, smallest, tidy3,
};
use crate::records::{CORNER, ContactRecord, NONE, WORLD_LIMIT};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_step;
use crate::shapes::separation::{Separation, TOUCHING};

/// Meeting a known plane again takes a leg, though it is no new collision.
pub const MAX_LEGS: usize = 24;

/// Rounding leaves ridges between the blocks of a slanted plane. A glide that one of them deflects
/// rises this many float steps and then resumes its course, instead of flying off.
const HOP: f32 = 8.0;

// The bits of `Course::manner`.
/// After the first contact the height no longer changes.
pub const LEVEL: u32 = 1 << 0;
/// The edge of a polygon never lifts the mover, as if it were steep.
pub const EDGES_ARE_STEEP: u32 = 1 << 1;
/// The first face that is not steep ends the glide.
pub const STOP_ON_FLOOR: u32 = 1 << 2;
/// A new, steep contact with a polygon below the course's `ledge` halts the glide.
pub const HALT_AT_LEDGE: u32 = 1 << 3;
/// The first such contact is the one that halted it before, and proved to be a wall.
pub const LEDGE_REFUSED: u32 = 1 << 4;
/// What is not steep is followed, and is no collision. Otherwise a walk would end at the third
/// bump.
pub const FOLLOW_GROUND: u32 = 1 << 5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub point: Float3,
    pub normal: Float3,
}

/// What a glide is asked to do.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub wish: Float3,
    /// The collision that ends it. One makes it a plain sweep.
    pub max_collisions: u32,
    /// The journey's contacts from here on count as its own.
    pub first_contact: usize,
    pub slack: Slack,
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
    pub ledge: Plane,
}

/// A course with no controls.
#[inline]
pub fn course_along(wish: Float3, max_collisions: u32, overlaps: &Overlaps) -> Course {
    Course {
        wish,
        max_collisions,
        first_contact: 0,
        slack: slack_of(overlaps),
        pinned: is_pinned(overlaps),
        goal: Float3::ZERO,
        goal_distance: 0.0,
        manner: 0,
        up: Float3::ZERO,
        min_z: -1.0,
        friction: 0.0,
        ledge: Plane::default(),
    }
}

/// A glide that stopped at what may be a step. All zero if it did not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Halt {
    pub ledge: Plane,
    /// What is left of the wish.
    pub left: Float3,
}

#[inline]
pub fn glide(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    course: &Course,
    journey: &mut Journey,
) -> Halt {
    let start: Float3 = journey.position;
    let last_contact: usize = course.first_contact + course.max_collisions as usize;
    let mut manner: u32 = course.manner;
    let mut planes: Planes = Planes::default();
    let mut left: Float3 = course.wish;
    let mut heading: Float3 = course.wish;
    let mut step: f32 = 0.0;
    let mut has_advanced: bool = false;
    let mut is_braked: bool = false;
    let mut hop: Float3 = Float3::ZERO;
    for _ in 0..MAX_LEGS {
        let origin: Float3 = journey.position;
        step = max(step, obb_step(hull.obb, origin));
        let in_range: f32 = share_in_range(origin, heading);
        let to_goal: f32 = course.goal_distance - dot3(origin - start, course.goal);
        let to_end: f32 = min(in_range, share_to_rise(heading, course.goal, to_goal));
        let share: f32 = min(to_end, share_to_rise(heading, hop, 1.0));
        let mut delta: Float3 = tidy3(heading * share);
        if course.pinned {
            delta = tidy3((origin + delta) - origin);
        }
        let leg: Leg = Leg { origin, delta, step, slack: course.slack, is_trace: false };
        let impact: Impact = first_impact(world, hull, shortlist, &leg);
        let travel: Float3 = delta * min(impact.time, 1.0);
        journey.position = into_range(origin + travel);
        if impact.time == HUGE && share < to_end {
            left = tidy3(left * (1.0 - share));
            (heading, hop, planes.added) = (left, Float3::ZERO, 0);
            continue;
        }
        if impact.time == HUGE {
            journey.at_boundary |= in_range < 1.0;
            break;
        }

        left = tidy3(left * (1.0 - share * impact.time));
        if magnitude(travel) > TOUCHING * impact.step {
            // Those still touched are met again at once, which also covers a floor of many tiles.
            planes.added = 0;
            (has_advanced, is_braked) = (true, false);
            add_waypoint(journey);
        }
        let contact: ContactRecord = contact_at(world, hull, &leg, &impact);
        let known: Float3 = known_plane(journey, course.first_contact, &contact, impact.step);
        let is_edge: bool = !impact.on_face && impact.obstacle.triangle != NONE;
        let is_steep: bool = dot3(contact.normal, course.up) < course.min_z
            || (is_edge && manner & EDGES_ARE_STEEP != 0);
        if magnitude(known) == 0.0 && (is_steep || manner & FOLLOW_GROUND == 0) {
            if is_steep && may_be_step(course, &impact, contact.point) {
                if manner & LEDGE_REFUSED == 0 {
                    let ledge: Plane = Plane { point: contact.point, normal: contact.normal };
                    return Halt { ledge, left };
                }
                manner &= !LEDGE_REFUSED;
            }
            journey.contacts.push(contact);
            // Planes that are met together make one glide.
            if !is_braked {
                (left, is_braked) = (tidy3(left * (1.0 - course.friction)), true);
            }
        }
        let is_last: bool = journey.contacts.len() == last_contact;
        if (is_last && (has_advanced || course.max_collisions < CORNER))
            || (manner & STOP_ON_FLOOR != 0 && !is_steep)
        {
            break;
        }

        hop = if impact.decided > impact.time {
            known * (1.0 / (HOP * impact.step))
        } else {
            Float3::ZERO
        };
        if manner & LEVEL != 0 {
            left = flatten(left, course.up);
        }
        add_contact_planes(&mut planes, course, impact.normal, is_steep);
        heading = tidy3(nearest_free(&planes, left));
        if magnitude(heading) <= max(0.5 * step, 2.0 * TANGENT * magnitude(left)) {
            break;
        }
        if is_last {
            drop_idle_contact(journey, course.first_contact, heading);
        }
    }
    Halt::default()
}

#[inline]
fn may_be_step(course: &Course, impact: &Impact, point: Float3) -> bool {
    course.manner & HALT_AT_LEDGE != 0
        && impact.obstacle.triangle != NONE
        && is_under(&course.ledge, point, impact.step)
}

/// Allows for the rounding of two contacts.
#[inline]
pub fn is_under(plane: &Plane, point: Float3, step: f32) -> bool {
    dot3(point - plane.point, plane.normal) <= 2.0 * TOUCHING * step
}

/// A contact that must not lift the mover also acts as an upright wall through the same line.
#[inline]
fn add_contact_planes(planes: &mut Planes, course: &Course, normal: Float3, is_steep: bool) {
    let is_level: bool = course.manner & LEVEL != 0;
    if !is_level {
        add_plane(planes, normal);
    }
    if is_level || (is_steep && dot3(normal, course.up) > TINY) {
        let sideways: Float3 = flatten(normal, course.up);
        if magnitude(sideways) > 0.25 * TANGENT {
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
    if !shortlist.complete {
        return search_for_impact(world, hull, leg);
    }
    let search: Search = leg_search(hull, leg);
    let has_not_moved: bool =
        leg.origin == shortlist.position && leg.step == obb_step(hull.obb, leg.origin);
    let mut earliest: Impact = NO_IMPACT;
    shortlist.along(
        hull,
        leg.origin,
        leg.delta,
        has_not_moved,
        |candidate: &Candidate, apart: &Separation| {
            keep_earliest(
                hull,
                leg,
                &search,
                candidate,
                has_not_moved.then_some(apart),
                &mut earliest,
            );
        },
    );
    earliest
}

/// The share of `heading` that stays within the coordinate range.
#[inline]
fn share_in_range(origin: Float3, heading: Float3) -> f32 {
    if magnitude(origin + heading) <= WORLD_LIMIT {
        return 1.0;
    }
    smallest(origin.zip(heading, |at: f32, by: f32| {
        let room: f32 = WORLD_LIMIT - if by < 0.0 { -at } else { at };
        if by.abs() > room { room / by.abs() } else { 1.0 }
    }))
}

#[inline]
fn into_range(position: Float3) -> Float3 {
    tidy3(position.max(Float3::splat(-WORLD_LIMIT)).min(Float3::splat(WORLD_LIMIT)))
}

/// The share of `heading` whose dot product with `up` is at most `height`.
#[inline]
fn share_to_rise(heading: Float3, up: Float3, height: f32) -> f32 {
    let needed: f32 = max(height, 0.0);
    let offered: f32 = dot3(heading, up);
    if offered > needed { needed / offered } else { 1.0 }
}
