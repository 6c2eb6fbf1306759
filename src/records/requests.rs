//! The records of what a batch asks for: requests, their filters, and the rules for all.
//! Twin: `shaders/records/requests.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::Float3;

// The bits of `FilterRecord::mode`. The lowest are those of the kinds of entities to ignore.
pub const IGNORE_LEVEL: u32 = 1 << 5;
pub const IGNORE_CONTENT: u32 = 1 << 6;
pub const IGNORE_PASSENTS: u32 = 1 << 7;
pub const USE_POLYGON: u32 = 1 << 8;
pub const ACTIVATE_TRIGGER: u32 = 1 << 9;
/// A trace sweeps the hull of `me`.
pub const SWEEP_HULL: u32 = 1 << 10;
pub const GLIDE: u32 = 1 << 11;
/// After its first contact a move's height no longer changes.
pub const KEEP_HEIGHT: u32 = 1 << 12;
/// A rotation is composed about the world's axes.
pub const ABOUT_WORLD: u32 = 1 << 13;
/// A rotation is composed about the entity's own axes.
pub const ABOUT_SELF: u32 = 1 << 14;
/// The shape of `me` is what meets things, and bodies are met by theirs.
pub const USE_SHAPE: u32 = 1 << 15;
/// A drive has a position to go to, and angles. A probe may have angles too.
pub const TO_POSITION: u32 = 1 << 16;
pub const TO_ANGLES: u32 = 1 << 17;
/// A probe brings the hull that it sweeps.
pub const OWN_HULL: u32 = 1 << 18;
/// A scan or a probe stays at the origin of `me`.
pub const AT_ENTITY: u32 = 1 << 19;
/// A probe asks for the nearest points within its range.
pub const NEAREST: u32 = 1 << 20;
/// A scan lists only what no polygon hides.
pub const IN_SIGHT: u32 = 1 << 21;
/// A steered actor gives way to nobody.
pub const HEEDLESS: u32 = 1 << 22;

/// In place of a step height: the one that suits the walker's hull.
pub const TAKES_USUAL_STEP: f32 = -1.0;

/// The slope limit that allows 45 degrees.
pub const USUAL_SLOPE: f32 = 0.7;

/// What holds for all requests of a batch.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Rules {
    pub up: Float3,
    /// The share of its radius by which a hull may be pushed out of overlaps.
    pub push_out: f32,
    /// The collision that brings a move's contacts to this number ends it.
    pub max_collisions: u32,
    /// No entity that receives push events has a lower `push`.
    pub lowest_push: f32,
    /// Shuffles the serial order.
    pub seed: u32,
    /// The place of the table of goals in the pool, or [`NONE`](super::NONE).
    pub goals: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct FilterRecord {
    pub mode: u32,
    pub you: u32,
    /// A bit for each group to ignore.
    pub groups: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct TraceRecord {
    pub start: Float3,
    pub me: u32,
    pub end: Float3,
    pub filtering: FilterRecord,
    pub _after_filtering: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct MoveRecord {
    pub relative: Float3,
    pub entity: u32,
    pub absolute: Float3,
    pub filtering: FilterRecord,
    pub min_z: f32,
    pub friction: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct WalkRecord {
    pub relative: Float3,
    pub entity: u32,
    pub absolute: Float3,
    pub filtering: FilterRecord,
    pub min_z: f32,
    pub fall: f32,
    /// The highest step, or [`TAKES_USUAL_STEP`].
    pub step_height: f32,
    pub _after_step_height: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct RotateRecord {
    pub by: Float3,
    pub entity: u32,
    pub filtering: FilterRecord,
    pub _after_filtering: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct DriveRecord {
    pub position: Float3,
    pub entity: u32,
    pub angles: Float3,
    pub filtering: FilterRecord,
    pub _after_filtering: [u32; 2],
}
