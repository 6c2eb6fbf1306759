//! The terrain crowd, which is the seeded work that benchmarks time.

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3, vec2};

use crate::{EntityId, Error, Heights, Mesh, Move, Up, Walk};

pub const CELL: f32 = 64.0;

const LEAST_CELLS: usize = 256;
const SPACING: f32 = 48.0;

/// Narrow hulls this far apart all but touch.
const JAM_SPACING: f32 = 32.5;

/// How far an actor goes in a step, and how far down.
const PACE: f32 = 1.5;
const FALL: f32 = 2.0;

/// The height of a narrow hull's centre, which then starts 2 above the ground.
pub const START_HEIGHT: f32 = 18.0;

/// Rolling ground, large enough for a crowd that starts in a square in its middle.
pub struct Terrain {
    /// The heights, by row along y, then along x.
    pub heights: Vec<Vec<f32>>,
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub start: Vec3,
    /// The displacement, which is the same at every step.
    pub displacement: Vec3,
}

impl Actor {
    pub fn glide(&self, id: EntityId) -> Move {
        Move::new(id).absolute(self.displacement).glide()
    }

    pub fn walk(&self, id: EntityId) -> Walk {
        Walk::new(id).absolute(self.displacement.with_z(0.0)).fall(-self.displacement.z)
    }
}

impl Terrain {
    pub fn for_crowd(actors: usize) -> Self {
        let cells = Self::cells_for(actors);
        let row = |j: usize| -> Vec<f32> {
            (0..=cells).map(|i| height(vec2(i as f32, j as f32) * CELL)).collect()
        };
        Self { heights: (0..=cells).map(row).collect() }
    }

    /// The cells along each side of the terrain for this crowd.
    pub fn cells_for(actors: usize) -> usize {
        LEAST_CELLS.max((side_of(actors) as f32 * SPACING / CELL) as usize + 16)
    }

    pub fn mesh(&self) -> Result<Mesh, Error> {
        // Triangles at every size, so that the times of small and large crowds compare.
        let ground = Heights::new(&self.heights, CELL)?.to_mesh(Up::Z)?;
        Mesh::from_triangles(ground.triangles().iter().copied())
    }

    /// Actors on a grid, just above the ground.
    pub fn crowd(&self, actors: usize) -> Vec<Actor> {
        crowd_from(self.grid(actors, SPACING))
    }

    /// Actors shoulder to shoulder, who all press toward their middle.
    pub fn jam(&self, actors: usize) -> Vec<Actor> {
        jam_from(&self.grid(actors, JAM_SPACING))
    }

    fn grid(&self, actors: usize, spacing: f32) -> Vec<Vec3> {
        let across = side_of(actors);
        let corner: f32 = ((self.heights.len() - 1) as f32 * CELL - across as f32 * spacing) / 2.0;
        let start = |index: usize| {
            let at = corner + vec2((index % across) as f32, (index / across) as f32) * spacing;
            at.extend(height(at) + START_HEIGHT)
        };
        (0..actors).map(start).collect()
    }
}

fn side_of(actors: usize) -> usize {
    (actors as f32).sqrt().ceil() as usize
}

fn height(at: Vec2) -> f32 {
    48.0 * (at.x / 400.0).sin() * (at.y / 300.0).cos()
}

/// Actors, each of whom goes 1.5 along a heading of its own, and 2 down.
pub fn crowd_from(starts: impl IntoIterator<Item = Vec3>) -> Vec<Actor> {
    let mut random = Rng::with_seed(1);
    let actor = |start: Vec3| {
        let heading = Vec2::from_angle(random.f32() * std::f32::consts::TAU);
        Actor { start, displacement: (PACE * heading).extend(-FALL) }
    };
    starts.into_iter().map(actor).collect()
}

/// Actors who go as far, but all toward their middle.
pub fn jam_from(starts: &[Vec3]) -> Vec<Actor> {
    let middle = starts.iter().map(|start| start.as_dvec3()).sum::<DVec3>() / starts.len() as f64;
    let actor = |&start: &Vec3| {
        let heading = (middle.as_vec3() - start).truncate().normalize_or(Vec2::X);
        Actor { start, displacement: (PACE * heading).extend(-FALL) }
    };
    starts.iter().map(actor).collect()
}

pub fn direction(random: &mut Rng) -> Vec3 {
    let z: f32 = 2.0 * random.f32() - 1.0;
    (Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (1.0 - z * z).sqrt()).extend(z)
}
