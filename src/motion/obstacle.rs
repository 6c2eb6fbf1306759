//! Obstacles, and the broad-phase searches by which a rule asks for them.
//! Twin: `shaders/motion/obstacle.wgsl`.

use crate::math::{Float3, dot3, max, max_norm, ulp_of};
use crate::records::{EntityRecord, LevelField, NONE, Obb, Triangle};
use crate::shapes::aabb::{Aabb, PADDING, Path, standing, triangle_bounds};
use crate::shapes::box_box::box_box;
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::ellipsoid_triangle::ellipsoid_triangle;
use crate::shapes::mesh::{PlacedMesh, mesh_triangle, placed_field};
use crate::shapes::obb::{obb_bounds, obb_triangle, obb_ulp};
use crate::shapes::separation::Separation;
use crate::shapes::volume::Volume;

/// Marks a triangle of an entity's box. Those are not the user's, so contacts do not name them.
pub const BOX_FACE: u32 = 1 << 31;

/// An entity's box or shape, or a triangle of the level, of an entity's mesh or of its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// The entity, or [`NONE`] for the level.
    pub entity: u32,
    /// The triangle, or [`NONE`] for a box or a shape.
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
    /// The displacement of both paths. Zero asks only for what meets their starts.
    pub delta: Float3,
    /// The aspect ratio of the hull's ellipsoid, or one for a line.
    pub aspect: f32,
    /// Only polygons that meet this, about the middle of their path, are wanted. The shader has none.
    pub volume: Volume,
    /// Without this, only entities that are met as boxes are wanted.
    pub wants_polygons: bool,
}

/// A search for what a hull meets while its centre is within `spread` of `centre`.
#[inline]
pub fn search_around(hull: &Ellipsoid, centre: Float3, spread: Float3) -> Search {
    let around = |extent: Float3| {
        standing(Aabb { low: centre - (extent + spread), high: centre + (extent + spread) })
    };
    Search {
        polygons: around(hull.extent),
        boxes: around(hull.obb.extent),
        delta: Float3::ZERO,
        aspect: hull.aspect,
        volume: Volume::around(hull, spread, 0.0),
        wants_polygons: true,
    }
}

/// A hull at rest, and a capsule in which its origin may go.
#[derive(Clone, Copy)]
pub struct Range<'a> {
    pub hull: &'a Ellipsoid<'a>,
    pub position: Float3,
    /// The ULP of the hull's own coordinates.
    pub ulp: f32,
    /// The capsule's middle, relative to `position`, half of its axis, and its radius.
    pub middle: Float3,
    pub half_axis: Float3,
    pub radius: f32,
}

impl<'a> Range<'a> {
    /// The range of a hull that stays where it is.
    #[inline]
    pub fn at(hull: &'a Ellipsoid, position: Float3) -> Self {
        let (middle, half_axis) = (Float3::ZERO, Float3::ZERO);
        Self { hull, position, ulp: obb_ulp(hull.obb, position), middle, half_axis, radius: 0.0 }
    }

    /// The range of a hull that goes along `delta`, with `ulp` for its own coordinates.
    #[inline]
    pub fn along(hull: &'a Ellipsoid, position: Float3, delta: Float3, ulp: f32) -> Self {
        let furthest = max_norm(position) + max_norm(delta) + 2.0 * hull.obb.span;
        let radius = 4.0 * PADDING * max(ulp, ulp_of(furthest)) * hull.aspect;
        Self { hull, position, ulp, middle: delta * 0.5, half_axis: delta * 0.5, radius }
    }

    /// The ULPs by which an obstacle may be out of range, and yet count.
    #[inline]
    pub fn margin(&self) -> f32 {
        2.0 * PADDING * self.hull.aspect
    }

    /// The candidate's separation from the hull, unless that plane is out of range.
    #[inline(always)]
    pub fn measure(&self, candidate: &Candidate) -> Option<Separation> {
        let (hull, ulp) = (self.hull, max(self.ulp, candidate.ulp));
        let apart = separation_from(hull, candidate.solid, self.position, hull.obb.offset, ulp);
        let nearer = dot3(apart.normal, self.half_axis).abs() - dot3(apart.normal, self.middle);
        (apart.gap - nearer <= self.radius + self.margin() * ulp).then_some(apart)
    }
}

/// The world as one mover or tracer sees it.
pub trait Surroundings {
    /// The level's triangles, and then the meshes.
    fn pool(&self) -> &[Triangle];

    fn field(&self) -> &LevelField;

    /// An entity as it was before the batch.
    fn record(&self, entity: u32) -> &EntityRecord;

    /// An entity's position and hull now.
    fn placed(&self, entity: u32) -> (Float3, &Obb);

    /// An entity's bits of [`PRESSURE`](crate::records::PRESSURE) now.
    fn pressure(&self, entity: u32) -> u32;

    /// Visits, in any order, at least every obstacle that blocks and can be touched by the limit,
    /// which is time 1 at first. Each visit returns the limit from then on. A negative one
    /// may end the search.
    fn search(&self, search: &Search, visit: impl FnMut(Obstacle) -> f32);

    /// [`Self::search`] from `limit` on, for what is within the range. Each visit also gets the
    /// candidate's separation from the hull, and its solid again if that is stored.
    #[inline]
    fn search_range<'a>(
        &'a self,
        (search, range): (&Search, &Range),
        mut limit: f32,
        mut visit: impl FnMut(&Candidate, &Separation, Option<Solid<'a>>) -> f32,
    ) where
        Self: Sized,
    {
        self.search(search, |obstacle| {
            let mut spare: Option<Triangle> = None;
            let candidate = candidate_of(obstacle, solid_of(self, obstacle, &mut spare));
            if let Some(apart) = range.measure(&candidate) {
                limit = visit(&candidate, &apart, stored_solid(self, obstacle));
            }
            limit
        });
    }

    /// [`Self::search`] for the parts of one entity, whether it blocks or not.
    fn search_entity(&self, entity: u32, search: &Search, visit: impl FnMut(Obstacle) -> f32);

    /// Visits at least every entity within `bounds` that the mover would push.
    fn pushed_within(&self, bounds: &Aabb, visit: impl FnMut(u32));
}

/// An obstacle's geometry.
#[derive(Clone, Copy)]
pub enum Solid<'a> {
    Triangle(&'a Triangle),
    Box(Float3, &'a Obb),
}

/// The geometry of a triangle of the level or of a box. Those of entities and of height fields are
/// stored nowhere.
#[inline]
pub fn stored_solid(world: &impl Surroundings, obstacle: Obstacle) -> Option<Solid<'_>> {
    if obstacle.entity == NONE {
        let &LevelField { first_triangle, triangle_count, .. } = world.field();
        let mut slot = obstacle.triangle;
        if slot >= first_triangle {
            slot = slot.checked_sub(triangle_count).filter(|&slot| slot >= first_triangle)?;
        }
        return Some(Solid::Triangle(&world.pool()[slot as usize]));
    }
    let (position, obb) = world.placed(obstacle.entity);
    (obstacle.triangle == NONE).then_some(Solid::Box(position, obb))
}

/// The geometry of any obstacle. `spare` holds it if it is stored nowhere.
#[inline]
pub fn solid_of<'a>(
    world: &'a impl Surroundings,
    obstacle: Obstacle,
    spare: &'a mut Option<Triangle>,
) -> Solid<'a> {
    match stored_solid(world, obstacle) {
        Some(stored) => stored,
        None => Solid::Triangle(spare.insert(entity_triangle(world, obstacle))),
    }
}

#[inline(never)]
pub fn entity_triangle(world: &impl Surroundings, obstacle: Obstacle) -> Triangle {
    if obstacle.entity == NONE {
        let index = obstacle.triangle - world.field().first_triangle;
        return mesh_triangle(world.pool(), &placed_field(world.field()), index);
    }
    if obstacle.triangle & BOX_FACE != 0 {
        let (position, obb) = world.placed(obstacle.entity);
        return obb_triangle(obb, position, obstacle.triangle & !BOX_FACE);
    }
    mesh_triangle(world.pool(), &placed_mesh(world, obstacle.entity), obstacle.triangle)
}

#[inline]
pub fn placed_mesh(world: &impl Surroundings, entity: u32) -> PlacedMesh<'_> {
    let &EntityRecord { mesh, scale, .. } = world.record(entity);
    let (position, obb) = world.placed(entity);
    PlacedMesh { mesh, scale, position, obb }
}

/// An obstacle, with all that a sweep needs of it. The shader, short of registers, keeps only the
/// obstacle and works out the rest again.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub obstacle: Obstacle,
    pub solid: Solid<'a>,
    pub bounds: Aabb,
    pub ulp: f32,
}

#[inline(always)]
pub fn candidate_of(obstacle: Obstacle, solid: Solid) -> Candidate {
    Candidate { obstacle, solid, bounds: solid_bounds(solid), ulp: solid_ulp(solid) }
}

#[inline]
pub fn solid_ulp(solid: Solid) -> f32 {
    match solid {
        Solid::Triangle(triangle) => triangle.ulp,
        Solid::Box(position, obb) => obb_ulp(obb, position),
    }
}

#[inline]
pub fn solid_bounds(solid: Solid) -> Aabb {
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
#[inline(always)]
pub fn separation_from(
    hull: &Ellipsoid,
    solid: Solid,
    origin: Float3,
    shift: Float3,
    ulp: f32,
) -> Separation {
    match solid {
        Solid::Triangle(triangle) => ellipsoid_triangle(hull, triangle, origin, shift, ulp),
        Solid::Box(position, obb) => {
            box_box(hull.obb, obb, centres_apart(position, obb, origin, shift), ulp)
        }
    }
}
