//! The watertight intersection of a line and a triangle. Twin: `shaders/shapes/ray_triangle.wgsl`.
//!
//! Corners are sheared so that the line is the z axis (Woop, Benthin and Wald, 2013). Triangles
//! that share an edge then compute the same number for it, and one of them always takes the line.

use crate::math::{
    Float3, HUGE, NEGLIGIBLE, dot3, float3, flush, largest, max, max_norm, min, power_of_two,
    smallest,
};
use crate::records::Triangle;

/// A line this close to a triangle's plane, in radians, has no usable distance to it.
const EDGE_ON: f32 = power_of_two(-20);

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub start: Float3,
    pub delta: Float3,
    /// The axis along which the line runs most.
    axis: u32,
    shear: Float3,
}

/// Prepares a ray for many triangles. `delta` must not be zero.
#[inline]
pub fn ray_along(start: Float3, delta: Float3) -> Ray {
    let longest = max_norm(delta);
    let axis = u32::from(delta.x.abs() != longest) * (1 + u32::from(delta.y.abs() != longest));
    let turned = with_axis_last(&delta, axis);
    let shear = float3(turned.x / turned.z, turned.y / turned.z, 1.0 / turned.z);
    Ray { start, delta, axis, shear }
}

/// When the line through the ray meets the triangle, or [`HUGE`] if it does not.
#[inline]
pub fn ray_triangle(ray: &Ray, triangle: &Triangle) -> f32 {
    let a = sheared(ray, &triangle.a);
    let b = sheared(ray, &triangle.b);
    let c = sheared(ray, &triangle.c);
    let weights = float3(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
    let area = weights.x + weights.y + weights.z;
    if ((smallest(weights) < 0.0) & (largest(weights) > 0.0)) | (area.abs() < NEGLIGIBLE) {
        return HUGE;
    }

    // Weights that round to zero would let a triangle seen edge-on reach far past its corners.
    let low = a.min(b).min(c);
    let high = a.max(b).max(c);
    if max(low.x, low.y) > 0.0 || min(high.x, high.y) < 0.0 {
        return HUGE;
    }

    // The plane gives the better time: the weights of a sliver are mostly rounding.
    let closing = dot3(triangle.normal, ray.delta);
    if closing.abs() > EDGE_ON * max_norm(ray.delta) {
        let time = dot3(triangle.normal, triangle.a - ray.start) / closing;
        return flush(min(max(time, low.z), high.z));
    }
    flush(dot3(weights * (1.0 / area), float3(a.z, b.z, c.z)))
}

/// The point's distance from the line in x and y, and its time along the line in z.
#[inline]
fn sheared(ray: &Ray, point: &Float3) -> Float3 {
    let p = with_axis_last(point, ray.axis) - with_axis_last(&ray.start, ray.axis);
    float3(flush(p.x - ray.shear.x * p.z), flush(p.y - ray.shear.y * p.z), ray.shear.z * p.z)
}

/// Rolls the axes of a vector. It reads the parts from memory, since no branch on the axis could be
/// predicted.
#[inline]
fn with_axis_last(v: &Float3, axis: u32) -> Float3 {
    let parts: &[f32; 3] = bytemuck::cast_ref(v);
    let last = axis.min(2) as usize;
    float3(parts[(last + 1) % 3], parts[(last + 2) % 3], parts[last])
}
