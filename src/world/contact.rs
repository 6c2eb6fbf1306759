//! What was met or entered, and where.

use glam::Vec3;

use super::EntityId;
use crate::records::{ContactRecord, IN_PASSABLE, NONE, ON_PASSABLE};
use crate::scene::entities::Entities;

/// A place where a mover or a trace met something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The point on the surface that was met.
    pub point: Vec3,
    /// The unit vector that separates the two, toward the mover or tracer.
    pub normal: Vec3,
    /// The entity, or `None` for the level.
    pub entity: Option<EntityId>,
    /// The triangle's place in its mesh, or `None` for an entity's box or shape.
    pub triangle: Option<u32>,
}

impl Contact {
    #[inline]
    pub(crate) fn new(record: &ContactRecord, generations: &[u32]) -> Self {
        Self {
            point: record.point.to_array().into(),
            normal: record.normal.to_array().into(),
            entity: EntityId::among(record.entity, generations),
            triangle: (record.triangle != NONE).then_some(record.triangle),
        }
    }
}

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
