//! Where a crowd walks: the town or a user's file, with people on its floors.

use anyhow::bail;
use fastrand::Rng;
use hullcast::demo::level::Level;
use hullcast::demo::placement::find_spots;
use hullcast::demo::town::town;
use hullcast::demo::{Figure, METRE};
use hullcast::glam::Vec3;
use hullcast::{Backend, Error, Settings, Up, World, import};

/// Stouter than a person, since the time to find the ways falls with the square of the radius.
const TOWNSFOLK: Figure = Figure { radius: 12.0, half_height: 24.0, is_round: true };

pub struct Site {
    pub level: Level,
    pub figure: Figure,
    /// The name of the level's file, if it has one.
    pub file: Option<String>,
}

impl Site {
    /// Its doors stand open, and it has no lifts.
    pub fn town(people: usize) -> Result<Self, Error> {
        Ok(Self { level: town(people / 2)?, figure: TOWNSFOLK, file: None })
    }

    /// `unit` is the file's, in metres.
    pub fn from_file(name: String, bytes: &[u8], up: Up, unit: f32) -> anyhow::Result<Self> {
        let mesh = import::load_bytes(&name, bytes, up, Up::Z, unit * METRE)?;
        Ok(Self { level: Level::from_file(mesh)?, figure: Figure::PERSON, file: Some(name) })
    }

    pub fn empty_world(&self) -> Result<World, Error> {
        World::with_settings(&self.level.mesh, Settings::on(Backend::Cpu))
    }

    /// A world on the CPU with as many of these people as fit, which is at least one.
    pub fn populate(&self, people: usize) -> anyhow::Result<World> {
        let Self { level, figure, file } = self;
        let mut world = self.empty_world()?;
        let probe = world.add(figure.at(Vec3::ZERO))?;
        let spots = find_spots(&world, (probe, *figure), level, people, &mut Rng::with_seed(0))?;
        world.remove(probe)?;
        if spots.is_empty() {
            let [low, high] = self.bounds();
            let Vec3 { x, y, z } = (high - low) / METRE;
            bail!(
                "{}: no floor has room for a person, in a level of {x:.1} by {y:.1} m that is \
                 {z:.1} m high; try another unit, or the other up axis",
                file.as_deref().unwrap_or("the town")
            );
        }
        for spot in spots {
            world.add(figure.at(spot))?;
        }
        Ok(world)
    }

    /// The lowest and the highest corner of the level's AABB.
    pub fn bounds(&self) -> [Vec3; 2] {
        let corners = self.level.mesh.triangles().iter().flatten().copied();
        [corners.clone().fold(Vec3::MAX, Vec3::min), corners.fold(Vec3::MIN, Vec3::max)]
    }
}
