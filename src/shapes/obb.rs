//! An oriented bounding box (OBB): its extents, its AABB and its triangles.
//! Twin: `shaders/shapes/obb.wgsl`.

use super::aabb::{Aabb, PADDING, bounds_around};
use super::cylinder::round_extent;
use crate::math::{
    Axes, Float3, dot3, float3, flush3, largest, length3, max, max_norm, smallest, ulp_of,
};
use crate::records::{Obb, Triangle};

/// Triangles that make up the faces of a box.
pub const BOX_TRIANGLES: u32 = 12;

pub const MIN_RADIUS: f32 = 1e-6;

/// The greatest ratio of a hull's radii: 100:1, and a little for the rounding of radii that were
/// meant to be just that.
const MAX_ASPECT: f32 = 100.01;

#[inline]
pub fn half_sizes(obb: &Obb) -> Float3 {
    float3(obb.axes[0].half, obb.axes[1].half, obb.axes[2].half)
}

/// Whether the hull is too thin to be swept.
#[inline]
pub fn is_flat(obb: &Obb) -> bool {
    let radii = half_sizes(obb);
    smallest(radii) < MIN_RADIUS || largest(radii) > MAX_ASPECT * smallest(radii)
}

#[inline]
pub fn to_local(obb: &Obb, v: Float3) -> Float3 {
    let [x, y, z] = &obb.axes;
    float3(dot3(x.direction, v), dot3(y.direction, v), dot3(z.direction, v))
}

#[inline]
pub fn to_world(obb: &Obb, v: Float3) -> Float3 {
    let [x, y, z] = &obb.axes;
    x.direction * v.x + y.direction * v.y + z.direction * v.z
}

#[inline]
pub fn axes_of(obb: &Obb) -> Axes {
    obb.axes.map(|axis| axis.direction)
}

/// Half the size, along the world's axes, of a box with these axes and the half sizes `half`.
#[inline]
pub fn extent_in_world(obb: &Obb, half: Float3) -> Float3 {
    let [x, y, z] = &obb.axes;
    x.direction.abs() * half.x + y.direction.abs() * half.y + z.direction.abs() * half.z
}

/// Half the size, along the box's axes, of bounds with the half sizes `extent`.
#[inline]
pub fn extent_in_local(obb: &Obb, extent: Float3) -> Float3 {
    let [x, y, z] = axes_of(obb).map(Float3::abs);
    float3(dot3(x, extent), dot3(y, extent), dot3(z, extent))
}

/// The same box with other axes. `centre` is given along them.
pub fn turned_obb(obb: &Obb, centre: Float3, axes: &Axes) -> Obb {
    let mut turned = *obb;
    for (axis, &direction) in turned.axes.iter_mut().zip(axes) {
        axis.direction = direction;
    }
    turned.offset = flush3(to_world(&turned, centre));
    turned.extent = extent_in_world(&turned, half_sizes(obb));
    turned.extent = round_extent(&turned);
    turned
}

pub fn hull_centre(hull: &Aabb) -> Float3 {
    flush3((hull.low + hull.high) * 0.5)
}

/// The box `hull`, given along the entity's own `axes`, in world space.
pub fn turned_hull(hull: &Aabb, axes: &Axes) -> Obb {
    let mut obb = Obb { span: length3(hull.low.abs().max(hull.high.abs())), ..Obb::default() };
    for (axis, half) in obb.axes.iter_mut().zip(flush3((hull.high - hull.low) * 0.5).to_array()) {
        axis.half = half;
    }
    turned_obb(&obb, hull_centre(hull), axes)
}

/// How far the box reaches from its centre along a unit vector.
#[inline]
pub fn obb_thickness(obb: &Obb, direction: Float3) -> f32 {
    dot3(to_local(obb, direction).abs(), half_sizes(obb))
}

/// The ULP that limits what is known of a hull's surface.
#[inline]
pub fn obb_ulp(obb: &Obb, position: Float3) -> f32 {
    ulp_of(max(max_norm(position), 2.0 * obb.span))
}

/// The box's AABB. It is padded twice, to hold the padded bounds of the box's triangles as well.
#[inline]
pub fn obb_bounds(obb: &Obb, position: Float3) -> Aabb {
    bounds_around(position + obb.offset, obb.extent, 2.0 * PADDING * obb_ulp(obb, position))
}

/// One of the [`BOX_TRIANGLES`]. Corners are summed in one order, so neighbours share their bits.
pub fn obb_triangle(obb: &Obb, position: Float3, index: u32) -> Triangle {
    let axis = index >> 2;
    let side: f32 = if index & 2 == 0 { 1.0 } else { -1.0 };
    let turn: f32 = if index & 1 == 0 { 1.0 } else { -1.0 };
    let corner = |u: f32, v: f32| {
        let signs = face_signs(axis, side, u, v);
        position + (obb.offset + to_world(obb, signs * half_sizes(obb)))
    };
    Triangle {
        a: corner(-turn, -turn),
        b: corner(turn * side, -turn * side),
        c: corner(turn, turn),
        normal: to_world(obb, face_signs(axis, side, 0.0, 0.0)),
        ulp: obb_ulp(obb, position),
        ..Triangle::default()
    }
}

/// A vector with `across` on the given axis and `u` and `v` on the two that follow it.
#[inline]
pub fn face_signs(axis: u32, across: f32, u: f32, v: f32) -> Float3 {
    match axis {
        0 => float3(across, u, v),
        1 => float3(v, across, u),
        _ => float3(u, v, across),
    }
}
