//! The size and the AABB of a body's shape. Twin: `shaders/shapes/body.wgsl`.

use super::aabb::{Aabb, PADDING, bounds_around};
use super::obb::{extent_in_world, to_world};
use crate::math::{Float3, float3, max, max_norm, ulp_of};
use crate::records::{CONVEX, CUBOID, EntityRecord, LAST_SIZE_UNIT, ROUND, Row, Triangle};

/// How a shape lies around its entity's origin.
#[derive(Clone, Copy)]
pub struct Girth {
    /// From the origin to the middle of its bounds.
    pub offset: Float3,
    /// Half the size along the world's axes.
    pub extent: Float3,
    /// Half the size along the shape's own axes.
    pub half: Float3,
    /// No coordinate of the shape, from the origin, is larger.
    pub span: f32,
}

/// The words of any shape but a convex one.
#[inline]
pub fn shape_sizes(entity: &EntityRecord) -> Float3 {
    let [x, y, z] =
        [entity.shape[0], entity.shape[1], entity.obb.shape & !ROUND].map(f32::from_bits);
    float3(x, y, z * LAST_SIZE_UNIT)
}

#[inline]
pub fn convex_rows<'a>(pool: &'a [Triangle], entity: &EntityRecord) -> &'a [Row] {
    bytemuck::cast_slice(&pool[entity.shape[0] as usize..])
}

#[inline]
pub fn girth_of(pool: &[Triangle], entity: &EntityRecord) -> Girth {
    let (mut centre, mut half) = (Float3::ZERO, shape_sizes(entity));
    let mut radius: f32 = 0.0;
    if entity.traits & CONVEX != 0 {
        let rows = convex_rows(pool, entity);
        centre = (rows[0].vector + rows[1].vector) * 0.5;
        half = (rows[1].vector - rows[0].vector) * 0.5;
    } else if entity.traits & CUBOID == 0 {
        (radius, half) = (half.x, float3(0.0, half.y, half.z));
    }
    let offset = to_world(&entity.obb, centre);
    let extent = extent_in_world(&entity.obb, half) + Float3::splat(radius);
    Girth {
        offset,
        extent,
        half: half + Float3::splat(radius),
        span: max_norm(offset.abs() + extent),
    }
}

/// The ULP that limits what is known of a shape's surface.
#[inline]
pub fn girth_ulp(girth: &Girth, position: Float3) -> f32 {
    ulp_of(max(max_norm(position), 2.0 * girth.span))
}

#[inline]
pub fn girth_bounds(girth: &Girth, position: Float3, margin: f32) -> Aabb {
    let padding = PADDING * girth_ulp(girth, position);
    bounds_around(position + girth.offset, girth.extent, padding + margin)
}

#[inline]
pub fn body_bounds(pool: &[Triangle], entity: &EntityRecord) -> Aabb {
    girth_bounds(&girth_of(pool, entity), entity.position, 0.0)
}
