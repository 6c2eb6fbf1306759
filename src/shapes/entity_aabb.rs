//! The AABB of all of an entity that can be met: its hull, mesh and shape.
//! Twin: `shaders/shapes/entity_aabb.wgsl`.

use super::aabb::{Aabb, NO_BOUNDS, bounds_around, bounds_union};
use super::body::body_bounds;
use super::mesh::{PlacedMesh, mesh_bounds, mesh_header};
use super::obb::obb_bounds;
use crate::math::Float3;
use crate::records::{BODY, EntityRecord, NONE, Obb, Triangle};

#[inline]
pub fn entity_aabb(pool: &[Triangle], entity: &EntityRecord) -> Aabb {
    if entity.traits == 0 {
        return NO_BOUNDS;
    }
    let mut hull = obb_bounds(&entity.obb, entity.position);
    if entity.traits & BODY != 0 {
        hull = bounds_union(&hull, &body_bounds(pool, entity));
    }
    with_mesh(pool, entity, &entity.obb, hull, Float3::ZERO, Float3::ZERO)
}

/// An AABB that holds the entity, turned as `obb`, while it is within `spread` of `shift`. The
/// spread must leave room for the hull's padding.
#[inline]
pub fn roaming_bounds(
    pool: &[Triangle],
    entity: &EntityRecord,
    obb: &Obb,
    shift: Float3,
    spread: Float3,
) -> Aabb {
    let centre = entity.position + (obb.offset + shift);
    with_mesh(pool, entity, obb, bounds_around(centre, obb.extent + spread, 0.0), shift, spread)
}

#[inline]
fn with_mesh(
    pool: &[Triangle],
    entity: &EntityRecord,
    obb: &Obb,
    hull: Aabb,
    shift: Float3,
    spread: Float3,
) -> Aabb {
    let &EntityRecord { mesh, scale, position, .. } = entity;
    if mesh == NONE {
        return hull;
    }
    let placed = PlacedMesh { mesh, scale, position, obb };
    bounds_union(&hull, &mesh_bounds(mesh_header(pool, mesh), &placed, shift, spread))
}
