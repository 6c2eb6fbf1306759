//! The crowd of `hullcast crowd`. In each step the fixtures move, and then the actors.

mod actor;
mod recording;
mod wandering;

use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::Vec3;

pub use actor::{Actor, Deeds};
pub use recording::{RecordedStep, Recording};
pub use wandering::{Order, Wandering};

use super::Figure;
use super::fixtures::Fixtures;
use crate::{Drive, Error, World};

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

impl Crowd {
    /// Adds an actor on each spot.
    pub fn new(
        mut world: World,
        fixtures: Fixtures,
        figure: Figure,
        spots: &[Vec3],
        random: Rng,
    ) -> Result<Self, Error> {
        let add = |&spot: &Vec3| Ok(Actor::new(world.add(figure.at(spot))?, spot));
        let actors = spots.iter().map(add).collect::<Result<_, Error>>()?;
        Ok(Self { world, figure, actors, fixtures, random, times: Times::default(), steps: 0 })
    }

    /// Makes the fixtures' `drives`, and then lets `act` move the actors.
    pub fn step(
        &mut self,
        drives: &[Drive],
        act: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for result in self.world.drive_batch(drives)? {
            self.fixtures.note_drive(&result);
        }
        act(self)?;
        self.steps += 1;
        Ok(())
    }
}

/// FNV-1a over the little-endian bits of every position.
pub fn checksum(positions: impl IntoIterator<Item = [f32; 3]>) -> u64 {
    let bytes = positions.into_iter().flatten().flat_map(f32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Adds the time that `work` takes to `total`, except on wasm, where `Instant` has no clock.
fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start: Option<Instant> = cfg!(not(target_family = "wasm")).then(Instant::now);
    let result = work();
    *total += start.map_or(Duration::ZERO, |start| start.elapsed());
    result
}
