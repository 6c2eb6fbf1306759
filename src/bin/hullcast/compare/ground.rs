//! What the actors stand on: generated terrain, or a level file.

use std::borrow::Cow;

use fastrand::Rng;
use hullcast::demo::DemoScene;
use hullcast::demo::terrain::{Actor, Terrain, crowd_from, jam_from};
use hullcast::glam::Vec3;
use hullcast::{Backend, Error, Mesh, Settings, World};

use crate::tell;

pub enum Ground {
    /// Generated terrain, which grows with the crowd.
    Terrain,
    File {
        mesh: Mesh,
        spots: Vec<Vec3>,
    },
}

impl Ground {
    /// Cuts `sizes`, which rise, down to the crowd that fits.
    pub fn of(scene: &DemoScene, sizes: &mut Vec<usize>) -> anyhow::Result<Self> {
        if !scene.is_file() {
            return Ok(Self::Terrain);
        }
        let wanted = sizes.last().copied().unwrap_or(0);
        let level = scene.level(wanted)?;
        let mut world = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
        let spots = scene.spots(&mut world, &level, wanted, &mut Rng::with_seed(0))?;
        if spots.len() < wanted {
            tell(format_args!("Only {} actors fit; a larger --scale makes room.", spots.len()));
            sizes.retain(|&size| size < spots.len());
            sizes.push(spots.len());
        }
        Ok(Self::File { mesh: level.mesh, spots })
    }

    pub fn is_the_same_for(&self, sizes: [usize; 2]) -> bool {
        matches!(self, Self::File { .. })
            || Terrain::cells_for(sizes[0]) == Terrain::cells_for(sizes[1])
    }

    pub fn mesh(&self, size: usize) -> Result<Cow<'_, Mesh>, Error> {
        Ok(match self {
            Self::Terrain => Cow::Owned(Terrain::for_crowd(size).mesh()?),
            Self::File { mesh, .. } => Cow::Borrowed(mesh),
        })
    }

    pub fn jam(&self, size: usize) -> Vec<Actor> {
        match self {
            Self::Terrain => Terrain::for_crowd(size).jam(size),
            Self::File { spots, .. } => jam_from(&spots[..size]),
        }
    }

    pub fn crowd(&self, size: usize) -> Vec<Actor> {
        match self {
            Self::Terrain => Terrain::for_crowd(size).crowd(size),
            Self::File { spots, .. } => crowd_from(spots[..size].iter().copied()),
        }
    }
}
