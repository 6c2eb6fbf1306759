//! The records of steering: its requests, its flow fields, and what it decides.
//! Twin: `shaders/records/steering.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::FilterRecord;
use crate::math::Float3;

/// The longest step, and the longest time gap, in seconds.
pub const MAX_SECONDS: f32 = 1000.0;

// The goals lie in the pool as rows, each given here as (vector, word). Their table is:
// - (-, the pool's own), (-, goals), and for each goal (-, its flow field's slot or `NONE`).
pub const FIRST_GOAL_ROW: u32 = 2;

// A flow field has z up. It is:
// - a header: ((cell, its inverse, how far below an actor its node may be), the pool's own),
//   ((step height, slope limit, -), the size of the directory less one);
// - a hash table with linear probing: ((a tile's x, y, -), the first row of a layer of it, or zero);
// - for each cell of each layer, a node: (where it stands, its flags), ((waypoint x, y, way left), -).
pub const FIRST_TILE_ROW: u32 = 2;
pub const TILE_SIDE: u32 = 8;
pub const NODE_ROWS: u32 = 2;

// The flags of a node. An empty one has none.
/// A bit for each way in which the ground drops off: from +x, anticlockwise.
pub const DROP_OFFS: u32 = 0xff;
/// A count of the cells to the nearest drop-off. At its highest there is none near.
pub const CLEARANCE: u32 = 15 * CLEARANCE_UNIT;
pub const CLEARANCE_UNIT: u32 = 1 << 8;
pub const LEADS_TO_GOAL: u32 = 1 << 12;
/// Its way leads through an entity, such as a shut door.
pub const WAY_IS_BARRED: u32 = 1 << 13;
/// The ground beside it rises or falls sharply, so only the very line to its waypoint is known to pass.
pub const IS_ROUGH: u32 = 1 << 14;
// A bearing has these flags too.
pub const HAS_HEADING: u32 = 1 << 15;
pub const IS_AT_GOAL: u32 = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SteerRecord {
    /// Counts only without a goal.
    pub toward: Float3,
    pub entity: u32,
    pub filtering: FilterRecord,
    pub goal: u32,
    pub speed: f32,
    pub seconds: f32,
    pub fall: f32,
    pub time_gap: f32,
}

/// Where an actor would go if it were alone. All zero for one that is not steered, or has no way.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Bearing {
    /// A level unit vector, which shrinks on the last step to the goal.
    pub heading: Float3,
    pub way_left: f32,
    /// From the actor to its node, with z up.
    pub to_node: Float3,
    pub flags: u32,
    pub goal: u32,
    /// The longest step that it takes.
    pub stride: f32,
    pub _after_stride: [u32; 2],
}

/// What steering has decided for one step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Course {
    pub bearing: Bearing,
    pub step: Float3,
    /// The degrees to pan.
    pub turn: f32,
    pub step_height: f32,
    pub min_z: f32,
    pub status: u32,
    pub _after_status: u32,
}
