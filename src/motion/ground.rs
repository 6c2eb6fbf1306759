//! Ground following: how a glide keeps its pace on slopes, along walls and in gullies.
//! Twin: `shaders/motion/ground.wgsl`.
//!
//! A walker's displacement is horizontal, and is raised or lowered into the plane of the ground.
//! Unlike the nearest vector in that plane, this keeps its pace and its heading.

use crate::math::{
    Float3, TINY, cross_units, dot3, flatten, max, max_norm, normalize3, power_of_two,
};

/// A walker keeps its pace on ground that rises or falls by up to this for each unit of its way.
pub const MAX_GRADE: f32 = 2.0;

/// A slide is held by more than one surface if their joint normal is further than this cosine from
/// that of the last.
const ONE_SURFACE: f32 = 0.99;

/// A slide that keeps less than this share of its length is balanced on a single surface.
const BALANCED: f32 = power_of_two(-8);

/// The vector over the horizontal one, `by`, that lies in the plane with the normal `ground`.
#[inline]
pub fn along_ground(by: Float3, ground: Float3, up: Float3) -> Float3 {
    let rise = -dot3(by, ground) / dot3(ground, up);
    let (along, run) = (by + up * rise, 2.0 * MAX_GRADE * max_norm(by));
    if rise.abs() <= run { along } else { along * (run / rise.abs()) }
}

/// The horizontal normal of the line at which a wall or a ceiling stops a hull that follows the
/// ground. It has any length.
#[inline]
pub fn wall_on_ground(normal: Float3, ground: Float3, up: Float3) -> Float3 {
    flatten(normal - ground * (dot3(normal, up) / dot3(ground, up)), up)
}

/// The normal of the ground that two steep faces make between them, as a gully's do, or zero.
#[inline]
pub fn gully_floor(first: Float3, second: Float3, up: Float3, min_z: f32) -> Float3 {
    let crease = normalize3(cross_units(first, second));
    let floor = normalize3(up - crease * dot3(crease, up));
    let are_opposite = dot3(flatten(first, floor), flatten(second, floor)) < -TINY;
    if are_opposite && dot3(floor, up) >= min_z { floor } else { Float3::ZERO }
}

/// The joint normal of the surfaces that have turned a fall, `left`, into `heading`, if that is
/// flat enough to stand on. Otherwise zero. `last` is the normal of the last of them.
#[inline]
pub fn holding_normal(
    left: Float3,
    heading: Float3,
    last: Float3,
    up: Float3,
    min_z: f32,
) -> Float3 {
    let joint = normalize3(heading - left);
    let is_held = dot3(joint, last) < ONE_SURFACE
        || max_norm(heading) <= max(BALANCED * max_norm(left), TINY);
    if is_held && dot3(joint, up) >= min_z { joint } else { Float3::ZERO }
}
