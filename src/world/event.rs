//! What entities learn of the requests of others, and of their own.

use glam::Vec3;

use super::EntityId;
use crate::records::{
    BLOCK_EVENT, ENTITY_EVENT, FRICTION_EVENT, IMPACT_EVENT, PUSH_EVENT, TRIGGER_EVENT,
};

bitflags::bitflags! {
    /// The kinds of events that an entity receives.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Events: u32 {
        /// [`EventKind::Block`].
        const BLOCK = BLOCK_EVENT;
        /// [`EventKind::Entity`].
        const ENTITY = ENTITY_EVENT;
        /// [`EventKind::Impact`].
        const IMPACT = IMPACT_EVENT;
        /// [`EventKind::Push`].
        const PUSH = PUSH_EVENT;
        /// [`EventKind::Trigger`].
        const TRIGGER = TRIGGER_EVENT;
        /// [`EventKind::Friction`].
        const FRICTION = FRICTION_EVENT;
    }
}

/// What happened to the receiver of an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It hit the level.
    Block,
    /// It hit the sender.
    Entity,
    /// The sender hit it.
    Impact,
    /// The sender, whose push is higher, went through it.
    Push,
    /// The sender's line came within the sum of their trigger ranges.
    Trigger,
    /// It is a body, and touches the sender or the level.
    Friction,
}

impl std::fmt::Display for EventKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Block => "block",
            Self::Entity => "entity",
            Self::Impact => "impact",
            Self::Push => "push",
            Self::Trigger => "trigger",
            Self::Friction => "friction",
        })
    }
}

/// Something that a request did to an entity that receives that kind of event.
///
/// A result lists its events in a fixed order: those of each contact, then the pushes and then the
/// triggers, each by the receiver's index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub receiver: EntityId,
    /// The other party. `None` is the level, or a trace that no entity made.
    pub sender: Option<EntityId>,
    /// Where the two first touched. A trigger has none.
    pub point: Option<Vec3>,
    /// The unit vector that separates them there, toward the one that moved. For friction, toward
    /// the receiver.
    pub normal: Option<Vec3>,
}
