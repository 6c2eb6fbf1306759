//! One step of a crowd: the fixtures move, and then the actors.

use std::time::Duration;

use fastrand::Rng;
use hullcast::demo::Figure;
use hullcast::demo::fixtures::Fixtures;
use hullcast::{Error, World};

use super::actor::Actor;
use super::evacuation::Evacuation;
use super::wandering::Wandering;

pub const STEPS_PER_SECOND: usize = 20;

/// The time spent in each kind of batch. A steered step counts as a walk.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub walking: Duration,
    pub turning: Duration,
    pub walks: usize,
}

pub struct Crowd {
    pub world: World,
    pub figure: Figure,
    pub actors: Vec<Actor>,
    pub fixtures: Fixtures,
    pub random: Rng,
    pub times: Times,
    /// Those that it has made.
    pub steps: usize,
}

pub enum Plan {
    Wander(Wandering),
    Leave(Evacuation),
}

impl Crowd {
    pub fn step(&mut self, plan: &mut Plan) -> Result<(), Error> {
        for result in self.world.drive_batch(&self.fixtures.advance())? {
            self.fixtures.note_drive(&result);
        }
        match plan {
            Plan::Wander(wandering) => wandering.step(self)?,
            Plan::Leave(evacuation) => evacuation.step(self)?,
        }
        self.steps += 1;
        Ok(())
    }
}

impl Plan {
    pub fn evacuation(&self) -> Option<&Evacuation> {
        match self {
            Self::Wander(_) => None,
            Self::Leave(evacuation) => Some(evacuation),
        }
    }
}
