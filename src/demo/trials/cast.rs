//! The level and the entities of the trials.

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::Subject;
use crate::demo::debris::rock_points;
use crate::demo::fixtures::cube;
use crate::{Convex, Entity, Error, Events, Heights, Hull, Kind, Mesh, MeshId, Shape, Up};

/// More than one block of the GPU's sort.
const ACTORS_ACROSS: usize = 24;
const SPACING: f32 = 52.0;
pub const SIDE: f32 = ACTORS_ACROSS as f32 * SPACING;

pub const ACTORS: usize = ACTORS_ACROSS * ACTORS_ACROSS;
pub const PLATFORMS: usize = 12;

/// Who takes part. Each needs other kernels than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Cast {
    /// Actors with hulls of several sizes, most of them round.
    Actors,
    /// Also platforms, a hill, water and triggers.
    Furniture,
    /// Also things that the actors push through.
    Cobwebs,
    /// All that, and the actors have shapes.
    Bodies,
}

/// What the entities are made of.
pub struct Props {
    cube: MeshId,
    hill: MeshId,
    rock: Shape,
}

/// Rough ground with a flight of stairs and a wall.
pub fn level() -> Result<Mesh, Error> {
    let mut level = rough_ground(24, SIDE / 24.0, 12.0)?.to_mesh(Up::Z)?;
    for step in 1..=4 {
        let (front, top) = (300.0 + 30.0 * step as f32, 6.0 * step as f32);
        level.append(&Mesh::cuboid([front, 0.0, 0.0], [480.0, SIDE, top])?)?;
    }
    level.append(&Mesh::cuboid([0.0, 622.0, 0.0], [SIDE, 626.0, 200.0])?)?;
    Ok(level)
}

fn rough_ground(cells: usize, cell: f32, height: f32) -> Result<Heights, Error> {
    let mut random = Rng::with_seed(cells as u64);
    let mut row = |_: usize| -> Vec<f32> { (0..=cells).map(|_| height * random.f32()).collect() };
    Heights::new(&(0..=cells).map(&mut row).collect::<Vec<Vec<f32>>>(), cell)
}

/// A point in the box that reaches this far from the origin.
pub fn scatter(random: &mut Rng, reach: Vec3) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

impl Props {
    pub fn add_to(subject: &mut Subject) -> Result<Self, Error> {
        Ok(Self {
            cube: subject.add_mesh(&cube()?)?,
            hill: subject.add_heights(&rough_ground(8, 40.0, 30.0)?)?,
            rock: Shape::Convex(subject.add_convex(&Convex::from_points(rock_points())?)?),
        })
    }

    /// The actors come first, and then the platforms.
    pub fn entities(&self, cast: Cast) -> Vec<Entity> {
        let mut random = Rng::with_seed(1);
        let mut all: Vec<Entity> =
            (0..ACTORS).map(|number| self.actor(cast, number, &mut random)).collect();
        let mut spot = |height: f32| {
            (scatter(&mut random, Vec3::splat(0.4 * SIDE)) + 0.5 * SIDE).with_z(height)
        };
        if cast >= Cast::Furniture {
            let block =
                |top: Vec3| Entity::new(Kind::Map, self.cube, top).scale([120.0, 90.0, 30.0]);
            all.extend(
                (0..PLATFORMS)
                    .map(|number| block(spot(14.0)).angles([25.0 * number as f32, 0.0, 0.0])),
            );
            all.extend((0..16).map(|_| block(spot(50.0)).passable()));
            all.extend(
                (0..6).map(|_| Entity::at(spot(30.0)).trigger_range(70.0).events(Events::TRIGGER)),
            );
            all.push(Entity::new(Kind::Terrain, self.hill, [800.0, 800.0, 0.0]));
        }
        if cast >= Cast::Cobwebs {
            all.extend((0..40).map(|_| Entity::at(spot(30.0)).push(-1.0).events(Events::PUSH)));
        }
        all
    }

    fn actor(&self, cast: Cast, number: usize, random: &mut Rng) -> Entity {
        let place = vec3((number % ACTORS_ACROSS) as f32, (number / ACTORS_ACROSS) as f32, 0.0);
        let position = (place + vec3(0.5, 0.5, 0.7)) * SPACING + scatter(random, Vec3::splat(8.0));
        let listens = Events::BLOCK | Events::ENTITY | Events::IMPACT | Events::FRICTION;
        let actor = Entity { round: number % 4 < 3, ..Entity::at(position).events(listens) };
        if cast == Cast::Bodies {
            let shapes = [
                Shape::sphere(24.0),
                Shape::capsule(14.0, 18.0),
                Shape::cuboid([24.0, 20.0, 16.0]),
                self.rock,
            ];
            return actor
                .shape(shapes[random.usize(..4)])
                .angles(scatter(random, Vec3::splat(180.0)));
        }
        let radii =
            [Vec3::splat(16.0), vec3(10.0, 10.0, 28.0), vec3(24.0, 11.0, 14.0)][random.usize(..3)];
        actor.hull(Hull::custom(-radii, radii)).angles(scatter(random, vec3(180.0, 0.0, 0.0)))
    }
}
