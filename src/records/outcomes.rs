//! The records of what a batch answers: outcomes, contacts and events.
//! Twin: `shaders/records/outcomes.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::Float3;

/// The most that [`Rules::max_collisions`](super::Rules::max_collisions) may be.
pub const MAX_COLLISIONS: u32 = 8;

/// The planes of a corner. A push out of an overlap may meet that many, whatever the rules say.
pub const CORNER: u32 = 3;

// The bits of an outcome's `status`.
pub const CONTACT_COUNT: u32 = 0x7f;
/// The mover stopped at the edge of the coordinate range.
pub const AT_BOUNDARY: u32 = 1 << 8;
/// The outcome was computed to the end. Memory that was never written lacks this.
pub const FINISHED: u32 = 1 << 9;
pub const IN_PASSABLE: u32 = 1 << 10;
pub const ON_PASSABLE: u32 = 1 << 11;
/// A walker stands on the ground, which follows its contacts as one more.
pub const GROUNDED: u32 = 1 << 12;
/// A rotation took its new pose.
pub const TURNED: u32 = 1 << 13;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ContactRecord {
    pub point: Float3,
    /// The entity that was met, or [`NONE`](super::NONE) for the level.
    pub entity: u32,
    pub normal: Float3,
    /// The triangle that was met, or [`NONE`](super::NONE) for a box.
    pub triangle: u32,
}

/// How a move, a walk or a rotation ended. It is as large as a contact, and its contacts follow it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Outcome {
    pub position: Float3,
    pub status: u32,
    /// A move's bounce, or the angles that a rotation aimed for.
    pub vector: Float3,
    /// The entity that [`IN_PASSABLE`] or [`ON_PASSABLE`] is about.
    pub passable: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct TraceOutcome {
    pub contact: ContactRecord,
    pub distance: f32,
    pub depth: f32,
    pub status: u32,
    pub passable: u32,
}

/// A push or a trigger. The other events are read from an outcome's contacts.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct EventRecord {
    pub point: Float3,
    pub receiver: u32,
    /// The contact normal. It is zero for a trigger, which has no point either.
    pub normal: Float3,
    /// The request that caused the event.
    pub request: u32,
}
