//! The records of convex shapes, and of the contacts of bodies.
//! Twin: `shaders/records/bodies.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::FilterRecord;
use crate::math::Float3;

/// The most points in a manifold.
pub const MANIFOLD_POINTS: usize = 4;

/// A quarter of a slot in the pool.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Row {
    pub vector: Float3,
    pub word: u32,
}

// A convex shape is a run of rows, each given here as (vector, word):
// - a header: (low corner, the pool's own), (high corner, vertices), (-, faces), (-, edges);
// - for each vertex: (position, -);
// - for each face: (normal, row of its first corner), (its offset as x, corners);
// - for each edge: (direction, start), (way into one face, end), (way into the other, -);
// - for each corner of each face, in order around it: (-, vertex).
pub const FIRST_VERTEX_ROW: u32 = 4;
pub const FACE_ROWS: u32 = 2;
pub const EDGE_ROWS: u32 = 3;

/// A request for all contacts.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct QueryRecord {
    pub filtering: FilterRecord,
    pub margin: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct PointRecord {
    pub position: Float3,
    pub depth: f32,
}

/// A host reads this as a `HullcastManifold`, so its layout never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ManifoldRecord {
    pub normal: Float3,
    pub point_count: u32,
    pub a: u32,
    /// The other entity, or [`NONE`](super::NONE) for the level.
    pub b: u32,
    /// Counts the manifolds of one pair.
    pub rank: u32,
    /// One for the pair's first manifold that is not merely within the margin, and otherwise zero.
    pub is_first_touch: u32,
    pub ids: [u32; MANIFOLD_POINTS],
    pub points: [PointRecord; MANIFOLD_POINTS],
}
