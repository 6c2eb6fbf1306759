//! Depenetration: the pushes out of overlaps that come before a move or a walk.
//! Twin: `shaders/motion/escape.wgsl`.
//!
//! Each push is planned here and swept by the caller, because GPU compilers inline every call: a
//! kernel can afford only one place that glides.
//!
//! No push enters a box that the mover is clear of, so those who leave a heap first would wall the
//! others in. A mover that finds no way out therefore keeps a *pressure*. Idle movers that touch it
//! make room, or pass on a pressure that is one less.

use super::glide::{Course, course_along};
use super::journey::{Journey, Mark, add_waypoint, forget_since};
use super::obstacle::{Surroundings, centres_apart};
use super::overlap::{Deepest, Overlaps};
use crate::math::{
    Float3, cross3, dot3, flatten, largest, length3, magnitude, max, min, normalize3, square_to,
    tidy3,
};
use crate::records::{CORNER, EntityRecord, PRESSURE, PRESSURE_UNIT, Rules};
use crate::shapes::bounds::{Bounds, PADDING, bounds_around};
use crate::shapes::box_box::box_gap_along;
use crate::shapes::ellipsoid::{Ellipsoid, normal_to_round, support_point};
use crate::shapes::obb::obb_step;
use crate::shapes::separation::{PARALLEL, TOUCHING};

// The stages: a push for each plane of a corner, one along a box's normal, and four to the sides.
const LEAVE_BOX: u32 = CORNER;
const NO_WAY_LEFT: u32 = LEAVE_BOX + 5;
const ESCAPED: u32 = NO_WAY_LEFT + 1;

/// The share of its radius by which an idle mover makes room.
const YIELD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Escape {
    stage: u32,
    /// How far it may still push, as a share of the ellipsoid's radius in the push's direction.
    share: f32,
    /// The AABB that all pushes keep the origin in.
    room: Bounds,
    up: Float3,
    gliding: bool,
    /// Only a higher pressure than this makes it yield.
    resistance: u32,
    /// What it keeps for its neighbours to feel, as the bits of [`PRESSURE`].
    pub pressure: u32,

    /// The present push, which ends once it has come `distance` along `goal`.
    wish: Float3,
    goal: Float3,
    distance: f32,
    /// The length of a push by the whole radius.
    radius: f32,
    /// It leaves more than rounding could have made, so another may follow.
    pub is_deep: bool,
}

/// For the next stride of a walk, which only undoes rounding.
#[inline]
pub fn renew_escape(escape: &mut Escape, room: Bounds) {
    (escape.stage, escape.room, escape.gliding, escape.resistance) = (0, room, false, PRESSURE);
}

#[inline]
pub fn begin_escape(
    hull: &Ellipsoid,
    entity: &EntityRecord,
    wish: Float3,
    rules: &Rules,
    gliding: bool,
) -> Escape {
    let is_idle = gliding && magnitude(flatten(wish, rules.up)) == 0.0;
    let padding = PADDING * obb_step(hull.obb, entity.position);
    Escape {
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
    escape: &mut Escape,
    hull: &Ellipsoid,
    position: Float3,
    overlaps: &Overlaps,
) -> bool {
    if escape.stage < LEAVE_BOX {
        if needs_push(&overlaps.polygon, escape.gliding && escape.share > 0.0) {
            plan_from_polygon(escape, hull, &overlaps.polygon);
            return true;
        }
        escape.stage = LEAVE_BOX;
    }
    let is_pressed = overlaps.pressure > escape.resistance
        && !is_deep(&overlaps.boxes)
        && dot3(overlaps.presser.normal, escape.up).abs() < 0.5;
    if escape.stage == ESCAPED || !(is_pressed || needs_push(&overlaps.boxes, escape.gliding)) {
        escape.stage = ESCAPED;
        return false;
    }
    let cause = if is_pressed { &overlaps.presser } else { &overlaps.boxes };
    escape.is_deep = is_pressed || (escape.gliding && is_deep(cause));
    if plan_from_box(world, escape, hull, position, cause) {
        return true;
    }
    escape.pressure = if is_pressed { overlaps.pressure - PRESSURE_UNIT } else { PRESSURE };
    false
}

#[inline]
fn is_deep(deepest: &Deepest) -> bool {
    deepest.depth > 2.0 * TOUCHING * deepest.step
}

/// Even without gliding, a mover is lifted out of an overlap that rounding could have made.
/// Otherwise sliding along a slope would add up to sinking through it.
#[inline]
fn needs_push(deepest: &Deepest, gliding: bool) -> bool {
    deepest.measure > 0.0 && (gliding || !is_deep(deepest))
}

fn plan_push(escape: &mut Escape, hull: &Ellipsoid, goal: Float3, distance: f32) {
    escape.radius = if hull.is_sphere { hull.radius } else { length3(normal_to_round(hull, goal)) };
    (escape.goal, escape.distance) = (goal, distance);
    escape.wish = goal * (escape.share * escape.radius);
}

/// A long hull's way along a slanted normal may leave its room. The way along the line from its
/// deepest point to its centre does not.
fn plan_from_polygon(escape: &mut Escape, hull: &Ellipsoid, deepest: &Deepest) {
    plan_push(escape, hull, deepest.normal, deepest.depth + deepest.step);
    escape.is_deep = is_deep(deepest);
    let way = deepest.normal * min(escape.distance, escape.share * escape.radius);
    if !hull.is_sphere && largest(way.abs() - hull.extent * escape.share) > deepest.step {
        let inward = support_point(hull, deepest.normal);
        (escape.wish, escape.radius) = (inward * escape.share, length3(inward));
    }
}

/// Takes the next way that does not lead further into the box, and returns whether one is left.
fn plan_from_box(
    world: &impl Surroundings,
    escape: &mut Escape,
    hull: &Ellipsoid,
    position: Float3,
    cause: &Deepest,
) -> bool {
    let (up, normal) = (escape.up, cause.normal);
    // Nobody is lifted onto what it stands in the middle of.
    let is_buried = dot3(normal, up) > PARALLEL && cause.depth > dot3(hull.extent, up) + cause.step;
    if escape.stage == LEAVE_BOX && !(is_buried && escape.is_deep) {
        let distance =
            if cause.depth > 0.0 { cause.depth + cause.step } else { YIELD * hull.radius };
        plan_push(escape, hull, normal, distance);
        return true;
    }
    let (at, obb) = world.placed(cause.obstacle.entity);
    let between = centres_apart(at, obb, position, hull.obb.offset);
    let is_upright = dot3(normal, up).abs() > PARALLEL;
    let across = if is_upright { square_to(up) } else { normalize3(flatten(normal, up)) };
    escape.stage = escape.stage.max(LEAVE_BOX + 1);
    while escape.stage < NO_WAY_LEFT {
        let side = escape.stage - (LEAVE_BOX + 1);
        let axis = if side < 2 { tidy3(cross3(up, across)) } else { across };
        let way = if side & 1 == 0 { axis } else { -axis };
        let depth = -box_gap_along(hull.obb, obb, between, way);
        if dot3(between, way) >= -TOUCHING * cause.step
            && dot3(way, normal) < PARALLEL
            && depth > 0.0
        {
            plan_push(escape, hull, way, depth + cause.step);
            return true;
        }
        escape.stage += 1;
    }
    false
}

/// A push deepens nothing else, so a squeezed mover does not bounce between two walls.
pub fn push_course(escape: &Escape, overlaps: &Overlaps) -> Course {
    let mut course = course_along(tidy3(escape.wish), CORNER, overlaps);
    course.slack.only_buried = true;
    // From the very middle of a box, the far side is as good a way out.
    if escape.stage > LEAVE_BOX && dot3(escape.goal, course.slack.box_normal) < -0.5 {
        course.slack.box_normal = -course.slack.box_normal;
    }
    (course.goal, course.goal_distance, course.room) = (escape.goal, escape.distance, escape.room);
    course
}

/// What a push meets is no collision.
pub fn end_push(escape: &mut Escape, journey: &mut Journey, start: &Mark) {
    let way = journey.position - start.position;
    let wanted = min(escape.distance, dot3(escape.wish, escape.goal));
    let has_worked = dot3(way, escape.goal) >= 0.5 * wanted;
    if escape.stage < LEAVE_BOX {
        escape.stage = if escape.is_deep && has_worked { escape.stage + 1 } else { LEAVE_BOX };
    } else {
        escape.stage = if escape.is_deep && !has_worked { escape.stage + 1 } else { ESCAPED };
    }
    escape.share = max(escape.share - length3(way) / escape.radius, 0.0);
    forget_since(journey, start);
    add_waypoint(journey);
}
