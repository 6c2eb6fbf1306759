//! What was met, and where.

use glam::Vec3;

use super::EntityId;
use crate::records::{ContactRecord, NONE};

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
