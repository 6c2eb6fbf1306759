//! Allowed penetration: how deep a path may go into an obstacle without being stopped.
//! Twin: `shaders/motion/penetration.wgsl`.

use crate::math::{Float3, dot3, max, min};
use crate::shapes::separation::{PARALLEL, Separation};

/// A path that dips no more than this many ULPs into an obstacle passes it.
pub const GRAZE: f32 = 2.75;

/// The hull's centre keeps this many ULPs from a polygon, however deep the overlap.
pub const CORE: f32 = 8.0;

/// The deepest overlap that the hull is already in. Seams up to that depth are no obstacle.
#[derive(Clone, Copy, Debug, Default)]
pub struct AllowedPenetration {
    /// The share of the ellipsoid's radius that is sunk into a polygon, or zero.
    pub sunk_share: f32,
    /// That polygon's normal, and the height of the hull's centre over it.
    pub polygon_normal: Float3,
    pub polygon_height: f32,
    /// The share is granted only to triangles in or behind that polygon's plane.
    pub only_buried: bool,
    /// The depth in a box, or zero.
    pub box_depth: f32,
    pub box_normal: Float3,
    /// The path goes through all that is met as a box.
    pub ignores_boxes: bool,
}

/// Whether a triangle's nearest point is in or behind the surface that the hull is sunk into.
#[inline]
fn is_buried(allowance: &AllowedPenetration, apart: &Separation, ulp: f32) -> bool {
    allowance.sunk_share > 0.0
        && -dot3(apart.nearest, allowance.polygon_normal) >= allowance.polygon_height - CORE * ulp
}

/// Whether a face is really there, and not the side of a block inside that surface.
#[inline]
pub fn is_open_face(allowance: &AllowedPenetration, apart: &Separation, ulp: f32) -> bool {
    apart.on_face
        && (!is_buried(allowance, apart, ulp)
            || dot3(apart.normal, allowance.polygon_normal) > PARALLEL)
}

/// How deep a path may go into an obstacle without being stopped by it.
#[inline]
pub fn allowed_depth(allowance: &AllowedPenetration, apart: &Separation, ulp: f32) -> f32 {
    GRAZE * ulp + sunk_depth(allowance, apart, ulp)
}

/// The part of [`allowed_depth`] that comes from the overlap that the hull is in.
#[inline]
pub fn sunk_depth(allowance: &AllowedPenetration, apart: &Separation, ulp: f32) -> f32 {
    let share: f32 = if allowance.only_buried && !is_buried(allowance, apart, ulp) {
        0.0
    } else {
        allowance.sunk_share
    };
    max(min(share * apart.thickness, apart.thickness - CORE * ulp), 0.0)
}
