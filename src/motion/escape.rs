//! The push out of overlaps that comes before a move or a walk. Twin: `shaders/motion/escape.wgsl`.
//!
//! It is planned here and swept by its caller, because GPU compilers inline every call: a kernel
//! can afford only one place that glides.

use super::glide::{Course, course_along};
use super::journey::{Journey, Mark, add_waypoint, forget_since};
use super::overlap::{Deepest, Overlaps};
use crate::math::{length3, max, tidy3};
use crate::records::CORNER;
use crate::shapes::separation::TOUCHING;

const LEAVE_POLYGON: u32 = 0;
const LEAVE_BOX: u32 = 1;
const ESCAPED: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Escape {
    stage: u32,
    /// How far it may still push.
    pub allowed: f32,
    gliding: bool,
}

#[inline]
pub fn begin_escape(allowed: f32, gliding: bool) -> Escape {
    Escape { stage: LEAVE_POLYGON, allowed, gliding }
}

/// Skips the pushes that are not needed, and returns whether one is left.
#[inline]
pub fn must_push(escape: &mut Escape, overlaps: &Overlaps) -> bool {
    if escape.stage == LEAVE_POLYGON && !needs_push(&overlaps.polygon, escape.gliding) {
        escape.stage = LEAVE_BOX;
    }
    if escape.stage == LEAVE_BOX && !needs_push(&overlaps.boxes, escape.gliding) {
        escape.stage = ESCAPED;
    }
    escape.stage != ESCAPED
}

/// Even without gliding, a mover is lifted out of an overlap that rounding could have made.
/// Otherwise sliding along a slope would add up to sinking through it.
#[inline]
fn needs_push(deepest: &Deepest, gliding: bool) -> bool {
    deepest.measure > 0.0 && (gliding || deepest.depth <= 2.0 * TOUCHING * deepest.step)
}

/// A push deepens nothing else, so a squeezed mover does not bounce between two walls.
pub fn push_course(escape: &Escape, overlaps: &Overlaps) -> Course {
    let deepest: &Deepest =
        if escape.stage == LEAVE_BOX { &overlaps.boxes } else { &overlaps.polygon };
    let mut course: Course = course_along(tidy3(deepest.normal * escape.allowed), CORNER, overlaps);
    course.slack.only_buried = true;
    course.goal = deepest.normal;
    course.goal_distance = deepest.depth + deepest.step;
    course
}

/// What a push meets is no collision.
pub fn end_push(escape: &mut Escape, journey: &mut Journey, start: &Mark) {
    escape.stage += 1;
    escape.allowed = max(escape.allowed - length3(journey.position - start.position), 0.0);
    forget_since(journey, start);
    add_waypoint(journey);
}
