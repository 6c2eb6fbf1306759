//! What can be in the way, and how a rule asks for it. Twin: `shaders/motion/obstacle.wgsl`.

use crate::math::Float3;
use crate::records::{NONE, Obb, Triangle};
use crate::shapes::bounds::{Bounds, Path, triangle_bounds};
use crate::shapes::box_box::box_box;
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::ellipsoid_triangle::ellipsoid_triangle;
use crate::shapes::obb::{obb_bounds, obb_step, obb_triangle};
use crate::shapes::separation::Separation;

/// A triangle of the level, an entity's box, or a triangle of that box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// [`NONE`] for the level.
    pub entity: u32,
    /// [`NONE`] for a box.
    pub triangle: u32,
}

pub const NO_OBSTACLE: Obstacle = Obstacle { entity: NONE, triangle: NONE };

/// Breaks ties: the level first, then by entity, then by triangle.
#[inline]
pub fn comes_first(a: Obstacle, b: Obstacle) -> bool {
    if a.entity == b.entity {
        return a.triangle < b.triangle;
    }
    a.entity.wrapping_add(1) < b.entity.wrapping_add(1)
}

/// A request for the obstacles along a path.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The path among triangles.
    pub polygons: Path,
    /// The path among boxes.
    pub boxes: Path,
    /// The latest time of interest. Zero asks for what meets the paths' starts.
    pub limit: f32,
    /// Entities are wanted as the triangles of their boxes.
    pub as_triangles: bool,
}

/// The world as one mover or tracer sees it, without itself.
pub trait Surroundings {
    fn level_triangle(&self, index: u32) -> &Triangle;

    /// An entity's position and hull.
    fn placed(&self, entity: u32) -> (Float3, &Obb);

    /// Visits, in any order, at least every obstacle whose bounds are entered by the limit.
    /// Each visit returns the limit from then on.
    fn search(&self, search: &Search, visit: impl FnMut(Obstacle) -> f32);
}

/// An obstacle's geometry.
#[derive(Clone, Copy)]
pub enum Solid<'a> {
    Triangle(&'a Triangle),
    Box(Float3, &'a Obb),
}

/// The geometry of a triangle of the level, or of a box.
#[inline]
pub fn stored_solid(world: &impl Surroundings, obstacle: Obstacle) -> Solid<'_> {
    if obstacle.entity == NONE {
        return Solid::Triangle(world.level_triangle(obstacle.triangle));
    }
    let (position, obb): (Float3, &Obb) = world.placed(obstacle.entity);
    Solid::Box(position, obb)
}

/// The geometry of any obstacle. `spare` holds the triangle of a box, which is stored nowhere.
#[inline]
pub fn solid_of<'a>(
    world: &'a impl Surroundings,
    obstacle: Obstacle,
    spare: &'a mut Option<Triangle>,
) -> Solid<'a> {
    match stored_solid(world, obstacle) {
        Solid::Box(position, obb) if obstacle.triangle != NONE => {
            Solid::Triangle(spare.insert(obb_triangle(obb, position, obstacle.triangle)))
        }
        stored => stored,
    }
}

/// An obstacle, with all that a sweep needs of it. The shader, short of registers, keeps only the
/// obstacle and works out the rest again.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub obstacle: Obstacle,
    pub solid: Solid<'a>,
    pub bounds: Bounds,
    pub step: f32,
}

#[inline]
pub fn candidate_of(obstacle: Obstacle, solid: Solid) -> Candidate {
    Candidate { obstacle, solid, bounds: solid_bounds(solid), step: solid_step(solid) }
}

#[inline]
pub fn solid_step(solid: Solid) -> f32 {
    match solid {
        Solid::Triangle(triangle) => triangle.step,
        Solid::Box(position, obb) => obb_step(obb, position),
    }
}

#[inline]
fn solid_bounds(solid: Solid) -> Bounds {
    match solid {
        Solid::Triangle(triangle) => triangle_bounds(triangle),
        Solid::Box(position, obb) => obb_bounds(obb, position),
    }
}

/// From a box's centre to the hull's centre, which is `origin + shift`.
#[inline]
pub fn centres_apart(position: Float3, obb: &Obb, origin: Float3, shift: Float3) -> Float3 {
    (origin - position) + (shift - obb.offset)
}

/// Triangles are met by the hull's ellipsoid, boxes by its box. The hull's centre is
/// `origin + shift`.
#[inline]
pub fn separation_from(
    hull: &Ellipsoid,
    solid: Solid,
    origin: Float3,
    shift: Float3,
    step: f32,
) -> Separation {
    match solid {
        Solid::Triangle(triangle) => ellipsoid_triangle(hull, triangle, origin, shift, step),
        Solid::Box(position, obb) => {
            box_box(hull.obb, obb, centres_apart(position, obb, origin, shift), step)
        }
    }
}
