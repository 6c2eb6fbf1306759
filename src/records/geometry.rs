//! The records of triangles, meshes and BVH nodes. Twin: `shaders/records/geometry.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::Float3;

/// In place of an index: there is none.
pub const NONE: u32 = u32::MAX;

/// Coordinates lie within plus and minus this.
pub const WORLD_LIMIT: f32 = 1_000_000.0;

/// From any point of the coordinate range, this reaches any other.
pub const MAX_RANGE: f32 = 4.0 * WORLD_LIMIT;

/// Children of a BVH's node.
pub const BRANCHES: usize = 8;

/// No BVH is deeper, so a traversal's stack has a fixed size.
pub const MAX_BVH_DEPTH: usize = 16;

/// Marks a child that is a triangle, a patch of terrain or an entity, not a node.
pub const LEAF: u32 = 1 << 31;

#[repr(C, align(64))]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Triangle {
    pub a: Float3,
    /// The ULP of the largest coordinate.
    pub ulp: f32,
    pub b: Float3,
    pub _after_b: u32,
    pub c: Float3,
    pub _after_c: u32,
    /// The unit normal, stored because `f32` cannot find it for a sliver. Zero if the corners are
    /// in line.
    pub normal: Float3,
    pub _after_normal: u32,
}

/// A mesh's header, which takes a triangle's place in the pool. The mesh's triangles or heights
/// follow it.
#[repr(C, align(64))]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct MeshHeader {
    pub low: Float3,
    /// The root of the mesh's BVH, from which the BVH counts its nodes.
    pub first_node: u32,
    pub high: Float3,
    /// Cells in a row of a height field. Zero for a mesh of triangles.
    pub columns: u32,
    /// The axis of a height field's heights.
    pub up: Float3,
    pub rows: u32,
    /// The sides of a cell, forward and to the left.
    pub cell: [f32; 2],
    /// Where the first height stands.
    pub corner: [f32; 2],
}

/// The bounds of a node's children, by axis and then by child, to be tested all at once.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Node {
    pub low: [[f32; BRANCHES]; 3],
    pub high: [[f32; BRANCHES]; 3],
    pub children: [u32; BRANCHES],
}

/// A large height field in the level. It lies in the pool as a mesh does, and its triangles are
/// numbered among the level's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct LevelField {
    /// The place of the field's header, or [`NONE`] if it is no obstacle.
    pub mesh: u32,
    pub first_triangle: u32,
    pub triangle_count: u32,
}

pub const NO_FIELD: LevelField = LevelField { mesh: NONE, first_triangle: NONE, triangle_count: 0 };
