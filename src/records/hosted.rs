//! What a host reads. These layouts are public, so they never change.
//! Twin: `shaders/embed/hullcast.wgsl`, which explains each field.

use bytemuck::{Pod, Zeroable};

use super::Axis;
use crate::math::Float3;

pub const SKIPPED: u32 = 0;
pub const DONE: u32 = 1;
pub const NO_ENTITY: u32 = 2;
pub const NAMED_TWICE: u32 = 3;
pub const OUT_OF_RANGE: u32 = 4;
pub const FLAT_HULL: u32 = 5;
pub const NO_SHAPE: u32 = 7;
pub const NO_ROOM: u32 = 8;

// The bits of `ResultRecord::flags`.
pub const IS_AT_BOUNDARY: u32 = 1 << 0;
pub const IS_INSIDE: u32 = 1 << 1;
pub const HAS_ENTERED: u32 = 1 << 2;
pub const IS_GROUNDED: u32 = 1 << 3;
pub const HAS_TURNED: u32 = 1 << 4;
pub const IS_ON_WAY: u32 = 1 << 5;
pub const IS_BARRED: u32 = 1 << 6;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct PoseRecord {
    pub position: Float3,
    pub kind: u32,
    pub axes: [Axis; 3],
    pub centre: Float3,
    pub group: u32,
    pub angles: Float3,
    /// The entity's bits of [`MEMORY`](super::MEMORY), in what hosts know as padding.
    pub memory: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ResultRecord {
    pub position: Float3,
    pub verdict: u32,
    pub vector: Float3,
    pub flags: u32,
    pub entity: u32,
    pub content: u32,
    pub ground_entity: u32,
    pub ground_triangle: u32,
    pub first_contact: u32,
    pub contact_count: u32,
    pub first_event: u32,
    pub event_count: u32,
    pub distance: f32,
    pub depth: f32,
    pub _after_depth: [u32; 2],
}

/// What comes before the records of a list of events or manifolds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ListHead {
    pub count: u32,
    pub needed: u32,
    /// Whether a query for contacts ran to its end. Zero for events.
    pub verdict: u32,
    pub _after_verdict: u32,
}

impl ListHead {
    pub fn new(count: usize, needed: usize) -> Self {
        Self { count: count as u32, needed: needed as u32, ..Self::default() }
    }

    pub fn before(&self, records: &[impl Pod]) -> Vec<u8> {
        [bytemuck::bytes_of(self), bytemuck::cast_slice(records)].concat()
    }

    /// The host can write to the buffers, so the count is not trusted.
    pub fn split<T: Pod>(bytes: &[u8]) -> (Self, &[T]) {
        let (head, records) = bytes.split_at(size_of::<Self>());
        let head: Self = bytemuck::pod_read_unaligned(head);
        (head, bytemuck::cast_slice(records).get(..head.count as usize).unwrap_or_default())
    }

    pub fn overflow(&self) -> Option<usize> {
        (self.needed > self.count).then_some(self.needed as usize)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ListedEvent {
    pub point: Float3,
    pub receiver: u32,
    pub normal: Float3,
    pub sender: u32,
    pub kind: u32,
    pub request: u32,
    pub _after_request: [u32; 2],
}
