//! Plain data that both processors read. Twin: `shaders/records.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::Float3;

/// In place of an index: there is none.
pub const NONE: u32 = u32::MAX;

/// Coordinates lie within plus and minus this.
pub const WORLD_LIMIT: f32 = 1_000_000.0;

/// The collision that brings a move's contacts to this number ends it.
pub const MAX_CONTACTS: usize = 3;

/// Children of a tree's node.
pub const BRANCHES: usize = 8;

/// No tree is deeper, so a walk's stack has a fixed size.
pub const MAX_TREE_DEPTH: usize = 16;

/// Marks a child that is a triangle or an entity, not a node.
pub const LEAF: u32 = 1 << 31;

/// [`MoveRecord::mode`]: glide along what is hit.
pub const GLIDE: u32 = 1;

/// [`TraceRecord::shape`]: a line.
pub const SHAPE_RAY: u32 = 0;
/// [`TraceRecord::shape`]: the ellipsoid of `me`, against polygons alone.
pub const SHAPE_ELLIPSOID: u32 = 1;
/// [`TraceRecord::shape`]: the hull of `me`, meeting things as a move would.
pub const SHAPE_MOVER: u32 = 2;

/// An outcome's status: these bits count its contacts.
pub const CONTACT_COUNT: u32 = 0xff;
/// An outcome's status: the move stopped at the edge of the coordinate range.
pub const AT_BOUNDARY: u32 = 1 << 8;
/// An outcome's status: it was computed to the end. Memory that was never written lacks this.
pub const FINISHED: u32 = 1 << 9;

#[repr(C, align(64))]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Triangle {
    pub a: Float3,
    /// The float step of the largest coordinate.
    pub step: f32,
    pub b: Float3,
    pub _after_b: u32,
    pub c: Float3,
    pub _after_c: u32,
    /// Stored because `f32` cannot find it for a sliver. Zero if the corners are in line.
    pub normal: Float3,
    pub _after_normal: u32,
}

/// One axis of a box, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Axis {
    pub direction: Float3,
    pub half: f32,
}

/// A turned hull, relative to its entity's origin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Obb {
    /// From the origin to the centre.
    pub offset: Float3,
    /// No point is further than this from the origin.
    pub span: f32,
    /// Half the size along the world's axes.
    pub extent: Float3,
    pub _after_extent: u32,
    pub axes: [Axis; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct EntityRecord {
    pub position: Float3,
    /// Zero once the entity is removed.
    pub present: u32,
    pub obb: Obb,
}

/// The bounds of a node's children, by axis and then by child, to be tested all at once.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Node {
    pub low: [[f32; BRANCHES]; 3],
    pub high: [[f32; BRANCHES]; 3],
    pub children: [u32; BRANCHES],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct MoveRecord {
    pub relative: Float3,
    pub entity: u32,
    pub absolute: Float3,
    pub mode: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct TraceRecord {
    pub start: Float3,
    pub me: u32,
    pub end: Float3,
    pub shape: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ContactRecord {
    pub point: Float3,
    /// [`NONE`] for the level.
    pub entity: u32,
    pub normal: Float3,
    /// [`NONE`] for a box.
    pub triangle: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct MoveOutcome {
    pub position: Float3,
    pub distance: f32,
    pub bounce: Float3,
    pub status: u32,
    pub contacts: [ContactRecord; MAX_CONTACTS],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct TraceOutcome {
    pub contact: ContactRecord,
    pub distance: f32,
    pub depth: f32,
    pub status: u32,
    pub _after_status: u32,
}
