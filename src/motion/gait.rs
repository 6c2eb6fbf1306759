//! The measures of one walk. Twin: `shaders/motion/gait.wgsl`.

use super::mover::wish_of;
use crate::math::{Float3, HUGE, dot3, flatten, length3, max, min, power_of_two, smallest};
use crate::records::{CORNER, Obb, Rules, WalkRecord};

/// A faster walk takes strides that are longer than its hull is wide.
const MAX_STRIDES: u32 = 16;

/// A walker stays on ground that falls by up to this for each unit of its way, whatever `min_z`.
const MAX_GRADE: f32 = 2.0;

/// A contact whose normal has no more of `up` than this is a wall, whatever `min_z`.
pub const UPRIGHT: f32 = power_of_two(-12);

#[derive(Clone, Copy, Debug)]
pub struct Gait {
    pub up: Float3,
    pub wish: Float3,
    pub fall: f32,
    pub step_height: f32,
    pub min_z: f32,
    pub max_collisions: u32,
    /// The rise over the run of the steepest ground.
    pub grade: f32,
    /// On the ground a walk is split, so that it follows stairs and slopes at any speed.
    pub strides: u32,
    pub stride: Float3,
    /// How far a probe or a slide may lead aside.
    pub leeway: f32,
    /// How far the hull may be lifted above its start, and dropped below it.
    pub max_rise: f32,
    pub max_drop: f32,
    /// The furthest that a walk of one stride and no step drops.
    pub usual_drop: f32,
}

#[inline]
pub fn gait_of(obb: &Obb, request: &WalkRecord, rules: &Rules) -> Gait {
    let &WalkRecord { fall, step_height, min_z, .. }: &WalkRecord = request;
    let up: Float3 = rules.up;
    let wish: Float3 = wish_of(obb, request.relative, request.absolute);
    let way: f32 = length3(wish);
    let half_width: f32 = smallest(obb.extent + up * HUGE);
    let mut strides: u32 = 1;
    let mut stride: Float3 = wish;
    let mut run: f32 = length3(flatten(wish, up));
    while run > half_width && strides < MAX_STRIDES {
        (strides, stride, run) = (2 * strides, stride * 0.5, 0.5 * run);
    }
    let cosine: f32 = max(min_z, 0.25);
    let grade: f32 = min((1.0 - cosine * cosine).sqrt() / cosine, MAX_GRADE);
    Gait {
        up,
        wish,
        fall,
        step_height,
        min_z: max(min_z, UPRIGHT),
        // With fewer it could not walk along a wall on a slope.
        max_collisions: rules.max_collisions.max(CORNER),
        grade,
        strides,
        stride,
        leeway: 0.5 * half_width,
        max_rise: step_height + dot3(obb.extent, up) + MAX_GRADE * way,
        max_drop: fall + step_height + (MAX_GRADE + 1.0) * way,
        usual_drop: fall + step_height + grade * way,
    }
}
