//! One step of a crowd: the fixtures move, and then all actors turn and all walk.

use std::time::{Duration, Instant};

use fastrand::Rng;
use hullcast::demo::fixtures::Fixtures;
use hullcast::{Error, Operations, Rotate, RotateResult, Walk, WalkResult, World};

use super::steering::{Actor, avoid_ledges};

/// The time spent in each kind of batch.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub walking: Duration,
    pub turning: Duration,
}

pub struct Simulation {
    pub world: World,
    pub actors: Vec<Actor>,
    pub fixtures: Fixtures,
    pub times: Times,
    random: Rng,
    rotations: Vec<Rotate>,
    rotated: Vec<RotateResult>,
    walks: Vec<Walk>,
    walked: Vec<WalkResult>,
}

impl Simulation {
    /// Warms up and runs batches that change nothing, so that compiling and uploading are not timed.
    pub fn new(
        mut world: World,
        actors: Vec<Actor>,
        fixtures: Fixtures,
        random: Rng,
    ) -> Result<Self, Error> {
        world.warm_up(Operations::ROTATIONS | Operations::WALKS)?;
        let rotations: Vec<Rotate> =
            actors.iter().map(|actor| Rotate::by(actor.id, [0.0; 3])).collect();
        let walks: Vec<Walk> = actors.iter().map(|actor| Walk::new(actor.id)).collect();
        let (rotated, walked) = (world.rotate_batch(&rotations)?, world.walk_batch(&walks)?);
        Ok(Self {
            world,
            actors,
            fixtures,
            times: Times::default(),
            random,
            rotations,
            rotated,
            walks,
            walked,
        })
    }

    pub fn step(&mut self, number: usize) -> Result<(), Error> {
        for result in self.world.drive_batch(&self.fixtures.advance())? {
            self.fixtures.note_drive(&result);
        }
        avoid_ledges(&self.world, &mut self.actors, number)?;
        self.world.set_seed(self.random.u32(..));
        self.turn()?;
        self.walk()
    }

    fn turn(&mut self) -> Result<(), Error> {
        self.rotations.clear();
        self.rotations.extend(self.actors.iter().map(Actor::next_rotation));
        let start = Instant::now();
        self.world.rotate_batch_into(&self.rotations, &mut self.rotated)?;
        self.times.turning += start.elapsed();
        for (actor, result) in self.actors.iter_mut().zip(&self.rotated) {
            actor.note_rotation(result);
        }
        Ok(())
    }

    fn walk(&mut self) -> Result<(), Error> {
        self.walks.clear();
        self.walks.extend(self.actors.iter().map(Actor::next_walk));
        let start = Instant::now();
        self.world.walk_batch_into(&self.walks, &mut self.walked)?;
        self.times.walking += start.elapsed();
        for (actor, result) in self.actors.iter_mut().zip(&self.walked) {
            actor.react(result, &self.fixtures, &mut self.random);
            for event in &result.events {
                self.fixtures.open_door(event.receiver);
            }
        }
        Ok(())
    }
}
