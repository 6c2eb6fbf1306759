//! Lines for drawing hulls and contacts while debugging. Each list has two points for each line,
//! as a renderer's line list has.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use crate::records::EntityRecord;
use crate::{Contact, EntityId, Error, Subject, World};

const LINES_IN_A_RING: usize = 24;

/// The twelve edges of the cube from −1 to 1. A shader can put it on any entity with
/// `hullcast_on_hull`.
pub fn unit_box() -> Vec<Vec3> {
    let edges = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[y, z]| [Vec3::new(-1.0, y, z), Vec3::new(1.0, y, z)]);
    about_each_axis(edges.as_flattened())
}

/// Three rings on the sphere of radius 1, one about each axis.
pub fn unit_sphere() -> Vec<Vec3> {
    let point = |end: usize| {
        let share: f32 = (end.div_ceil(2) % LINES_IN_A_RING) as f32 / LINES_IN_A_RING as f32;
        Vec2::from_angle(TAU * share).extend(0.0)
    };
    about_each_axis(&std::array::from_fn::<Vec3, { 2 * LINES_IN_A_RING }, _>(point))
}

/// The box that other entities meet.
///
/// # Errors
/// If `id` is stale.
pub fn of_box(world: &World, id: EntityId) -> Result<Vec<Vec3>, Error> {
    on_hull(world, id, unit_box())
}

/// The ellipsoid that polygons meet.
///
/// # Errors
/// If `id` is stale.
pub fn of_ellipsoid(world: &World, id: EntityId) -> Result<Vec<Vec3>, Error> {
    on_hull(world, id, unit_sphere())
}

/// The normal with this length in the world's unit, and a cross of half that width where it meets
/// the surface.
pub fn of_contact(contact: &Contact, length: f32) -> Vec<Vec3> {
    let normal = contact.normal.normalize_or(Vec3::Z);
    let (a, b) = normal.any_orthonormal_pair();
    [Vec3::ZERO, normal, -0.25 * a, 0.25 * a, -0.25 * b, 0.25 * b]
        .map(|end| contact.point + end * length)
        .to_vec()
}

fn about_each_axis(points: &[Vec3]) -> Vec<Vec3> {
    let turned = |turns: usize| {
        points.iter().map(move |point| {
            Vec3::from_array(std::array::from_fn(|axis| point[(axis + turns) % 3]))
        })
    };
    (0..3).flat_map(turned).collect()
}

fn on_hull(world: &World, id: EntityId, mut points: Vec<Vec3>) -> Result<Vec<Vec3>, Error> {
    let EntityRecord { position, obb, .. } =
        world.record(id).map_err(|fault| fault.of(Subject::Entity))?;
    let centre: Vec3 = (*position + obb.offset).to_array().into();
    let stretch =
        Mat3::from_cols_array_2d(&obb.axes.map(|axis| (axis.direction * axis.half).to_array()));
    points.iter_mut().for_each(|point| *point = centre + stretch * *point);
    Ok(points)
}
