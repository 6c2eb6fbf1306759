//! Where a crowd walks: the built-in town or a level file, and the spots on which actors start.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use fastrand::Rng;
use glam::Vec3;

use super::level::Level;
use super::{Figure, advice, placement, town};
use crate::{Up, World, import};

#[derive(Args)]
pub struct DemoScene {
    /// An OBJ, glTF, GLB, STL, WMB, MDL or HMP file [default: a generated town].
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// The file's up axis [default: z for WMB, MDL and HMP, and otherwise y].
    #[arg(long, value_enum, ignore_case = true, requires = "level")]
    up: Option<UpAxis>,
    /// Multiplies the file's coordinates; a metre is 32.
    #[arg(long, value_name = "S", default_value_t = 1.0, requires = "level")]
    scale: f32,
    /// Lets a glTF file name files in this folder, and not only in its own.
    #[arg(long, value_name = "FOLDER", requires = "level")]
    buffers_within: Option<PathBuf>,
    /// Adds the entities of a WMB level whose models are in this folder. It may be given many times.
    #[arg(long, value_name = "FOLDER", requires = "level")]
    models: Vec<PathBuf>,
}

impl DemoScene {
    pub fn is_file(&self) -> bool {
        self.level.is_some()
    }

    /// Loads or builds the level. The town grows with the number of actors.
    pub fn level(&self, actors: usize) -> anyhow::Result<Level> {
        let Some(path) = &self.level else { return Ok(town::town(actors)?) };
        let (level, missing) = self.load(path, self.up(path), self.scale)?;
        if !missing.is_empty() {
            // A closed standard error is no reason to stop.
            _ = writeln!(std::io::stderr(), "{}", advice::missing_models(&missing, &self.models));
        }
        Ok(level)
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
                let reload = |up, scale| Ok(self.load(path, up, scale)?.0);
                bail!(
                    "{}: {}",
                    path.display(),
                    advice::no_room(figure, &reload, level, self.up(path), self.scale)
                )
            }
            _ => Ok(spots),
        }
    }

    fn up(&self, path: &Path) -> UpAxis {
        self.up.unwrap_or(if import::usual_up(path) == Up::Z { UpAxis::Z } else { UpAxis::Y })
    }

    /// The level, and the names of the models that it lacks.
    fn load(&self, path: &Path, up: UpAxis, scale: f32) -> anyhow::Result<(Level, Vec<String>)> {
        let is_wmb = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wmb"));
        if is_wmb && up == UpAxis::Z && scale > 0.0 {
            let folders: Vec<&Path> = self.models.iter().map(PathBuf::as_path).collect();
            let file = import::load_level(path, &folders, Up::Z, scale)?;
            let level = Level::from_wmb(&file).with_context(|| path.display().to_string())?;
            return Ok((level, file.missing));
        }
        ensure!(
            self.models.is_empty(),
            "--models needs a WMB level, with z up and a positive scale"
        );
        let mesh =
            import::load_within(self.buffers_within.as_deref(), path, up.into(), Up::Z, scale)?;
        Ok((Level::from_file(mesh)?, Vec::new()))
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
