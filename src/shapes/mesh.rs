//! A mesh instance: a mesh where an entity has put it. Twin: `shaders/shapes/mesh.wgsl`.
//!
//! A search goes into the mesh's own space, so that moving the entity rebuilds nothing. What it
//! finds comes back to world space, and meets the same exact tests as the level.

use super::aabb::{Aabb, PADDING, Path, bounds_around, inverse_direction};
use super::heights::height_triangle;
use super::obb::{extent_in_local, extent_in_world, to_local, to_world};
use crate::math::{Float3, TINY, float3, flush3, length3, max, max_norm, normalize3, ulp_of};
use crate::records::{Axis, LevelField, MeshHeader, Obb, Triangle};

#[derive(Clone, Copy)]
pub struct PlacedMesh<'a> {
    /// The place of the mesh's header in the pool.
    pub mesh: u32,
    pub scale: Float3,
    pub position: Float3,
    /// The entity's hull, for its axes.
    pub obb: &'a Obb,
}

const UNTURNED: Obb = Obb {
    axes: [
        Axis { direction: float3(1.0, 0.0, 0.0), half: 0.0 },
        Axis { direction: float3(0.0, 1.0, 0.0), half: 0.0 },
        Axis { direction: float3(0.0, 0.0, 1.0), half: 0.0 },
    ],
    ..bytemuck::zeroed()
};

#[inline]
pub fn placed_field(field: &LevelField) -> PlacedMesh<'static> {
    PlacedMesh {
        mesh: field.mesh,
        scale: Float3::splat(1.0),
        position: Float3::ZERO,
        obb: &UNTURNED,
    }
}

#[inline]
pub fn mesh_header(pool: &[Triangle], mesh: u32) -> &MeshHeader {
    bytemuck::cast_ref(&pool[mesh as usize])
}

/// No point of the mesh is further than this from the entity's origin.
#[inline]
pub fn mesh_span(header: &MeshHeader, scale: Float3) -> f32 {
    length3(flush3(header.low.abs().max(header.high.abs()) * scale))
}

/// An AABB that holds the mesh's triangles, with their padding, while it is within `spread` of
/// `shift`.
pub fn mesh_bounds(
    header: &MeshHeader,
    placed: &PlacedMesh,
    shift: Float3,
    spread: Float3,
) -> Aabb {
    let centre = to_world(placed.obb, (header.low + header.high) * 0.5 * placed.scale);
    let half = (header.high - header.low) * 0.5 * placed.scale.abs();
    let furthest = max_norm(placed.position) + max_norm(shift.abs() + spread);
    let ulp = ulp_of(furthest + 2.0 * mesh_span(header, placed.scale));
    let extent = extent_in_world(placed.obb, half) + spread;
    bounds_around(placed.position + (centre + shift), extent, 4.0 * PADDING * ulp)
}

/// A path in the mesh's space that meets whatever `start` meets on its way along `delta`.
/// A hull counts as touching triangles that are further away, the greater its `aspect`.
#[inline]
pub fn path_in_mesh(
    header: &MeshHeader,
    placed: &PlacedMesh,
    start: &Aabb,
    delta: Float3,
    aspect: f32,
) -> Path {
    let unscale = placed.scale.map(|factor| 1.0 / factor);
    let furthest = max_norm(start.low.abs().max(start.high.abs()));
    let ulp = ulp_of(furthest + max_norm(placed.position) + mesh_span(header, placed.scale));
    let centre = to_local(placed.obb, (start.low + start.high) * 0.5 - placed.position);
    let extent = extent_in_local(placed.obb, (start.high - start.low) * 0.5)
        + Float3::splat(4.0 * PADDING * ulp * aspect);
    Path {
        start: bounds_around(centre * unscale, extent * unscale.abs(), TINY),
        inv_dir: inverse_direction(to_local(placed.obb, delta) * unscale),
    }
}

/// Neighbours compute their shared corners alike, so no crack opens between them.
#[inline]
pub fn mesh_triangle(pool: &[Triangle], placed: &PlacedMesh, index: u32) -> Triangle {
    let own = if mesh_header(pool, placed.mesh).columns == 0 {
        pool[(placed.mesh + 1 + index) as usize]
    } else {
        height_triangle(pool, placed.mesh, index)
    };
    let scaled = [own.a, own.b, own.c].map(|corner| corner * placed.scale);
    let [a, b, c] = scaled.map(|corner| flush3(placed.position + to_world(placed.obb, corner)));

    // Each factor is the product of the other two, which also keeps a mirrored triangle's winding.
    let Float3 { x, y, z } = placed.scale;
    let normal = normalize3(own.normal * Float3 { x: y * z, y: z * x, z: x * y });
    let largest = max(2.0 * largest_of(scaled), largest_of([a, b, c]));
    Triangle {
        a,
        b,
        c,
        normal: flush3(to_world(placed.obb, normal)),
        ulp: ulp_of(largest),
        ..Triangle::default()
    }
}

#[inline]
fn largest_of([a, b, c]: [Float3; 3]) -> f32 {
    max_norm(a.abs().max(b.abs()).max(c.abs()))
}
