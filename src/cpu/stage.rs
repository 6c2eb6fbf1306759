//! What all threads share during a batch.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;

use super::facets::Facets;
use super::landing::Landing;
use crate::math::Float3;
use crate::motion::mover::turn_of;
use crate::motion::rotate::{NO_POSE, Pose};
use crate::operation::{Actor, Operation};
use crate::records::{EntityRecord, EventRecord, Obb};
use crate::scene::Scene;
use crate::shapes::bounds::Bounds;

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
    pub fn turn(&self, entity: u32) -> u32 {
        turn_of(entity, self.scene.rules.seed)
    }

    #[inline]
    pub fn actor(&self, entity: u32) -> Actor<'a> {
        let target: &Pose = self.targets.get(self.request_of(entity) as usize).unwrap_or(&NO_POSE);
        Actor { record: self.record(entity), target, rules: &self.scene.rules }
    }

    /// `None` if the entity has no request.
    #[inline]
    pub fn reach<O: Operation>(&self, requests: &[O], entity: u32) -> Option<Bounds> {
        let request: &O = requests.get(self.request_of(entity) as usize)?;
        Some(request.reach(&self.scene.geometry.pool, self.actor(entity)))
    }

    /// An entity's position and hull: as it landed, or as they were if it has not.
    #[inline]
    pub fn placed(&self, entity: u32) -> (Float3, &'a Obb) {
        let record: &EntityRecord = self.record(entity);
        if let Some(landing) = self.landings.get(entity as usize)
            && let Some(position) = landing.position()
        {
            let has_turned: bool = landing.has_turned();
            return (
                position,
                if has_turned { &self.targets[landing.request as usize].obb } else { &record.obb },
            );
        }
        (record.position, &record.obb)
    }
}

/// Collects events from all threads, in any order.
pub struct Events<'a>(Mutex<&'a mut Vec<EventRecord>>);

impl<'a> Events<'a> {
    pub fn new(events: &'a mut Vec<EventRecord>) -> Self {
        Self(Mutex::new(events))
    }

    pub fn add(&self, event: EventRecord) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(event);
    }
}
