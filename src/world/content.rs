//! The passable entity that a line starts in or enters.

use super::EntityId;
use crate::records::{IN_PASSABLE, ON_PASSABLE};
use crate::scene::entities::Entities;

/// A passable entity, such as water, on the line from a request's start to where it ended.
/// The entity's box counts, along its own axes. Of several, the first on the line is reported, and
/// then the one with the lowest index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// The line starts in it.
    Inside(EntityId),
    /// The line starts in none, and enters this one.
    Entered(EntityId),
}

impl Content {
    /// The passable entity.
    pub fn entity(self) -> EntityId {
        match self {
            Self::Inside(entity) | Self::Entered(entity) => entity,
        }
    }

    #[inline]
    pub(super) fn new(status: u32, entity: u32, entities: &Entities) -> Option<Self> {
        match status & (IN_PASSABLE | ON_PASSABLE) {
            0 => None,
            IN_PASSABLE => EntityId::of(entity, entities).map(Self::Inside),
            _ => EntityId::of(entity, entities).map(Self::Entered),
        }
    }
}
