//! The records of scans and probes, and of what they find. Twin: `shaders/records/surveys.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::{ContactRecord, FilterRecord};
use crate::math::Float3;

/// The angle of a cone that leaves nothing out.
pub const ALL_AROUND: f32 = 360.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ScanRecord {
    pub start: Float3,
    pub me: u32,
    pub toward: Float3,
    pub filtering: FilterRecord,
    /// The longest list that is wanted, or [`NONE`](super::NONE) for all.
    pub most: u32,
    pub range: f32,
    /// The cone's full angle, in degrees.
    pub angle: f32,
    pub _after_angle: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ProbeRecord {
    pub start: Float3,
    pub me: u32,
    pub end: Float3,
    pub filtering: FilterRecord,
    /// The longest list that is wanted, or [`NONE`](super::NONE) for all.
    pub most: u32,
    pub range: f32,
    pub low: Float3,
    pub _after_low: u32,
    pub high: Float3,
    pub _after_high: u32,
    pub angles: Float3,
    pub _after_angles: u32,
}

/// A host reads this as a `HullcastFinding`, so its layout never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Finding {
    pub contact: ContactRecord,
    pub distance: f32,
    pub depth: f32,
    /// On a GPU, one row that has only these two comes before each list: its length, even if it found
    /// no room, and [`FINISHED`](super::FINISHED).
    pub count: u32,
    pub status: u32,
}
