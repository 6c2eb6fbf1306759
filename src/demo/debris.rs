//! The seeded bodies that are timed.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use super::terrain::{Actor, START_HEIGHT, direction};
use crate::{Convex, Entity, Error, Shape, World};

pub const BALL_RADIUS: f32 = 24.0;
pub const CAPSULE_RADIUS: f32 = 14.0;
pub const CAPSULE_HALF_LENGTH: f32 = 18.0;
pub const CRATE_HALF_SIZES: Vec3 = vec3(24.0, 20.0, 16.0);

/// How far each piece would reach into level ground.
const SINKING: f32 = 1.0;

#[derive(Clone, Copy)]
pub enum Form {
    Ball,
    Capsule,
    Crate,
    Rock,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub form: Form,
    pub position: Vec3,
    pub rotation: Quat,
}

impl Piece {
    /// `rock` is from [`add_rock`].
    pub fn entity(&self, rock: Shape) -> Entity {
        Entity::at(self.position).orientation(self.rotation).shape(match self.form {
            Form::Ball => Shape::sphere(BALL_RADIUS),
            Form::Capsule => Shape::capsule(CAPSULE_RADIUS, CAPSULE_HALF_LENGTH),
            Form::Crate => Shape::cuboid(CRATE_HALF_SIZES),
            Form::Rock => rock,
        })
    }
}

/// Points whose convex hull has 20 faces.
pub fn rock_points() -> [Vec3; 12] {
    let mut random = Rng::with_seed(7);
    std::array::from_fn(|number| {
        let signs = vec3(0.0, [-1.0, 1.0][number % 2], [-1.0, 1.0][number / 2 % 2]);
        let mut corner: [f32; 3] = (signs * vec3(0.0, 15.0, 24.0)).into();
        corner.rotate_left(number / 4);
        Vec3::from(corner) + direction(&mut random) * 3.0
    })
}

pub fn add_rock(world: &mut World) -> Result<Shape, Error> {
    Ok(Shape::Convex(world.add_convex(&Convex::from_points(rock_points())?)?))
}

/// One piece on the ground in place of each actor, where many reach a neighbour. Half of them lie
/// flat, and half are turned any way.
pub fn pieces(actors: &[Actor]) -> Vec<Piece> {
    let (mut random, rock) = (Rng::with_seed(6), rock_points());
    let piece = |actor: &Actor| {
        let form = [Form::Ball, Form::Capsule, Form::Crate, Form::Rock][random.usize(..4)];
        let tilt = if random.bool() {
            Quat::from_rotation_x(FRAC_PI_2)
        } else {
            Quat::from_axis_angle(direction(&mut random), TAU * random.f32())
        };
        let rotation = Quat::from_rotation_z(TAU * random.f32()) * tilt;
        let down = rotation.inverse() * Vec3::NEG_Z;
        let reach: f32 = match form {
            Form::Ball => BALL_RADIUS,
            Form::Capsule => CAPSULE_RADIUS + CAPSULE_HALF_LENGTH * down.z.abs(),
            Form::Crate => CRATE_HALF_SIZES.dot(down.abs()),
            Form::Rock => rock.iter().map(|corner| corner.dot(down)).fold(0.0, f32::max),
        };
        Piece { form, position: actor.start + Vec3::Z * (reach - START_HEIGHT - SINKING), rotation }
    };
    actors.iter().map(piece).collect()
}
