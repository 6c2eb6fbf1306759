//! The settings of one walk, worked out from its request and its hull.
//! Twin: `shaders/motion/walk_settings.wgsl`.

use super::ground::MAX_GRADE;
use super::mover::wish_of;
use super::overlap::glide_radius;
use crate::math::{Float3, HUGE, dot3, flatten, length3, max, min, power_of_two, smallest};
use crate::records::{CORNER, Rules, WalkRecord};
use crate::shapes::aabb::Aabb;
use crate::shapes::ellipsoid::Ellipsoid;

/// The most strides in a walk. A faster one takes strides that are longer than half its hull's
/// width.
const MAX_STRIDES: u32 = 16;

/// The units in a full stride. One whose outcome is in doubt is halved, down to one unit.
pub const STRIDE_UNITS: u32 = 8;

/// The default step height, as a share of the geometric mean of the hull's smallest radius and half
/// its height. That is 12 for a ball of radius 16, and 0.36 m for a person.
const USUAL_STEP: f32 = 0.75;

/// A contact whose normal has no more of `up` than this is a wall, whatever `min_z`.
pub const UPRIGHT: f32 = power_of_two(-12);

#[derive(Clone, Copy, Debug)]
pub struct WalkSettings {
    pub up: Float3,
    pub wish: Float3,
    pub fall: f32,
    pub step_height: f32,
    pub min_z: f32,
    pub max_collisions: u32,
    /// The rise over the run of the steepest ground.
    pub grade: f32,
    pub half_width: f32,
    /// From the origin up to the feet, which are the hull's lowest point.
    pub sole: f32,
    /// Twice the hull's reach, which bounds the ULP from below.
    pub size: f32,
    /// The horizontal part of the wish is this many times `unit`.
    pub units: u32,
    pub unit: Float3,
}

#[inline]
pub fn walk_settings(hull: &Ellipsoid, request: &WalkRecord, rules: &Rules) -> WalkSettings {
    let up = rules.up;
    let wish = wish_of(hull.obb, request.relative, request.absolute);
    let half_width = smallest(hull.extent + up * HUGE);
    let (mut strides, mut stride) = (1, flatten(wish, up));
    let mut run = length3(stride);
    while run > half_width && strides < MAX_STRIDES {
        (strides, stride, run) = (2 * strides, stride * 0.5, 0.5 * run);
    }
    let cosine = max(request.min_z, 0.25);
    let usual_step = USUAL_STEP * (hull.radius * dot3(hull.extent, up)).sqrt();
    WalkSettings {
        up,
        wish,
        fall: request.fall,
        step_height: if request.step_height < 0.0 { usual_step } else { request.step_height },
        min_z: max(request.min_z, UPRIGHT),
        // With fewer collisions a walker could not walk along a wall on a slope.
        max_collisions: rules.max_collisions.max(CORNER),
        grade: min((1.0 - cosine * cosine).sqrt() / cosine, MAX_GRADE),
        half_width,
        sole: dot3(hull.obb.offset - hull.extent, up),
        size: 2.0 * hull.obb.span,
        units: strides * STRIDE_UNITS,
        unit: stride * 0.125,
    }
}

#[inline]
pub fn is_jump(settings: &WalkSettings) -> bool {
    dot3(settings.wish, settings.up) > settings.fall
}

/// The AABB, relative to its start, that a walk by `wish` keeps its origin in. Probes and slides
/// end at its sides, so that no fall, however long, makes a walker wait for distant ones.
#[inline]
pub fn walk_room(
    hull: &Ellipsoid,
    position: Float3,
    settings: &WalkSettings,
    wish: Float3,
    push_out: f32,
) -> Aabb {
    let up = settings.up;
    let push = hull.extent * push_out;
    let steps = max(2.0 * settings.step_height, dot3(push, up));
    let climb = steps + MAX_GRADE * length3(flatten(wish, up));
    let spread = flatten(hull.extent.max(push), up)
        + (up * climb + Float3::splat(glide_radius(hull.obb, position, wish)));
    Aabb { low: (wish * 0.5 - spread) - up * settings.fall, high: wish * 0.5 + spread }
}
