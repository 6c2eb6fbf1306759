//! The sizes of actors.

use glam::{Vec3, vec3};

use super::RADIUS;
use crate::{Entity, Hull};

pub const METRE: f32 = 32.0;

/// An upright hull around its origin.
#[derive(Clone, Copy, PartialEq)]
pub struct Figure {
    pub radius: f32,
    pub half_height: f32,
    pub is_round: bool,
}

impl Figure {
    /// The narrow hull.
    pub const BALL: Self = Self { radius: RADIUS, half_height: RADIUS, is_round: false };

    pub const PERSON: Self =
        Self { radius: 0.2 * METRE, half_height: 0.875 * METRE, is_round: true };

    pub fn half_sizes(self) -> Vec3 {
        vec3(self.radius, self.radius, self.half_height)
    }

    /// The factors that squash it into a ball of its radius.
    pub fn squash(self) -> Vec3 {
        vec3(1.0, 1.0, self.radius / self.half_height)
    }

    pub fn at(self, position: Vec3) -> Entity {
        let entity = Entity::at(position).hull(Hull::custom(-self.half_sizes(), self.half_sizes()));
        Entity { round: self.is_round, ..entity }
    }
}
