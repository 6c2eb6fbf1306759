//! Where a crowd walks: the built-in town or a level file, and the spots on which actors start.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, ValueEnum};
use fastrand::Rng;
use glam::Vec3;

use super::level::Level;
use super::{Figure, advice, placement, town};
use crate::{Up, World, import};

#[derive(Args)]
pub struct DemoScene {
    /// An OBJ, glTF, GLB or STL file [default: a generated town].
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// The file's up axis.
    #[arg(long, value_enum, ignore_case = true, default_value_t = UpAxis::Y, requires = "level")]
    up: UpAxis,
    /// Multiplies the file's coordinates; a metre is 32.
    #[arg(long, value_name = "S", default_value_t = 1.0, requires = "level")]
    scale: f32,
    /// Lets a glTF file name files in this folder, and not only in its own.
    #[arg(long, value_name = "FOLDER", requires = "level")]
    buffers_within: Option<PathBuf>,
}

impl DemoScene {
    pub fn is_file(&self) -> bool {
        self.level.is_some()
    }

    /// Loads or builds the level. The town grows with the number of actors.
    pub fn level(&self, actors: usize) -> anyhow::Result<Level> {
        Ok(match &self.level {
            Some(path) => self.load(path, self.up, self.scale)?,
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
        self.spots_for(Figure::BALL, world, level, wanted, random)
    }

    pub fn spots_for(
        &self,
        figure: Figure,
        world: &mut World,
        level: &Level,
        wanted: usize,
        random: &mut Rng,
    ) -> anyhow::Result<Vec<Vec3>> {
        let spots = free_spots(figure, world, level, wanted, random)?;
        match &self.level {
            Some(path) if spots.is_empty() && wanted > 0 => {
                let reload = |up, scale| self.load(path, up, scale);
                bail!(
                    "{}: {}",
                    path.display(),
                    advice::no_room(figure, &reload, level, self.up, self.scale)
                )
            }
            _ => Ok(spots),
        }
    }

    fn load(&self, path: &Path, up: UpAxis, scale: f32) -> anyhow::Result<Level> {
        let wider = self.buffers_within.as_deref();
        Ok(Level::from_file(import::load_within(wider, path, up.into(), Up::Z, scale)?)?)
    }
}

pub(super) fn free_spots(
    figure: Figure,
    world: &mut World,
    level: &Level,
    wanted: usize,
    random: &mut Rng,
) -> anyhow::Result<Vec<Vec3>> {
    let probe = world.add(figure.at(Vec3::ZERO))?;
    let spots = placement::find_spots(world, (probe, figure), level, wanted, random)?;
    world.remove(probe)?;
    Ok(spots)
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum UpAxis {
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
