//! Where something was met.

use glam::Vec3;

use super::EntityId;
use crate::records::{ContactRecord, NONE};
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
    /// The triangle's place in its mesh, or `None` for an entity's box.
    pub triangle: Option<u32>,
}

impl Contact {
    #[inline]
    pub(super) fn new(record: &ContactRecord, entities: &Entities) -> Self {
        Self {
            point: record.point.to_array().into(),
            normal: record.normal.to_array().into(),
            entity: (record.entity != NONE).then(|| EntityId {
                index: record.entity,
                generation: entities.generation(record.entity),
            }),
            triangle: (record.triangle != NONE).then_some(record.triangle),
        }
    }
}
