//! A wandering crowd's requests as plain numbers, for a binding to replay through its own calls.

use fastrand::Rng;
use glam::Vec3;

use super::{Crowd, Order, Wandering};
use crate::demo::fixtures::{Fixture, Fixtures};
use crate::demo::scene::free_spots;
use crate::demo::{Figure, town};
use crate::{Backend, Mesh, Settings, World};

/// What a crowd was asked to do, and nothing of what came of it.
///
/// To replay it, add the fixtures and then an actor with the narrow hull on each spot to a world
/// with the default settings. Let all walk by nothing once, and then make the steps.
pub struct Recording {
    pub level: Mesh,
    pub fixtures: Vec<Fixture>,
    pub spots: Vec<Vec3>,
    pub steps: Vec<RecordedStep>,
}

/// A batch of drives, a new seed, a batch of rotations and one of walks, in that order.
pub struct RecordedStep {
    /// Where each fixture is driven to, unless it is there.
    pub tops: Vec<Vec3>,
    pub seed: u32,
    /// One for each actor.
    pub orders: Vec<Order>,
}

impl Recording {
    /// The crowd with the golden checksum: `hullcast crowd --actors 1000 --steps 400 --seed 1`.
    pub fn golden() -> anyhow::Result<Self> {
        let (actors, steps, mut random) = (1000, 400, Rng::with_seed(1));
        let level = town::town(actors)?;
        let mut world = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
        let fixtures = Fixtures::install(&mut world, level.fixtures.clone())?;
        let spots = free_spots(Figure::BALL, &mut world, &level, actors, &mut random)?;
        let mut crowd = Crowd::new(world, fixtures, Figure::BALL, &spots, random)?;
        let mut wandering = Wandering::new(&mut crowd)?;
        let record = |_| {
            let drives = crowd.fixtures.advance();
            let tops = crowd.fixtures.all.iter().map(|fixture| fixture.top).collect();
            crowd.step(&drives, |crowd| wandering.step(crowd))?;
            Ok(RecordedStep { tops, seed: wandering.seed, orders: wandering.orders.clone() })
        };
        let steps = (0..steps).map(record).collect::<anyhow::Result<_>>()?;
        Ok(Self { level: level.mesh, fixtures: level.fixtures, spots, steps })
    }
}
