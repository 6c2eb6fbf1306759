//! The features of a core, which are its vertices, faces and edges, and its support function.
//! Twin: `shaders/bodies/features.wgsl`.
//!
//! A box's vertex has a bit for each axis on which it is positive. Its faces go by axis, the
//! negative one first, and so do its edges, four to an axis.

use super::core::{Core, TRIANGLE, along_axes, from_axes};
use crate::math::{Float3, HUGE, dot3, float3, flush3, max, normalize3};
use crate::records::{CONVEX, CUBOID, EDGE_ROWS, FACE_ROWS, FIRST_VERTEX_ROW};

/// A plane. What lies in or behind it has a dot product with the normal of at most the offset.
#[derive(Clone, Copy, Debug, Default)]
pub struct HalfSpace {
    pub normal: Float3,
    pub offset: f32,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub start: Float3,
    /// A unit vector, or zero if the edge has no length.
    pub direction: Float3,
    /// From the edge into each of its faces. Zero if it has no faces.
    pub inward: [Float3; 2],
}

#[inline]
fn sign_of_bit(bits: u32, bit: u32) -> f32 {
    if bits >> bit & 1 == 0 { -1.0 } else { 1.0 }
}

/// A vertex along the core's own axes. A triangle has no such axes.
#[inline(always)]
pub fn own_vertex(core: &Core, vertex: u32) -> Float3 {
    if core.kind == CONVEX {
        return core.rows[(FIRST_VERTEX_ROW + vertex) as usize].vector;
    }
    float3(sign_of_bit(vertex, 0), sign_of_bit(vertex, 1), sign_of_bit(vertex, 2)) * core.half
}

#[inline(always)]
pub fn vertex_of(core: &Core, vertex: u32) -> Float3 {
    if core.kind == TRIANGLE {
        return core.axes[vertex as usize];
    }
    core.centre + from_axes(&core.axes, own_vertex(core, vertex))
}

/// The first of the vertices that lie furthest along `direction`.
#[inline(always)]
pub fn support_of(core: &Core, direction: Float3) -> u32 {
    let own = along_axes(&core.axes, direction);
    if core.kind == TRIANGLE {
        return if own.z > max(own.x, own.y) { 2 } else { u32::from(own.y > own.x) };
    }
    if core.kind != CONVEX {
        let bits =
            u32::from(own.x > 0.0) | u32::from(own.y > 0.0) << 1 | u32::from(own.z > 0.0) << 2;
        return bits & (core.vertex_count - 1);
    }
    let (mut support, mut furthest): (u32, f32) = (0, -HUGE);
    let rows = &core.rows[FIRST_VERTEX_ROW as usize..][..core.vertex_count as usize];
    for (row, vertex) in rows.iter().zip(0..) {
        let height = dot3(row.vector, own);
        if height > furthest {
            (support, furthest) = (vertex, height);
        }
    }
    support
}

/// The support function: how far the core reaches along `direction`, without its radius.
#[inline(always)]
pub fn support_along(core: &Core, direction: Float3) -> f32 {
    let own = along_axes(&core.axes, direction);
    if core.kind == TRIANGLE {
        return max(max(own.x, own.y), own.z);
    }
    let mut furthest = dot3(own.abs(), core.half);
    if core.kind == CONVEX {
        let rows = &core.rows[FIRST_VERTEX_ROW as usize..][..core.vertex_count as usize];
        furthest = rows.iter().fold(-HUGE, |all, row| max(all, dot3(row.vector, own)));
    }
    dot3(core.centre, direction) + furthest
}

#[inline(always)]
pub fn face_row(core: &Core, face: u32) -> usize {
    (FIRST_VERTEX_ROW + core.vertex_count + FACE_ROWS * face) as usize
}

#[inline(always)]
pub fn face_of(core: &Core, face: u32) -> HalfSpace {
    if core.kind == TRIANGLE {
        let normal = core.centre * -sign_of_bit(face, 0);
        return HalfSpace { normal, offset: dot3(normal, core.axes[0]) };
    }
    let (normal, offset): (Float3, f32) = if core.kind == CUBOID {
        let axis = face as usize / 2;
        (core.axes[axis] * sign_of_bit(face, 0), core.half.to_array()[axis])
    } else {
        let row = face_row(core, face);
        (from_axes(&core.axes, core.rows[row].vector), core.rows[row + 1].vector.x)
    };
    HalfSpace { normal, offset: dot3(normal, core.centre) + offset }
}

/// All of a point or a segment counts as one face.
#[inline(always)]
pub fn corner_count(core: &Core, face: u32) -> u32 {
    match core.kind {
        CONVEX => core.rows[face_row(core, face) + 1].word,
        CUBOID => 4,
        _ => core.vertex_count,
    }
}

/// The vertex at each corner of a face, in order around it.
#[inline(always)]
pub fn corner_vertex(core: &Core, face: u32, corner: u32) -> u32 {
    match core.kind {
        CONVEX => core.rows[(core.rows[face_row(core, face)].word + corner) as usize].word,
        CUBOID => box_vertex(face / 2, face & 1, corner ^ corner >> 1),
        _ => corner,
    }
}

/// `side` is the bit of the axis, and `others` has those of the two that follow it.
#[inline(always)]
fn box_vertex(axis: u32, side: u32, others: u32) -> u32 {
    let bits = (side | others << 1) << axis;
    (bits | bits >> 3) & 7
}

#[inline(always)]
fn edge_row(core: &Core, edge: u32) -> usize {
    face_row(core, core.face_count) + (EDGE_ROWS * edge) as usize
}

/// The vertices at an edge's start and end.
#[inline(always)]
pub fn edge_ends(core: &Core, edge: u32) -> [u32; 2] {
    match core.kind {
        CONVEX => [core.rows[edge_row(core, edge)].word, core.rows[edge_row(core, edge) + 1].word],
        CUBOID => [box_vertex(edge / 4, 0, edge & 3), box_vertex(edge / 4, 1, edge & 3)],
        _ => [edge, if edge + 1 == core.vertex_count { 0 } else { edge + 1 }],
    }
}

#[inline(always)]
pub fn edge_of(core: &Core, edge: u32) -> Edge {
    let [first, second] = edge_ends(core, edge);
    let start = vertex_of(core, first);
    match core.kind {
        TRIANGLE => {
            let inward = flush3(core.axes[(3 - first - second) as usize] - start);
            let direction = normalize3(core.axes[second as usize] - start);
            Edge { start, direction, inward: [inward; 2] }
        }
        CUBOID => {
            let axis = edge as usize / 4;
            let inward = [
                core.axes[(axis + 1) % 3] * -sign_of_bit(edge, 0),
                core.axes[(axis + 2) % 3] * -sign_of_bit(edge, 1),
            ];
            Edge { start, direction: core.axes[axis], inward }
        }
        CONVEX => {
            let rows = &core.rows[edge_row(core, edge)..][..EDGE_ROWS as usize];
            let turned = |row: usize| from_axes(&core.axes, rows[row].vector);
            Edge { start, direction: turned(0), inward: [turned(1), turned(2)] }
        }
        _ => Edge { start, direction: core.axes[0], inward: [Float3::ZERO; 2] },
    }
}
