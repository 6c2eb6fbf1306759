//! The seeded work that is timed. `benches/peers` includes this file too.

use fastrand::Rng;
use hullcast::glam::{Vec2, Vec3, vec2};
use hullcast::{Backend, Entity, EntityId, Error, Heights, Mesh, Settings, Trace, Up, World};

pub const CELL: f32 = 64.0;

const LEAST_CELLS: usize = 256;
const SPACING: f32 = 48.0;

/// Of the narrow hull.
const RADIUS: f32 = 16.0;

/// Rolling ground, large enough for a crowd that starts in a square in its middle.
pub struct Terrain {
    /// By row along y, then along x.
    pub heights: Vec<Vec<f32>>,
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub start: Vec3,
    /// The same at every step.
    pub displacement: Vec3,
}

impl Terrain {
    pub fn for_crowd(actors: usize) -> Self {
        let cells: usize = LEAST_CELLS.max((width_of(actors) / CELL) as usize + 16);
        let row = |j: usize| -> Vec<f32> {
            (0..=cells).map(|i: usize| height(vec2(i as f32, j as f32) * CELL)).collect()
        };
        Self { heights: (0..=cells).map(row).collect() }
    }

    pub fn mesh(&self) -> Result<Mesh, Error> {
        Heights::new(&self.heights, CELL)?.to_mesh(Up::Z)
    }

    /// On a grid, just above the ground.
    pub fn crowd(&self, actors: usize) -> Vec<Actor> {
        let across: usize = (width_of(actors) / SPACING) as usize;
        let corner: f32 = ((self.heights.len() - 1) as f32 * CELL - width_of(actors)) / 2.0;
        let start = |index: usize| -> Vec3 {
            let at: Vec2 =
                corner + vec2((index % across) as f32, (index / across) as f32) * SPACING;
            at.extend(height(at) + RADIUS + 2.0)
        };
        crowd_from((0..actors).map(start))
    }
}

fn width_of(actors: usize) -> f32 {
    (actors as f32).sqrt().ceil() * SPACING
}

fn height(at: Vec2) -> f32 {
    48.0 * (at.x / 400.0).sin() * (at.y / 300.0).cos()
}

/// Each goes 1.5 along a heading of its own, and 2 down.
pub fn crowd_from(starts: impl IntoIterator<Item = Vec3>) -> Vec<Actor> {
    let mut random: Rng = Rng::with_seed(1);
    let actor = |start: Vec3| -> Actor {
        let heading: Vec2 = Vec2::from_angle(random.f32() * std::f32::consts::TAU);
        Actor { start, displacement: (1.5 * heading).extend(-2.0) }
    };
    starts.into_iter().map(actor).collect()
}

pub fn direction(random: &mut Rng) -> Vec3 {
    let z: f32 = 2.0 * random.f32() - 1.0;
    (Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (1.0 - z * z).sqrt()).extend(z)
}

/// Up to `count` free starts for a narrow hull, 17 to 33 above a floor, each with a direction.
pub fn shots(level: &Mesh, count: usize) -> Result<Vec<(Vec3, Vec3)>, Error> {
    let mut total: f64 = 0.0;
    let floor_so_far = |&[a, b, c]: &[Vec3; 3]| -> f64 {
        let front: Vec3 = (b - a).cross(c - a);
        total += if front.z > 0.8 * front.length() { f64::from(front.z) } else { 0.0 };
        total
    };
    let areas: Vec<f64> = level.triangles().iter().map(floor_so_far).collect();
    let mut world: World = World::with_settings(level, Settings::on(Backend::Cpu))?;
    let probe: EntityId = world.add(Entity::at(Vec3::ZERO))?;
    let (mut random, mut shots): (Rng, Vec<(Vec3, Vec3)>) = (Rng::with_seed(2), Vec::new());
    for _ in 0..100 * count {
        let share: f64 = random.f64() * total;
        let floor: usize = areas.partition_point(|&area: &f64| area <= share);
        let Some(&[a, b, c]): Option<&[Vec3; 3]> = level.triangles().get(floor) else { break };
        let start: Vec3 = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt())
            + Vec3::Z * (1.0 + RADIUS * (1.0 + random.f32()));
        if world.trace(Trace::ellipsoid(probe, start, start))?.hit.is_none() {
            shots.push((start, direction(&mut random)));
        }
        if shots.len() == count {
            break;
        }
    }
    Ok(shots)
}
