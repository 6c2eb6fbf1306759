//! The player: its requests come from the keys, and its results come back by ticket.

use std::collections::VecDeque;

use hullcast::demo::fixtures::Fixtures;
use hullcast::embed::{Batch, Capacity, Engine, Results, Ticket};
use hullcast::glam::{Vec2, Vec3};
use hullcast::{Contact, Entity, EntityId, Error, Filter, Orientation, Walk, WalkResult};
use wgpu::CommandEncoder;

/// Distances in one step.
const SPEED: f32 = 4.0;
const FALL: f32 = 8.0;

/// Below this depth the player has walked off the level.
const ABYSS: f32 = 2000.0;

pub struct Player {
    pub id: EntityId,
    /// The position and the ground are a few frames old.
    pub position: Vec3,
    pub contacts: Vec<Contact>,
    start: Vec3,
    batch: Batch<Walk>,
    tickets: VecDeque<Ticket<Results<WalkResult>>>,
}

impl Player {
    pub fn new(engine: &mut Engine, start: Vec3) -> Result<Self, Error> {
        Ok(Self {
            id: engine.add(Entity::at(start))?,
            position: start,
            contacts: Vec::new(),
            start,
            batch: engine.batch(Capacity::new(1).events(8))?,
            tickets: VecDeque::new(),
        })
    }

    pub fn step(
        &mut self,
        engine: &mut Engine,
        encoder: &mut CommandEncoder,
        direction: Vec2,
    ) -> Result<(), Error> {
        if self.position.z < self.start.z - ABYSS {
            engine.place(self.id, self.start, Orientation::Angles([0.0; 3]))?;
        }
        let walk: Walk = Walk::new(self.id)
            .absolute((direction.normalize_or_zero() * SPEED).extend(0.0))
            .fall(FALL)
            .filter(Filter::new().activate_triggers());
        engine.record(encoder, &mut self.batch, &[walk])?;
        self.tickets.push_back(engine.read_results(encoder, &self.batch)?);
        Ok(())
    }

    /// Takes in the results that have arrived, and opens the doors that it has come near.
    pub fn catch_up(&mut self, fixtures: &mut Fixtures) -> Result<(), Error> {
        while let Some(results) = self.tickets.front_mut().and_then(Ticket::try_take) {
            self.tickets.pop_front();
            for result in results?.each.iter().flatten() {
                (self.position, self.contacts) = (result.position, result.contacts().to_vec());
                for event in &result.events {
                    fixtures.open_door(event.receiver);
                }
            }
        }
        Ok(())
    }
}
