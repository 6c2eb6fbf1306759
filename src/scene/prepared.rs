//! Turns triangles and heights into records, with a BVH over them.

use std::ops::Range;

use super::sah_bvh::build_sah_bvh;
use crate::math::{Float3, HUGE, float3, flush3, max_norm, ulp_of};
use crate::records::{MeshHeader, Node, Row, Triangle};
use crate::shapes::aabb::{Aabb, NO_BOUNDS, bounds_union, triangle_bounds};
use crate::shapes::heights::{PATCH_SIDE, cell_bounds, cell_in_patch, has_cell};
use crate::shapes::mesh::mesh_header;

/// Geometry that is ready for its place in the pool.
pub struct Prepared {
    pub slots: Vec<Triangle>,
    pub nodes: Vec<Node>,
}

impl Prepared {
    /// The triangles in the `passable` ranges are left out of the BVH. Ray queries may propose any
    /// triangle, so these also become a point that no path reaches.
    pub fn level(mut triangles: Vec<Triangle>, passable: &[Range<usize>]) -> Self {
        let far = Float3::splat(HUGE);
        for range in passable {
            triangles[range.clone()].fill(Triangle {
                a: far,
                b: far,
                c: far,
                ..Triangle::default()
            });
        }
        let solid = triangles.iter().zip(0..).filter(|(triangle, _)| triangle.a != far);
        let nodes =
            build_sah_bvh(solid.map(|(triangle, index)| (triangle_bounds(triangle), index)));
        Self { slots: triangles, nodes }
    }

    pub fn mesh(triangles: Vec<Triangle>, passable: &[Range<usize>], bounds: &Aabb) -> Self {
        let mut mesh = Self::level(triangles, passable);
        let header = MeshHeader { low: bounds.low, high: bounds.high, ..MeshHeader::default() };
        mesh.slots.insert(0, bytemuck::cast(header));
        mesh
    }

    /// Data that no search meets. `fill` is shown at least this many rows, all zero.
    pub fn of_rows(count: usize, fill: impl FnOnce(&mut [Row])) -> Self {
        let mut slots =
            vec![Triangle::default(); (count * size_of::<Row>()).div_ceil(size_of::<Triangle>())];
        fill(bytemuck::cast_slice_mut(&mut slots));
        Self { slots, nodes: vec![Node::EMPTY] }
    }

    /// `heights` holds rows of `width` points.
    pub fn heights(
        heights: &[f32],
        width: usize,
        cell: [f32; 2],
        corner: [f32; 2],
        up: Float3,
    ) -> Self {
        let (columns, rows): (u32, u32) = (width as u32 - 1, (heights.len() / width) as u32 - 1);
        let mut header = MeshHeader { columns, rows, cell, corner, up, ..MeshHeader::default() };
        let mut slots =
            vec![Triangle::default(); 1 + size_of_val(heights).div_ceil(size_of::<Triangle>())];
        slots[0] = bytemuck::cast(header);
        bytemuck::cast_slice_mut(&mut slots[1..])[..heights.len()].copy_from_slice(heights);

        let patch_bounds = |patch: u32| {
            let cells = (0..PATCH_SIDE * PATCH_SIDE)
                .map(|cell| cell_in_patch(&header, patch, cell))
                .filter(|&(column, row)| has_cell(&header, column, row));
            let grow = |all: Aabb, (column, row): (u32, u32)| {
                bounds_union(&all, &cell_bounds(&slots, 0, column, row))
            };
            (cells.fold(NO_BOUNDS, grow), patch)
        };
        let patches = columns.div_ceil(PATCH_SIDE) * rows.div_ceil(PATCH_SIDE);
        let nodes = build_sah_bvh((0..patches).map(patch_bounds));
        Aabb { low: header.low, high: header.high } = nodes[0].bounds();
        slots[0] = bytemuck::cast(header);
        Self { slots, nodes }
    }
}

/// The heights that [`Prepared::heights`] was given. `slots` begin with the field's header.
pub fn stored_heights(slots: &[Triangle]) -> &[f32] {
    let MeshHeader { columns, rows, .. } = *mesh_header(slots, 0);
    &bytemuck::cast_slice(&slots[1..])[..(columns as usize + 1) * (rows as usize + 1)]
}

/// The side of a field's cells, if they are square and start at the origin.
pub fn plain_cell(header: &MeshHeader) -> Option<f32> {
    let [forward, left] = header.cell;
    (forward == left && header.corner == [0.0; 2]).then_some(forward)
}

pub fn triangle_record([a, b, c]: [Float3; 3]) -> Triangle {
    let edge = |to: Float3| {
        [(to.x, a.x), (to.y, a.y), (to.z, a.z)].map(|(to, from)| f64::from(to) - f64::from(from))
    };
    let ([ux, uy, uz], [vx, vy, vz]) = (edge(b), edge(c));
    let [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    let length = (x * x + y * y + z * z).sqrt();
    let unit = |part: f64| {
        if length > 0.0 { (part / length) as f32 } else { 0.0 }
    };
    Triangle {
        a,
        b,
        c,
        normal: flush3(float3(unit(x), unit(y), unit(z))),
        ulp: ulp_of(max_norm(a.abs().max(b.abs()).max(c.abs()))),
        ..Triangle::default()
    }
}
