//! The triangles of a height field, in its own space. Twin: `shaders/shapes/heights.wgsl`.
//!
//! The leaves of its BVH are square patches of cells. Cells are numbered row by row, and each has
//! two triangles, which are made when they are asked for.

use super::aabb::Aabb;
use super::mesh::mesh_header;
use crate::math::{Float3, cross3, float3, flush, from_z_up, max, min, whole_number};
use crate::records::{MeshHeader, Triangle};

/// Cells along the side of a patch.
pub const PATCH_SIDE: u32 = 4;

/// A cell's corners, with z up, anticlockwise from the one with the least x and y.
#[inline]
fn cell_corners(pool: &[Triangle], mesh: u32, column: u32, row: u32) -> [Float3; 4] {
    let header = mesh_header(pool, mesh);
    let heights: &[f32] = bytemuck::cast_slice(&pool[mesh as usize + 1..]);
    let corner = |i: u32, j: u32| {
        let height = heights[(j * (header.columns + 1) + i) as usize];
        let x = flush(header.corner[0] + whole_number(i) * header.cell[0]);
        let y = flush(header.corner[1] + whole_number(j) * header.cell[1]);
        float3(x, y, height)
    };
    [
        corner(column, row),
        corner(column + 1, row),
        corner(column + 1, row + 1),
        corner(column, row + 1),
    ]
}

/// The column and the row of one of a patch's cells.
#[inline]
pub fn cell_in_patch(header: &MeshHeader, patch: u32, cell: u32) -> (u32, u32) {
    let across = header.columns.div_ceil(PATCH_SIDE);
    (
        patch % across * PATCH_SIDE + cell % PATCH_SIDE,
        patch / across * PATCH_SIDE + cell / PATCH_SIDE,
    )
}

/// Patches on the rim reach past the field.
#[inline]
pub fn has_cell(header: &MeshHeader, column: u32, row: u32) -> bool {
    column < header.columns && row < header.rows
}

#[inline]
pub fn cell_bounds(pool: &[Triangle], mesh: u32, column: u32, row: u32) -> Aabb {
    let header = mesh_header(pool, mesh);
    let [a, b, c, d] = cell_corners(pool, mesh, column, row);
    let low = from_z_up(float3(a.x, a.y, min(min(a.z, b.z), min(c.z, d.z))), header.up);
    let high = from_z_up(float3(c.x, c.y, max(max(a.z, b.z), max(c.z, d.z))), header.up);
    Aabb { low: low.min(high), high: low.max(high) }
}

/// A triangle of the field. Its normal has any length, and it has no ULP.
#[inline]
pub fn height_triangle(pool: &[Triangle], mesh: u32, index: u32) -> Triangle {
    let &MeshHeader { columns, up, .. } = mesh_header(pool, mesh);
    let [a, b, c, d] = cell_corners(pool, mesh, index / 2 % columns, index / 2 / columns);
    // The edges along x and y give the normal without any cancellation.
    let (second, third, normal) =
        if index & 1 == 0 { (b, c, cross3(b - a, c - b)) } else { (c, d, cross3(c - d, d - a)) };
    Triangle {
        a: from_z_up(a, up),
        b: from_z_up(second, up),
        c: from_z_up(third, up),
        normal: from_z_up(normal, up),
        ..Triangle::default()
    }
}
