//! Where a crowd walks: the built-in town or a level file, and the spots on which actors start.
//!
//! `examples/viewer` includes this folder too, so it uses nothing else of the command.

pub mod fixtures;
pub mod level;
mod placement;
mod town;

use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use fastrand::Rng;
use hullcast::glam::Vec3;
use hullcast::{Entity, EntityId, Trace, Up, World, import};
use serde::Deserialize;

use level::Level;

/// Of the narrow hull, which all actors have.
pub const RADIUS: f32 = 16.0;

#[derive(Args)]
pub struct Venue {
    /// An OBJ, glTF or GLB file [default: a generated town].
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// The file's up axis.
    #[arg(long, value_enum, default_value_t = UpAxis::Y, requires = "level")]
    up: UpAxis,
    /// Multiplies the file's coordinates; an actor is 32 wide.
    #[arg(long, value_name = "S", default_value_t = 1.0, requires = "level")]
    scale: f32,
}

impl Venue {
    /// The town grows with the number of actors.
    pub fn level(&self, actors: usize) -> anyhow::Result<Level> {
        Ok(match &self.level {
            Some(path) => Level::from_file(import::load(path, self.up.into(), Up::Z, self.scale)?)?,
            None => town::town(actors)?,
        })
    }

    /// Up to `wanted` free positions, in a world that has the level and no actors.
    pub fn spots(
        &self,
        world: &mut World,
        level: &Level,
        wanted: usize,
        random: &mut Rng,
    ) -> anyhow::Result<Vec<Vec3>> {
        let probe: EntityId = world.add(Entity::at(Vec3::ZERO))?;
        let spots: Vec<Vec3> = placement::find_spots(world, probe, level, wanted, random)?;
        world.remove(probe)?;
        ensure!(
            !spots.is_empty() || wanted == 0,
            "{}: no floor has room for an actor, which is 32 wide; try a larger --scale, or the other --up",
            self.level.clone().unwrap_or_default().display()
        );
        Ok(spots)
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum UpAxis {
    #[default]
    Y,
    Z,
}

impl From<UpAxis> for Up {
    fn from(axis: UpAxis) -> Self {
        match axis {
            UpAxis::Y => Self::Y,
            UpAxis::Z => Self::Z,
        }
    }
}

/// The nearest point that the engine accepts.
fn in_range(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-1e6), Vec3::splat(1e6))
}

/// A ray between the nearest points that the engine accepts.
pub fn ray_in_range(from: Vec3, to: Vec3) -> Trace {
    Trace::ray(in_range(from), in_range(to))
}
