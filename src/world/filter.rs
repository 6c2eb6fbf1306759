//! What a request leaves out, and what else it asks for.

use super::{EntityId, Kind, World};
use crate::Fault;
use crate::records::{
    ACTIVATE_TRIGGER, FilterRecord, IGNORE_CONTENT, IGNORE_LEVEL, IGNORE_PASSENTS, NONE,
    USE_POLYGON,
};

/// A query filter, which chooses what a request meets. What it ignores neither blocks nor gets
/// events. The entity that makes the request is always ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    you: Option<EntityId>,
    mode: u32,
    groups: u32,
}

impl Filter {
    /// Meets everything, reports content, and sets off no triggers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ignores this entity, in place of any that was named before.
    #[must_use]
    pub fn ignore(self, entity: EntityId) -> Self {
        Self { you: Some(entity), ..self }
    }

    /// Ignores all entities of a kind. Passable ones are still reported as content.
    #[must_use]
    pub fn ignore_kind(self, kind: Kind) -> Self {
        self.with(kind.bit())
    }

    /// Ignores the level.
    #[must_use]
    pub fn ignore_level(self) -> Self {
        self.with(IGNORE_LEVEL)
    }

    /// Ignores each group n for which `groups` has the bit `1 << n`.
    #[must_use]
    pub fn ignore_groups(self, groups: u32) -> Self {
        Self { groups: self.groups | groups, ..self }
    }

    /// Reports no [`Content`](super::Content), which saves a search.
    #[must_use]
    pub fn ignore_content(self) -> Self {
        self.with(IGNORE_CONTENT)
    }

    /// Reports only maps and terrain as content, and no models or sprites.
    #[must_use]
    pub fn ignore_passable_models(self) -> Self {
        self.with(IGNORE_PASSENTS)
    }

    /// Meets models and sprites as polygons, not as boxes.
    #[must_use]
    pub fn use_polygons(self) -> Self {
        self.with(USE_POLYGON)
    }

    /// Sets off the triggers near the line from start to end.
    #[must_use]
    pub fn activate_triggers(self) -> Self {
        self.with(ACTIVATE_TRIGGER)
    }

    fn with(self, mode: u32) -> Self {
        Self { mode: self.mode | mode, ..self }
    }

    /// `mode` holds the request's own bits.
    #[inline]
    pub(super) fn record(&self, world: &World, mode: u32) -> Result<FilterRecord, Fault> {
        let you = match self.you {
            Some(you) => world.record(you).and(Ok(you.index))?,
            None => NONE,
        };
        Ok(FilterRecord { mode: self.mode | mode, you, groups: self.groups })
    }
}
