//! The bodies, and where they start: a stack on the pyramid, and a cloud above it.

use fastrand::Rng;
use hullcast::glam::{Quat, Vec3, Vec4, vec3};
use hullcast::{Convex, Error, Shape, World};

use crate::body::{Body, Model};

/// The foot of the town's pyramid.
pub const MIDDLE: Vec3 = vec3(640.0, 1920.0, 0.0);

/// The first bodies are the stack's, from the bottom up.
pub const STACK: usize = 5;
const STACK_FOOT: Vec3 = vec3(530.0, 1810.0, 80.0);
const STACKED_HALF_SIZE: f32 = 18.0;

/// Nothing is dropped this near the stack.
const CLEARING: f32 = 150.0;

const DROPPED: usize = 1000;
const ACROSS: usize = 17;
const SPACING: f32 = 60.0;

/// Adds the bodies to a world that has no other entities.
pub fn add_all(world: &mut World) -> Result<Vec<Body>, Error> {
    let mut random = Rng::with_seed(0);
    let models = models(world, &mut random)?;
    let stacked = cuboid(Vec3::splat(STACKED_HALF_SIZE), vec3(0.85, 0.10, 0.07));
    let stack = (0..STACK).map(|layer| {
        let height = (2 * layer + 1) as f32 * STACKED_HALF_SIZE;
        let twist = Quat::from_xyzw(0.0, 0.0, 0.2 * layer as f32, 1.0).normalize();
        (stacked, STACK_FOOT + Vec3::Z * height, twist)
    });

    let place = |number: usize| {
        let cell = [number % ACROSS, number / ACROSS % ACROSS, number / ACROSS / ACROSS];
        MIDDLE + (Vec3::from(cell.map(|line| line as f32)) - vec3(8.0, 8.0, -5.0)) * SPACING
    };
    let is_clear = |at: &Vec3| (*at - STACK_FOOT).truncate().length() > CLEARING;
    let cloud = (0..).map(place).filter(is_clear).take(DROPPED).map(|at| {
        let rotation = Quat::from_vec4(scatter(&mut random).normalize());
        (models[random.usize(..4)], at + scatter(&mut random).truncate() * 4.0, rotation)
    });

    let add = |(model, position, rotation): (Model, Vec3, Quat)| -> Result<Body, Error> {
        let id = world.add(model.entity(position, rotation))?;
        Ok(Body { id, model, position, rotation, velocity: Vec3::ZERO, spin: Vec3::ZERO })
    };
    stack.chain(cloud).map(add).collect()
}

fn models(world: &mut World, random: &mut Rng) -> Result<[Model; 4], Error> {
    // Opposite corners keep the rock's weight at its origin.
    let corners = (0..9).map(|_| scatter(random).truncate().normalize() * 20.0);
    let rock = Convex::from_points(corners.flat_map(|at| [at, -at]))?;
    Ok([
        Model {
            shape: Shape::sphere(14.0),
            half_sizes: Vec3::splat(11.0),
            rolling_lever: 4.0,
            colour: vec3(0.04, 0.25, 0.85),
        },
        Model {
            shape: Shape::capsule(9.0, 14.0),
            half_sizes: vec3(8.0, 8.0, 20.0),
            rolling_lever: 3.0,
            colour: vec3(0.02, 0.58, 0.62),
        },
        cuboid(vec3(16.0, 13.0, 10.0), vec3(0.95, 0.52, 0.03)),
        Model {
            shape: Shape::Convex(world.add_convex(&rock)?),
            half_sizes: Vec3::splat(13.0),
            rolling_lever: 1.0,
            colour: vec3(0.50, 0.12, 0.68),
        },
    ])
}

fn cuboid(half_sizes: Vec3, colour: Vec3) -> Model {
    Model { shape: Shape::cuboid(half_sizes), half_sizes, rolling_lever: 0.5, colour }
}

/// A random vector, each of whose parts is from −1 to 1.
fn scatter(random: &mut Rng) -> Vec4 {
    Vec4::from([(); 4].map(|()| 2.0 * random.f32() - 1.0))
}
