//! The stages of a walk, and which follows which. Twin: `shaders/motion/stride.wgsl`.
//!
//! A stride advances and then drops to the ground. If it halts at a ledge no higher than a step,
//! the hull is lifted until its bottom is level with that ledge, and advances again. So it never
//! rises over anything that it may not climb. Each stage is one glide, and ends in a function here.

use super::footing::{Footing, NO_FOOTING};
use super::gait::Gait;
use super::glide::{
    Course, EDGES_ARE_STEEP, FOLLOW_GROUND, HALT_AT_LEDGE, Halt, LEDGE_REFUSED, MAX_LEGS, Plane,
    STOP_ON_FLOOR, course_along, is_under,
};
use super::journey::{Journey, Mark, TRAIL_LENGTH, add_waypoint, forget_since, go_back, mark_of};
use super::overlap::Overlaps;
use super::slack::CORE;
use super::sweep::SKIN;
use crate::math::{
    Float3, dot3, flatten, float_step, length3, magnitude, max, min, normalize3, tidy3,
    whole_number,
};
use crate::records::NONE;
use crate::shapes::ellipsoid::Ellipsoid;

pub const START: u32 = 0;
const ADVANCE: u32 = 1;
// A hull that meets the front of a step, not its edge, looks for the top with three probes.
const PEEK_UP: u32 = 2;
const PEEK_ACROSS: u32 = 3;
const PEEK_DOWN: u32 = 4;
const LIFT: u32 = 5;
const DROP: u32 = 6;
/// Off what was dropped on and cannot be stood on.
const SLIDE: u32 = 7;
/// Between two strides, where the walker looks around again. It has no glide.
pub const PAUSE: u32 = 8;
pub const DONE: u32 = 9;

/// Ledges that one walk looks at.
const MAX_LEDGES: u32 = 32;

/// With more waypoints, one more advance and a slide might not fit the trail.
const MAX_WAYPOINTS: usize = TRAIL_LENGTH - 2 * MAX_LEGS - 12;

/// A footing whose contact normal is this near to a halt's is the ledge that caused it.
const SAME_CONTACT: f32 = 0.99;

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    pub stage: u32,
    /// The displacement of the stage's glide, or of the next one.
    pub wish: Float3,
    /// What it last stood on. Steps are measured from the plane of this.
    pub ground: Footing,
    /// From the origin up to the hull's lowest point.
    sole: f32,
    /// Twice the hull's reach, which bounds the float step from below.
    size: f32,
    /// The height at which it started.
    base: f32,
    pub leeway: f32,
    /// It climbs steps, which it does not while it jumps or falls.
    may_step: bool,
    /// It is drawn down to ground that falls away.
    snaps: bool,
    strides_left: u32,
    ledges_left: u32,
    stride_start: Float3,
    /// It has left what the last survey covers.
    pub has_strayed: bool,

    /// The last halt, where it happened, and whether it proved to be at a wall.
    halt: Halt,
    halted_at: Mark,
    is_refused: bool,
    /// The top of the step that it is being lifted to.
    ledge: Footing,
    /// How far it was lifted in this stride, and the state before the first lift.
    lifted: f32,
    unlifted_at: Mark,
    unlifted_left: Float3,
    unlifted_ground: Footing,
    drop_start: Mark,
    drop_depth: f32,
}

#[inline]
pub fn begin_walker(hull: &Ellipsoid, gait: &Gait) -> Walker {
    Walker {
        stage: START,
        wish: gait.wish,
        ground: NO_FOOTING,
        sole: dot3(hull.obb.offset - hull.extent, gait.up),
        size: 2.0 * hull.obb.span,
        base: 0.0,
        leeway: 0.0,
        may_step: false,
        snaps: false,
        strides_left: gait.strides,
        ledges_left: MAX_LEDGES,
        stride_start: Float3::ZERO,
        has_strayed: false,
        halt: Halt::default(),
        halted_at: Mark::default(),
        is_refused: false,
        ledge: NO_FOOTING,
        lifted: 0.0,
        unlifted_at: Mark::default(),
        unlifted_left: Float3::ZERO,
        unlifted_ground: NO_FOOTING,
        drop_start: Mark::default(),
        drop_depth: 0.0,
    }
}

#[inline]
pub fn stage_course(
    walker: &Walker,
    gait: &Gait,
    journey: &Journey,
    overlaps: &Overlaps,
) -> Course {
    let mut course: Course = course_along(tidy3(walker.wish), gait.max_collisions, overlaps);
    (course.up, course.min_z) = (gait.up, gait.min_z);
    if walker.stage == ADVANCE {
        course.manner = EDGES_ARE_STEEP | FOLLOW_GROUND;
        if walker.may_step && walker.ledges_left > 0 {
            course.manner |= HALT_AT_LEDGE | if walker.is_refused { LEDGE_REFUSED } else { 0 };
            course.ledge = step_limit(walker, gait);
        }
        return course;
    }
    course.first_contact = journey.contacts.len();
    if walker.stage == SLIDE {
        course.manner = EDGES_ARE_STEEP | STOP_ON_FLOOR;
    } else {
        course.max_collisions = 1;
    }
    course
}

/// Where to look for a footing after the stage's glide. Zero if none is needed.
#[inline]
pub fn feels_toward(walker: &Walker, gait: &Gait, halt: &Halt) -> Float3 {
    match walker.stage {
        ADVANCE => halt.ledge.normal,
        PEEK_UP | PEEK_ACROSS | LIFT | PAUSE => Float3::ZERO,
        _ => gait.up,
    }
}

#[inline]
pub fn next_stage(
    walker: &mut Walker,
    gait: &Gait,
    journey: &mut Journey,
    halt: &Halt,
    footing: &Footing,
) {
    match walker.stage {
        START => set_out(walker, gait, journey, footing),
        PAUSE => begin_advance(walker, journey),
        ADVANCE if halt.ledge.normal == Float3::ZERO => end_advance(walker, gait, journey),
        ADVANCE => face_ledge(walker, gait, journey, halt, footing),
        PEEK_UP => peek_across(walker, gait, journey),
        PEEK_ACROSS => peek_down(walker, gait, journey),
        PEEK_DOWN => end_peek(walker, gait, journey, footing),
        LIFT => end_lift(walker, gait, journey),
        _ => land(walker, gait, journey, footing),
    }
}

#[inline]
fn begin(walker: &mut Walker, stage: u32, wish: Float3) {
    (walker.stage, walker.wish) = (stage, wish);
    walker.has_strayed |= stage != ADVANCE && stage != DROP;
}

/// The plane that a step may reach up to.
#[inline]
fn step_limit(walker: &Walker, gait: &Gait) -> Plane {
    Plane { point: walker.ground.point + gait.up * gait.step_height, normal: walker.ground.normal }
}

#[inline]
fn is_within_a_step(walker: &Walker, gait: &Gait, footing: &Footing) -> bool {
    is_under(&step_limit(walker, gait), footing.point, max(footing.step, walker.ground.step))
}

/// A height that is more than rounding.
#[inline]
fn margin(walker: &Walker, position: Float3) -> f32 {
    CORE * float_step(max(magnitude(position), walker.size))
}

#[inline]
fn set_out(walker: &mut Walker, gait: &Gait, journey: &Journey, footing: &Footing) {
    walker.base = dot3(journey.position, gait.up);
    walker.may_step = footing.is_supported && dot3(gait.wish, gait.up) <= gait.fall;
    walker.snaps = walker.may_step && footing.is_walkable;
    walker.ground = *footing;
    if !footing.is_walkable {
        // Halfway up the slanted front of a step, it measures the rest from its own sole.
        walker.ground.point = journey.position + gait.up * walker.sole;
        walker.ground.normal = gait.up;
    }
    plan_stride(walker, gait);
    begin_advance(walker, journey);
}

/// In the air, all the strides that are left are one.
#[inline]
fn plan_stride(walker: &mut Walker, gait: &Gait) {
    let count: u32 = if walker.may_step { 1 } else { walker.strides_left };
    walker.strides_left -= count;
    (walker.stage, walker.wish) = (PAUSE, gait.stride * whole_number(count));
}

#[inline]
fn begin_advance(walker: &mut Walker, journey: &Journey) {
    (walker.stride_start, walker.lifted, walker.is_refused) = (journey.position, 0.0, false);
    (walker.stage, walker.has_strayed) = (ADVANCE, false);
}

fn face_ledge(walker: &mut Walker, gait: &Gait, journey: &Journey, halt: &Halt, footing: &Footing) {
    (walker.halt, walker.halted_at) = (*halt, mark_of(journey));
    walker.ledges_left -= 1;
    if journey.trail.len() > MAX_WAYPOINTS {
        walker.strides_left = 0;
        begin_drop(walker, gait, journey);
    } else if footing.alignment > SAME_CONTACT && is_step(walker, gait, footing) {
        begin_lift(walker, gait, journey, footing);
    } else {
        let limit: Plane = step_limit(walker, gait);
        let rise: f32 =
            dot3(limit.point - halt.ledge.point, limit.normal) / dot3(limit.normal, gait.up);
        let height: f32 = dot3(halt.ledge.point, gait.up) + rise;
        begin(walker, PEEK_UP, rise_to(walker, gait, journey.position, height));
    }
}

/// What is met as a box is never stepped onto.
fn is_step(walker: &Walker, gait: &Gait, footing: &Footing) -> bool {
    footing.is_walkable
        && footing.obstacle.triangle != NONE
        && is_within_a_step(walker, gait, footing)
}

/// The way up that brings the sole just over `height`.
fn rise_to(walker: &Walker, gait: &Gait, position: Float3, height: f32) -> Float3 {
    let now: f32 = dot3(position, gait.up);
    let clearance: f32 = SKIN * max(float_step(max(height.abs(), walker.size)), walker.ledge.step);
    let needed: f32 = (height - (now + walker.sole)) + clearance;
    gait.up * max(min(needed, (walker.base - now) + gait.max_rise), 0.0)
}

/// Far enough to pass the top of a slanted front that is as high as a step may be.
fn peek_across(walker: &mut Walker, gait: &Gait, journey: &Journey) {
    let normal: Float3 = walker.halt.ledge.normal;
    let away: Float3 = flatten(normal, gait.up);
    let sole: f32 = dot3(journey.position, gait.up) + walker.sole;
    let rise: f32 = max(sole - dot3(walker.halt.ledge.point, gait.up), 0.0);
    let run: f32 = rise * max(dot3(normal, gait.up), 0.0) / max(length3(away), 0.125);
    let distance: f32 = min(run + 0.125 * gait.leeway, walker.leeway);
    begin(walker, PEEK_ACROSS, normalize3(away) * -distance);
}

fn peek_down(walker: &mut Walker, gait: &Gait, journey: &Journey) {
    begin(walker, PEEK_DOWN, gait.up * dot3(walker.halted_at.position - journey.position, gait.up));
}

fn end_peek(walker: &mut Walker, gait: &Gait, journey: &mut Journey, footing: &Footing) {
    let rise: f32 = dot3(journey.position - walker.halted_at.position, gait.up);
    go_back(journey, &walker.halted_at);
    if rise > margin(walker, journey.position) && is_step(walker, gait, footing) {
        begin_lift(walker, gait, journey, footing);
    } else {
        resume(walker, true);
    }
}

fn begin_lift(walker: &mut Walker, gait: &Gait, journey: &Journey, ledge: &Footing) {
    walker.ledge = *ledge;
    begin(walker, LIFT, rise_to(walker, gait, journey.position, dot3(ledge.point, gait.up)));
}

fn end_lift(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    let rise: f32 = dot3(journey.position - walker.halted_at.position, gait.up);
    forget_since(journey, &walker.halted_at);
    if rise > 0.0 {
        if walker.lifted == 0.0 {
            (walker.unlifted_at, walker.unlifted_left) = (walker.halted_at, walker.halt.left);
            walker.unlifted_ground = walker.ground;
        }
        walker.lifted += rise;
        walker.ground = walker.ledge;
    }
    resume(walker, rise <= 0.0);
}

fn resume(walker: &mut Walker, is_refused: bool) {
    walker.is_refused = is_refused;
    begin(walker, ADVANCE, walker.halt.left);
}

#[inline]
fn end_advance(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    let way: f32 = magnitude(journey.position - walker.stride_start);
    if journey.contacts.len() == gait.max_collisions as usize
        || journey.trail.len() > MAX_WAYPOINTS
        || journey.at_boundary
        || way <= margin(walker, journey.position)
    {
        walker.strides_left = 0;
    }
    // A lift is a probe, so the trail cuts its corner.
    if walker.lifted == 0.0 {
        add_waypoint(journey);
    }
    begin_drop(walker, gait, journey);
}

/// How far the walker sinks even if there is no ground to draw it down.
#[inline]
fn free_fall(walker: &Walker, gait: &Gait) -> f32 {
    walker.lifted + if walker.strides_left == 0 { gait.fall } else { 0.0 }
}

#[inline]
fn begin_drop(walker: &mut Walker, gait: &Gait, journey: &Journey) {
    let mut depth: f32 = free_fall(walker, gait);
    if walker.snaps {
        let run: f32 = length3(flatten(journey.position - walker.stride_start, gait.up));
        depth += gait.step_height + gait.grade * run + margin(walker, journey.position);
    }
    let room: f32 = (dot3(journey.position, gait.up) - walker.base) + gait.max_drop;
    (walker.drop_start, walker.drop_depth) = (mark_of(journey), max(min(depth, room), 0.0));
    begin(walker, DROP, gait.up * -walker.drop_depth);
}

/// After a drop or a slide.
#[inline]
fn land(walker: &mut Walker, gait: &Gait, journey: &mut Journey, footing: &Footing) {
    let fallen: f32 = dot3(walker.drop_start.position - journey.position, gait.up);
    let is_blocked: bool = journey.contacts.len() > walker.drop_start.contacts;
    let is_raised: bool = walker.lifted - fallen > margin(walker, journey.position);
    let is_too_high: bool = footing.is_walkable
        && footing.is_edge
        && walker.may_step
        && !is_within_a_step(walker, gait, footing);

    if is_raised && footing.is_walkable && footing.obstacle.triangle == NONE {
        // The lift for a step has put it on a box.
        go_back(journey, &walker.unlifted_at);
        (walker.lifted, walker.ledges_left, walker.ground) = (0.0, 0, walker.unlifted_ground);
        begin(walker, ADVANCE, walker.unlifted_left);
    } else if footing.is_walkable && !is_too_high {
        walker.ground = *footing;
        end_stride(walker, gait, journey, fallen);
    } else if is_raised && is_blocked && !is_too_high && walker.stage == DROP {
        // It rests on the slanted front of the step that it is climbing.
        end_stride(walker, gait, journey, fallen);
    } else if is_blocked && walker.stage == DROP && (is_too_high || walker.strides_left == 0) {
        let room: f32 = gait.fall + 2.0 * walker.leeway;
        walker.strides_left = 0;
        journey.contacts.truncate(walker.drop_start.contacts);
        begin(walker, SLIDE, gait.up * -min(max(walker.drop_depth - fallen, 0.0), room));
    } else if walker.snaps {
        // There is no ground to be drawn to, so it only falls.
        go_back(journey, &walker.drop_start);
        walker.snaps = false;
        begin_drop(walker, gait, journey);
    } else {
        (walker.ground.is_walkable, walker.may_step) = (false, false);
        end_stride(walker, gait, journey, fallen);
    }
}

/// What the walker met only because it was drawn down is no collision.
#[inline]
fn end_stride(walker: &mut Walker, gait: &Gait, journey: &mut Journey, fallen: f32) {
    let has_fallen: bool = walker.strides_left == 0 && gait.fall > 0.0;
    if !has_fallen || fallen > free_fall(walker, gait) + margin(walker, journey.position) {
        journey.contacts.truncate(walker.drop_start.contacts);
    }
    if walker.strides_left == 0 {
        walker.stage = DONE;
        return;
    }
    add_waypoint(journey);
    walker.snaps = walker.may_step;
    plan_stride(walker, gait);
}
