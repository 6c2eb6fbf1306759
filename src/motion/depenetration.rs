//! Depenetration: the pushes out of overlaps that come before a move or a walk.
//! Twin: `shaders/motion/depenetration.wgsl`.
//!
//! Each push is planned here and swept by the caller, because GPU compilers inline every call: a
//! kernel can afford only one place that glides.
//!
//! No push enters a box that the mover is clear of, so those who leave a heap first would wall the
//! others in. A mover that finds no way out therefore keeps a *pressure*. Idle movers that touch it
//! make room, or pass on a pressure that is one less.

use super::glide::{SlideSettings, slide_along};
use super::move_state::{Mark, MoveState, add_waypoint, forget_since};
use super::obstacle::{Surroundings, centres_apart};
use super::overlap::{Deepest, Overlaps};
use crate::math::{
    Float3, cross3, dot3, flatten, flush3, largest, length3, max, max_norm, min, normalize3,
    square_to,
};
use crate::records::{CORNER, EntityRecord, PRESSURE, PRESSURE_UNIT, Rules};
use crate::shapes::aabb::{Aabb, PADDING, bounds_around};
use crate::shapes::box_box::box_gap_along;
use crate::shapes::ellipsoid::{Ellipsoid, normal_to_round, support_point};
use crate::shapes::obb::obb_ulp;
use crate::shapes::separation::{PARALLEL, TOUCHING};

// The stages: a push for each plane of a corner, one along a box's normal, and four to the sides.
const LEAVE_BOX: u32 = CORNER;
const NO_WAY_LEFT: u32 = LEAVE_BOX + 5;
const DEPENETRATED: u32 = NO_WAY_LEFT + 1;

/// The share of its radius by which an idle mover makes room.
const YIELD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Depenetration {
    stage: u32,
    /// How far the mover may still push, as a share of the ellipsoid's radius in the push's
    /// direction.
    share: f32,
    /// The AABB that all pushes keep the origin in.
    room: Aabb,
    up: Float3,
    gliding: bool,
    /// Only a higher pressure than this makes the mover yield.
    resistance: u32,
    /// The pressure that the mover keeps for its neighbours to feel, as the bits of [`PRESSURE`].
    pub pressure: u32,

    /// The present push, which ends once it has come `distance` along `goal`.
    wish: Float3,
    goal: Float3,
    distance: f32,
    /// The length of a push by the whole radius.
    radius: f32,
    /// The push leaves a deeper overlap than rounding could have made, so another may follow.
    pub is_deep: bool,
}

/// Starts over for the next stride of a walk, which only undoes rounding.
#[inline]
pub fn renew_depenetration(depenetration: &mut Depenetration, room: Aabb) {
    (depenetration.stage, depenetration.room, depenetration.gliding, depenetration.resistance) =
        (0, room, false, PRESSURE);
}

#[inline]
pub fn begin_depenetration(
    hull: &Ellipsoid,
    entity: &EntityRecord,
    wish: Float3,
    rules: &Rules,
    gliding: bool,
) -> Depenetration {
    let is_idle = gliding && max_norm(flatten(wish, rules.up)) == 0.0;
    let padding = PADDING * obb_ulp(hull.obb, entity.position);
    Depenetration {
        stage: 0,
        share: rules.push_out,
        room: bounds_around(entity.position, hull.extent * rules.push_out, padding),
        up: rules.up,
        gliding,
        resistance: if is_idle { entity.traits & PRESSURE } else { PRESSURE },
        pressure: 0,
        wish: Float3::ZERO,
        goal: Float3::ZERO,
        distance: 0.0,
        radius: 0.0,
        is_deep: false,
    }
}

/// Plans the next push that is needed, and returns whether there is one.
#[inline]
pub fn must_push(
    world: &impl Surroundings,
    depenetration: &mut Depenetration,
    hull: &Ellipsoid,
    position: Float3,
    overlaps: &Overlaps,
) -> bool {
    if depenetration.stage < LEAVE_BOX {
        if needs_push(&overlaps.polygon, depenetration.gliding && depenetration.share > 0.0) {
            plan_from_polygon(depenetration, hull, &overlaps.polygon);
            return true;
        }
        depenetration.stage = LEAVE_BOX;
    }
    let is_pressed = overlaps.pressure > depenetration.resistance
        && !is_deep(&overlaps.boxes)
        && dot3(overlaps.presser.normal, depenetration.up).abs() < 0.5;
    if depenetration.stage == DEPENETRATED
        || !(is_pressed || needs_push(&overlaps.boxes, depenetration.gliding))
    {
        depenetration.stage = DEPENETRATED;
        return false;
    }
    let cause = if is_pressed { &overlaps.presser } else { &overlaps.boxes };
    depenetration.is_deep = is_pressed || (depenetration.gliding && is_deep(cause));
    if plan_from_box(world, depenetration, hull, position, cause) {
        return true;
    }
    depenetration.pressure = if is_pressed { overlaps.pressure - PRESSURE_UNIT } else { PRESSURE };
    false
}

#[inline]
fn is_deep(deepest: &Deepest) -> bool {
    deepest.depth > 2.0 * TOUCHING * deepest.ulp
}

/// Even without gliding, a mover is lifted out of an overlap that rounding could have made.
/// Otherwise sliding along a slope would add up to sinking through it.
#[inline]
fn needs_push(deepest: &Deepest, gliding: bool) -> bool {
    deepest.measure > 0.0 && (gliding || !is_deep(deepest))
}

fn plan_push(depenetration: &mut Depenetration, hull: &Ellipsoid, goal: Float3, distance: f32) {
    depenetration.radius =
        if hull.is_sphere { hull.radius } else { length3(normal_to_round(hull, goal)) };
    (depenetration.goal, depenetration.distance) = (goal, distance);
    depenetration.wish = goal * (depenetration.share * depenetration.radius);
}

/// A long hull's way along a slanted normal may leave its room. The way along the line from its
/// deepest point to its centre does not.
fn plan_from_polygon(depenetration: &mut Depenetration, hull: &Ellipsoid, deepest: &Deepest) {
    plan_push(depenetration, hull, deepest.normal, deepest.depth + deepest.ulp);
    depenetration.is_deep = is_deep(deepest);
    let way =
        deepest.normal * min(depenetration.distance, depenetration.share * depenetration.radius);
    if !hull.is_sphere && largest(way.abs() - hull.extent * depenetration.share) > deepest.ulp {
        let inward = support_point(hull, deepest.normal);
        (depenetration.wish, depenetration.radius) =
            (inward * depenetration.share, length3(inward));
    }
}

/// Takes the next way that does not lead further into the box, and returns whether one is left.
fn plan_from_box(
    world: &impl Surroundings,
    depenetration: &mut Depenetration,
    hull: &Ellipsoid,
    position: Float3,
    cause: &Deepest,
) -> bool {
    let (up, normal) = (depenetration.up, cause.normal);
    // Nobody is lifted onto what it stands in the middle of.
    let is_buried = dot3(normal, up) > PARALLEL && cause.depth > dot3(hull.extent, up) + cause.ulp;
    if depenetration.stage == LEAVE_BOX && !(is_buried && depenetration.is_deep) {
        let distance =
            if cause.depth > 0.0 { cause.depth + cause.ulp } else { YIELD * hull.radius };
        plan_push(depenetration, hull, normal, distance);
        return true;
    }
    let (at, obb) = world.placed(cause.obstacle.entity);
    let between = centres_apart(at, obb, position, hull.obb.offset);
    let is_upright = dot3(normal, up).abs() > PARALLEL;
    let across = if is_upright { square_to(up) } else { normalize3(flatten(normal, up)) };
    depenetration.stage = depenetration.stage.max(LEAVE_BOX + 1);
    while depenetration.stage < NO_WAY_LEFT {
        let side = depenetration.stage - (LEAVE_BOX + 1);
        let axis = if side < 2 { flush3(cross3(up, across)) } else { across };
        let way = if side & 1 == 0 { axis } else { -axis };
        let depth = -box_gap_along(hull.obb, obb, between, way);
        if dot3(between, way) >= -TOUCHING * cause.ulp
            && dot3(way, normal) < PARALLEL
            && depth > 0.0
        {
            plan_push(depenetration, hull, way, depth + cause.ulp);
            return true;
        }
        depenetration.stage += 1;
    }
    false
}

/// A push deepens nothing else, so a squeezed mover does not bounce between two walls.
pub fn push_slide(depenetration: &Depenetration, overlaps: &Overlaps) -> SlideSettings {
    let mut slide = slide_along(flush3(depenetration.wish), CORNER, overlaps);
    slide.allowance.only_buried = true;
    // From the very middle of a box, the far side is as good a way out.
    if depenetration.stage > LEAVE_BOX
        && dot3(depenetration.goal, slide.allowance.box_normal) < -0.5
    {
        slide.allowance.box_normal = -slide.allowance.box_normal;
    }
    (slide.goal, slide.goal_distance, slide.room) =
        (depenetration.goal, depenetration.distance, depenetration.room);
    slide
}

/// What a push meets is no collision.
pub fn end_push(depenetration: &mut Depenetration, state: &mut MoveState, start: &Mark) {
    let way = state.position - start.position;
    let wanted = min(depenetration.distance, dot3(depenetration.wish, depenetration.goal));
    let has_worked = dot3(way, depenetration.goal) >= 0.5 * wanted;
    if depenetration.stage < LEAVE_BOX {
        depenetration.stage =
            if depenetration.is_deep && has_worked { depenetration.stage + 1 } else { LEAVE_BOX };
    } else {
        depenetration.stage = if depenetration.is_deep && !has_worked {
            depenetration.stage + 1
        } else {
            DEPENETRATED
        };
    }
    depenetration.share = max(depenetration.share - length3(way) / depenetration.radius, 0.0);
    forget_since(state, start);
    add_waypoint(state);
}
