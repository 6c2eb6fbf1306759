//! Gathers a move's candidates once, and finds the deepest overlaps at its start.
//! Twin: `shaders/motion/overlap.wgsl`.

use arrayvec::ArrayVec;

use super::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Search, Solid, Surroundings, centres_apart, comes_first,
    entity_triangle, search_around, separation_from, solid_bounds, solid_ulp, stored_solid,
};
use super::penetration::{AllowedPenetration, CORE};
use super::sweep::stays_clear;
use crate::math::{
    Float3, dot3, flush3, largest, length3, max, max_norm, min, power_of_two, ulp_of,
};
use crate::records::{NONE, Obb, Triangle};
use crate::shapes::aabb::{Aabb, PADDING, bounds_around, bounds_meet};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_ulp;
use crate::shapes::separation::{Separation, TOUCHING};

/// The shader's list is shorter. Results do not depend on the length.
const SHORTLIST_LENGTH: usize = u64::BITS as usize;

/// A move longer than this many hull sizes searches along each leg, not all around.
const SHORT_MOVE: f32 = 2.0;

/// The deepest overlap of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Deepest {
    /// What overlaps are compared by: a share of the ellipsoid, or about a box's depth. Zero for none.
    pub measure: f32,
    pub depth: f32,
    pub normal: Float3,
    pub thickness: f32,
    pub ulp: f32,
    pub obstacle: Obstacle,
}

const NO_OVERLAP: Deepest = Deepest {
    measure: 0.0,
    depth: 0.0,
    normal: Float3::ZERO,
    thickness: 0.0,
    ulp: 0.0,
    obstacle: NO_OBSTACLE,
};

/// The two kinds are judged apart, so that a neighbour's overlap never opens the floor.
#[derive(Clone, Copy, Debug)]
pub struct Overlaps {
    pub polygon: Deepest,
    pub boxes: Deepest,
    /// The highest pressure among the boxes that touch the hull, and the box that has it.
    pub pressure: u32,
    pub presser: Deepest,
}

pub const NO_OVERLAPS: Overlaps =
    Overlaps { polygon: NO_OVERLAP, boxes: NO_OVERLAP, pressure: 0, presser: NO_OVERLAP };

/// The candidates: obstacles that a move can reach, gathered once for all its legs.
#[derive(Default)]
pub struct Shortlist<'a> {
    entries: ArrayVec<Entry<'a>, SHORTLIST_LENGTH>,
    /// Triangles for the entries that have no solid, in order.
    unstored: ArrayVec<Triangle, SHORTLIST_LENGTH>,
    pub position: Float3,
    /// No ULP of the hull within the space that was searched is larger.
    ulp: f32,
    /// The capsule in which the origin meets only these candidates: its middle, relative to
    /// `position`, half of its axis, and its radius.
    middle: Float3,
    half_axis: Float3,
    radius: f32,
    /// The list has all candidates. If not, each leg searches for itself.
    pub complete: bool,
}

struct Entry<'a> {
    obstacle: Obstacle,
    solid: Option<Solid<'a>>,
    /// The place of the entry's triangle, if it has no solid.
    unstored: u8,
    bounds: Aabb,
    /// A sweep from the shortlist's position would then start from `apart`.
    meets_bounds: bool,
    ulp: f32,
    apart: Separation,
}

impl Shortlist<'_> {
    /// Whether the list has all that the hull can touch on its way from `origin` along `delta`.
    #[inline]
    pub fn covers(&self, origin: Float3, delta: Float3) -> bool {
        let holds = |offset: Float3| {
            let beyond = flush3(((offset - self.middle).abs() - self.half_axis).max(Float3::ZERO));
            dot3(beyond, beyond) <= self.radius * self.radius
        };
        self.complete & holds(origin - self.position) & holds((origin - self.position) + delta)
    }

    /// Visits each candidate that the hull may touch on its way from `origin` along `delta`, with
    /// its separation from the hull at `position`. The shader keeps only their planes.
    #[inline]
    pub fn along(
        &self,
        hull: &Ellipsoid,
        origin: Float3,
        delta: Float3,
        has_not_moved: bool,
        mut visit: impl FnMut(&Candidate, &Separation),
    ) {
        let shift = origin - self.position;
        let margin = PADDING * (4.0 + 2.0 * hull.aspect);
        // Choosing all first leaves one unpredictable branch, not one for each.
        let mut chosen: u64 = 0;
        for &Entry { ulp, meets_bounds, apart: Separation { normal, gap, .. }, .. } in
            self.entries.iter().rev()
        {
            let closest = gap + dot3(normal, shift) + min(dot3(normal, delta), 0.0);
            let is_left_behind =
                has_not_moved & meets_bounds & stays_clear(normal, gap, delta, 0.0);
            chosen =
                chosen << 1 | u64::from((closest <= margin * max(ulp, self.ulp)) & !is_left_behind);
        }
        while chosen != 0 {
            let &Entry { obstacle, solid, unstored, bounds, ulp, ref apart, .. } =
                &self.entries[chosen.trailing_zeros() as usize];
            let solid =
                solid.unwrap_or_else(|| Solid::Triangle(&self.unstored[usize::from(unstored)]));
            visit(&Candidate { obstacle, solid, bounds, ulp }, apart);
            chosen &= chosen - 1;
        }
    }
}

/// Every leg is a projection of the wish, so a glide stays in the ball that has the wish as its
/// diameter. This is that ball's radius, with room for rounding.
#[inline]
pub fn glide_radius(obb: &Obb, position: Float3, wish: Float3) -> f32 {
    let length = length3(wish);
    let ulp = ulp_of(max_norm(position) + length + 2.0 * obb.span);
    (0.5 + power_of_two(-8)) * length + 4.0 * PADDING * ulp
}

/// Finds the deepest overlaps at `position`, and shortlists what the hull can reach with a glide
/// by `wish`, shifted by anything from `rise` to `drop`. Those two lie along one axis.
#[inline]
pub fn gather_candidates<'a>(
    world: &'a impl Surroundings,
    hull: &Ellipsoid,
    position: Float3,
    wish: Float3,
    [rise, drop]: [Float3; 2],
    shortlist: &mut Shortlist<'a>,
) -> Overlaps {
    shortlist.entries.clear();
    shortlist.unstored.clear();
    shortlist.position = position;
    shortlist.complete = max(max_norm(wish), max_norm(drop)) <= SHORT_MOVE * largest(hull.extent);
    let half: f32 = if shortlist.complete { 0.5 } else { 0.0 };
    let (middle, half_drop) = ((wish + (rise + drop)) * half, (drop - rise) * half);
    let radius = glide_radius(hull.obb, position, wish * (2.0 * half));
    let spread = half_drop.abs() + Float3::splat(radius);
    let search = Search {
        radius: hull.radius * hull.aspect + radius + length3(half_drop),
        ..search_around(hull, position + (hull.obb.offset + middle), spread)
    };

    let own_ulp = obb_ulp(hull.obb, position);
    shortlist.ulp = ulp_of(max_norm(position) + 2.0 * (max_norm(spread) + hull.obb.span));
    (shortlist.middle, shortlist.half_axis) = (middle, half_drop.abs());
    shortlist.radius = radius - 2.0 * PADDING * own_ulp;
    let mut overlaps = NO_OVERLAPS;
    world.search(&search, |obstacle| {
        let stored = stored_solid(world, obstacle);
        let mut spare: Option<Triangle> = None;
        let solid = match stored {
            Some(solid) => solid,
            None => Solid::Triangle(spare.insert(entity_triangle(world, obstacle))),
        };
        let their_ulp = solid_ulp(solid);
        let ulp = max(own_ulp, their_ulp);
        let apart = separation_from(hull, solid, position, hull.obb.offset, ulp);
        // Far less than touching, so that a push undoes rounding before it adds up.
        if apart.gap < -0.5 * ulp {
            if let Solid::Box(at, obb) = solid {
                let between = centres_apart(at, obb, position, hull.obb.offset);
                let normal = way_out(apart.normal, between, wish, ulp);
                // In a floor of boxes, one whose side is by chance as deep as the floor must not win.
                let measure = min(max(apart.lead, 0.0), TOUCHING * ulp) - apart.gap;
                keep_deepest(
                    &mut overlaps.boxes,
                    measure,
                    obstacle,
                    &Separation { normal, ..apart },
                    ulp,
                );
            } else {
                let share = -apart.gap / apart.thickness;
                keep_deepest(&mut overlaps.polygon, share, obstacle, &apart, ulp);
            }
        }
        if obstacle.triangle == NONE && apart.gap <= CORE * ulp {
            keep_presser(&mut overlaps, world.pressure(obstacle.entity), obstacle, &apart, ulp);
        }
        let closest = apart.gap + dot3(apart.normal, middle) - dot3(apart.normal, half_drop).abs();
        if closest <= radius + 2.0 * PADDING * ulp * hull.aspect {
            let bounds = solid_bounds(solid);
            let meets_bounds = bounds_meet(&own_bounds(hull, solid, position, own_ulp), &bounds);
            let unstored = shortlist.unstored.len() as u8;
            let entry = Entry {
                obstacle,
                solid: stored,
                unstored,
                bounds,
                meets_bounds,
                ulp: their_ulp,
                apart,
            };
            shortlist.complete &= shortlist.entries.try_push(entry).is_ok();
            if shortlist.complete
                && let Some(triangle) = &spare
            {
                shortlist.unstored.push(*triangle);
            }
        }
        0.0
    });
    overlaps
}

/// Where the path of a leg from `position` starts, among things like `solid`.
#[inline]
fn own_bounds(hull: &Ellipsoid, solid: Solid, position: Float3, ulp: f32) -> Aabb {
    let extent = if matches!(solid, Solid::Box(..)) { hull.obb.extent } else { hull.extent };
    bounds_around(position + hull.obb.offset, extent, PADDING * ulp)
}

/// From the very middle of a box both ways out are as short, so the mover takes the one it wants.
fn way_out(normal: Float3, between: Float3, wish: Float3, ulp: f32) -> Float3 {
    let is_centred = dot3(between, normal).abs() <= 0.25 * ulp;
    if is_centred && dot3(wish, normal) < 0.0 { -normal } else { normal }
}

fn keep_deepest(
    deepest: &mut Deepest,
    measure: f32,
    obstacle: Obstacle,
    apart: &Separation,
    ulp: f32,
) {
    if measure > deepest.measure
        || (measure == deepest.measure && comes_first(obstacle, deepest.obstacle))
    {
        let Separation { normal, gap, thickness, .. } = *apart;
        *deepest = Deepest { measure, depth: -gap, normal, thickness, ulp, obstacle };
    }
}

#[inline]
fn keep_presser(
    overlaps: &mut Overlaps,
    pressure: u32,
    obstacle: Obstacle,
    apart: &Separation,
    ulp: f32,
) {
    let is_first =
        pressure == overlaps.pressure && comes_first(obstacle, overlaps.presser.obstacle);
    if pressure > overlaps.pressure || (pressure != 0 && is_first) {
        overlaps.pressure = pressure;
        overlaps.presser = Deepest { normal: apart.normal, ulp, obstacle, ..NO_OVERLAP };
    }
}

/// Touching earns no allowance, or a mover could sink by a tolerance at every move.
#[inline]
pub fn allowed_penetration(overlaps: &Overlaps) -> AllowedPenetration {
    let Overlaps { polygon, boxes, .. } = overlaps;
    let mut allowance = AllowedPenetration::default();
    if polygon.depth > TOUCHING * polygon.ulp {
        allowance.sunk_share = polygon.measure;
        allowance.polygon_normal = polygon.normal;
        allowance.polygon_height = polygon.thickness - polygon.depth;
    }
    if boxes.depth > TOUCHING * boxes.ulp {
        allowance.box_depth = boxes.depth;
        allowance.box_normal = boxes.normal;
    }
    allowance
}

#[inline]
pub fn is_pinned(overlaps: &Overlaps) -> bool {
    let deepest = &overlaps.polygon;
    deepest.thickness - deepest.depth < CORE * deepest.ulp
}
