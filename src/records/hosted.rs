//! What a host reads. These layouts are public, so they never change. Twin:
//! `shaders/embed/hullcast.wgsl`, which explains each field.

use bytemuck::{Pod, Zeroable};

use super::Axis;
use crate::math::Float3;

pub const SKIPPED: u32 = 0;
pub const DONE: u32 = 1;
pub const NO_ENTITY: u32 = 2;
pub const NAMED_TWICE: u32 = 3;
pub const OUT_OF_RANGE: u32 = 4;
pub const FLAT_HULL: u32 = 5;

// The bits of `ResultRecord::flags`.
pub const IS_AT_BOUNDARY: u32 = 1 << 0;
pub const IS_INSIDE: u32 = 1 << 1;
pub const HAS_ENTERED: u32 = 1 << 2;
pub const IS_GROUNDED: u32 = 1 << 3;
pub const HAS_TURNED: u32 = 1 << 4;

/// In place of a step height, which then depends on the pose that the walker has on the device.
pub const TAKES_USUAL_STEP: f32 = -1.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct PoseRecord {
    pub position: Float3,
    pub kind: u32,
    pub axes: [Axis; 3],
    pub centre: Float3,
    pub group: u32,
    pub angles: Float3,
    pub _after_angles: u32,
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

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ListedEventsHead {
    pub count: u32,
    pub needed: u32,
    pub _after_needed: [u32; 2],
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
