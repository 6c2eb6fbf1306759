//! What all threads share during a batch.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;

use super::facets::Facets;
use super::landing::Landing;
use crate::math::Float3;
use crate::motion::mover::rank_of;
use crate::motion::rotate::{NO_POSE, Pose};
use crate::operation::{Actor, Operation};
use crate::records::{EntityRecord, Obb, PRESSURE, TURNED};
use crate::scene::Scene;
use crate::shapes::aabb::Aabb;

#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub simd: Level,
    pub scene: &'a Scene,
    pub facets: &'a Facets,
    /// Where this batch's movers have ended so far. Empty in a batch of traces.
    pub landings: &'a [Landing],
    /// The pose that each request aims for. Empty unless they are rotations.
    pub targets: &'a [Pose],
}

impl<'a> Stage<'a> {
    #[inline]
    pub fn record(&self, entity: u32) -> &'a EntityRecord {
        &self.scene.entities.records[entity as usize]
    }

    #[inline]
    pub fn request_of(&self, entity: u32) -> u32 {
        self.landings[entity as usize].request
    }

    #[inline]
    pub fn rank(&self, entity: u32) -> u32 {
        rank_of(entity, self.scene.rules.seed)
    }

    #[inline]
    pub fn actor(&self, entity: u32) -> Actor<'a> {
        let target = self.targets.get(self.request_of(entity) as usize).unwrap_or(&NO_POSE);
        Actor { record: self.record(entity), target, rules: &self.scene.rules }
    }

    /// The swept AABB of an entity's request, or `None` if it has none.
    #[inline]
    pub fn swept_aabb<O: Operation>(
        &self,
        requests: &[O],
        entity: u32,
        optimism: u32,
    ) -> Option<Aabb> {
        let request = requests.get(self.request_of(entity) as usize)?;
        Some(request.swept_aabb(&self.scene.geometry.pool, self.actor(entity), optimism))
    }

    /// The position and the status with which an entity has landed, if it did before `rank`. One
    /// that does not wait for the asker may have landed out of order.
    #[inline]
    fn landed_before(&self, entity: u32, rank: u32) -> Option<(Float3, u32)> {
        let landing = self.landings.get(entity as usize)?;
        let position = landing.position().filter(|_| self.rank(entity) < rank)?;
        Some((position, landing.status()))
    }

    /// An entity's position and hull, as a mover with this rank sees them.
    #[inline]
    pub fn placed(&self, entity: u32, rank: u32) -> (Float3, &'a Obb) {
        let record = self.record(entity);
        match self.landed_before(entity, rank) {
            None => (record.position, &record.obb),
            Some((position, status)) if status & TURNED == 0 => (position, &record.obb),
            Some((position, _)) => (position, &self.targets[self.request_of(entity) as usize].obb),
        }
    }

    #[inline]
    pub fn pressure(&self, entity: u32, rank: u32) -> u32 {
        self.landed_before(entity, rank).map_or(self.record(entity).traits, |(_, status)| status)
            & PRESSURE
    }
}

/// Collects records from all threads, in any order.
pub struct Collector<'a, T>(Mutex<&'a mut Vec<T>>);

impl<'a, T> Collector<'a, T> {
    pub fn new(records: &'a mut Vec<T>) -> Self {
        Self(Mutex::new(records))
    }

    pub fn add(&self, record: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(record);
    }
}
