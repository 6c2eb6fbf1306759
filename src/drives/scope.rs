//! Who takes part in a drive, and what each of its sweeps meets. Twin: `shaders/drives/scope.wgsl`.

use super::context::{Participants, RIDES};
use crate::math::Float3;
use crate::motion::filter::{Sight, is_seen};
use crate::motion::obstacle::{Obstacle, Search, Surroundings};
use crate::records::{EntityRecord, LevelField, MODEL, NONE, Obb, PASSABLE, SPRITE, Triangle};
use crate::shapes::aabb::Aabb;
use crate::shapes::obb::is_flat;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// All but the actors that the drive's filter hides.
    Everything,
    /// All that does not go along with the driven entity.
    Bystanders,
    /// What no drive pushes: the level, and entities that are no actors.
    Fixed,
    Only(u32),
}

/// An *actor* is an entity that drives carry and push.
#[inline]
pub fn is_actor(record: &EntityRecord) -> bool {
    record.traits & (MODEL | SPRITE) != 0 && record.traits & PASSABLE == 0 && !is_flat(&record.obb)
}

/// An actor's view of the world, narrowed to a scope.
pub struct Scoped<'a, W> {
    pub world: W,
    pub scope: Scope,
    /// The drive's sight, in which `me` is the driven entity.
    pub sight: Sight,
    pub participants: &'a Participants,
}

impl<W: Surroundings> Scoped<'_, W> {
    fn is_in_scope(&self, entity: u32) -> bool {
        if entity == self.sight.me {
            return self.scope == Scope::Everything;
        }
        if entity == NONE || !is_actor(self.record(entity)) {
            return true;
        }
        self.scope != Scope::Fixed
            && is_seen(&self.sight, entity, self.record(entity).traits)
            && (self.scope == Scope::Everything || self.participants.flags_of(entity) & RIDES == 0)
    }
}

impl<W: Surroundings> Surroundings for Scoped<'_, W> {
    fn pool(&self) -> &[Triangle] {
        self.world.pool()
    }

    fn field(&self) -> &LevelField {
        self.world.field()
    }

    fn record(&self, entity: u32) -> &EntityRecord {
        self.world.record(entity)
    }

    fn placed(&self, entity: u32) -> (Float3, &Obb) {
        self.world.placed(entity)
    }

    fn pressure(&self, entity: u32) -> u32 {
        self.world.pressure(entity)
    }

    fn search(&self, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        if let Scope::Only(entity) = self.scope {
            return self.world.search_entity(entity, search, visit);
        }
        let mut limit = if search.delta == Float3::ZERO { 0.0 } else { 1.0 };
        self.world.search(search, |obstacle| {
            if self.is_in_scope(obstacle.entity) {
                limit = visit(obstacle);
            }
            limit
        });
    }

    fn search_entity(&self, entity: u32, search: &Search, visit: impl FnMut(Obstacle) -> f32) {
        self.world.search_entity(entity, search, visit);
    }

    fn pushed_within(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.world.pushed_within(bounds, visit);
    }
}
