//! A look around before moving: what overlaps, and what is near enough to matter.
//! Twin: `shaders/motion/overlap.wgsl`.

use arrayvec::ArrayVec;

use super::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Search, Solid, Surroundings, centres_apart, comes_first,
    entity_triangle, search_around, separation_from, solid_bounds, solid_step, stored_solid,
};
use super::slack::{CORE, Slack};
use super::sweep::stays_clear;
use crate::math::{
    Float3, dot3, float_step, largest, length3, magnitude, max, min, power_of_two, tidy3,
};
use crate::records::{NONE, Obb, Triangle};
use crate::shapes::bounds::{Bounds, PADDING, bounds_around, bounds_meet};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_step;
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
    pub step: f32,
    pub obstacle: Obstacle,
}

const NO_OVERLAP: Deepest = Deepest {
    measure: 0.0,
    depth: 0.0,
    normal: Float3::ZERO,
    thickness: 0.0,
    step: 0.0,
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

/// The obstacles that a move can reach, gathered once for all its legs.
#[derive(Default)]
pub struct Shortlist<'a> {
    entries: ArrayVec<Entry<'a>, SHORTLIST_LENGTH>,
    /// The triangles of the entries that have no solid, in order.
    unstored: ArrayVec<Triangle, SHORTLIST_LENGTH>,
    pub position: Float3,
    /// No float step of the hull within the surveyed space is larger.
    step: f32,
    /// The capsule in which the origin meets only these: its middle, relative to `position`, half of
    /// its axis, and its radius.
    middle: Float3,
    half_axis: Float3,
    radius: f32,
    /// If not, each leg searches for itself.
    pub complete: bool,
}

struct Entry<'a> {
    obstacle: Obstacle,
    solid: Option<Solid<'a>>,
    /// The place of its triangle, if it has no solid.
    unstored: u8,
    bounds: Bounds,
    /// A sweep from the shortlist's position would then start from `apart`.
    meets_bounds: bool,
    step: f32,
    apart: Separation,
}

impl Shortlist<'_> {
    /// Whether it has all that the hull can touch on its way from `origin` along `delta`.
    #[inline]
    pub fn covers(&self, origin: Float3, delta: Float3) -> bool {
        let holds = |offset: Float3| {
            let beyond = tidy3(((offset - self.middle).abs() - self.half_axis).max(Float3::ZERO));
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
        for &Entry { step, meets_bounds, apart: Separation { normal, gap, .. }, .. } in
            self.entries.iter().rev()
        {
            let closest = gap + dot3(normal, shift) + min(dot3(normal, delta), 0.0);
            let is_left_behind =
                has_not_moved & meets_bounds & stays_clear(normal, gap, delta, 0.0);
            chosen = chosen << 1
                | u64::from((closest <= margin * max(step, self.step)) & !is_left_behind);
        }
        while chosen != 0 {
            let &Entry { obstacle, solid, unstored, bounds, step, ref apart, .. } =
                &self.entries[chosen.trailing_zeros() as usize];
            let solid =
                solid.unwrap_or_else(|| Solid::Triangle(&self.unstored[usize::from(unstored)]));
            visit(&Candidate { obstacle, solid, bounds, step }, apart);
            chosen &= chosen - 1;
        }
    }
}

/// Every leg is a projection of the wish, so a glide stays in the ball that has the wish as its
/// diameter. This is that ball's radius, with room for rounding.
#[inline]
pub fn glide_radius(obb: &Obb, position: Float3, wish: Float3) -> f32 {
    let length = length3(wish);
    let step = float_step(magnitude(position) + length + 2.0 * obb.span);
    (0.5 + power_of_two(-8)) * length + 4.0 * PADDING * step
}

/// Finds the deepest overlaps at `position`, and shortlists what the hull can reach with a glide
/// by `wish`, shifted by anything from `rise` to `drop`. Those two lie along one axis.
#[inline]
pub fn survey<'a>(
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
    shortlist.complete = max(magnitude(wish), magnitude(drop)) <= SHORT_MOVE * largest(hull.extent);
    let half: f32 = if shortlist.complete { 0.5 } else { 0.0 };
    let (middle, half_drop) = ((wish + (rise + drop)) * half, (drop - rise) * half);
    let radius = glide_radius(hull.obb, position, wish * (2.0 * half));
    let spread = half_drop.abs() + Float3::splat(radius);
    let search = Search {
        radius: hull.radius * hull.aspect + radius + length3(half_drop),
        ..search_around(hull, position + (hull.obb.offset + middle), spread)
    };

    let own_step = obb_step(hull.obb, position);
    shortlist.step = float_step(magnitude(position) + 2.0 * (magnitude(spread) + hull.obb.span));
    (shortlist.middle, shortlist.half_axis) = (middle, half_drop.abs());
    shortlist.radius = radius - 2.0 * PADDING * own_step;
    let mut overlaps = NO_OVERLAPS;
    world.search(&search, |obstacle| {
        let stored = stored_solid(world, obstacle);
        let mut spare: Option<Triangle> = None;
        let solid = match stored {
            Some(solid) => solid,
            None => Solid::Triangle(spare.insert(entity_triangle(world, obstacle))),
        };
        let their_step = solid_step(solid);
        let step = max(own_step, their_step);
        let apart = separation_from(hull, solid, position, hull.obb.offset, step);
        // Far less than touching, so that a push undoes rounding before it adds up.
        if apart.gap < -0.5 * step {
            if let Solid::Box(at, obb) = solid {
                let between = centres_apart(at, obb, position, hull.obb.offset);
                let normal = way_out(apart.normal, between, wish, step);
                // In a floor of boxes, one whose side is by chance as deep as the floor must not win.
                let measure = min(max(apart.lead, 0.0), TOUCHING * step) - apart.gap;
                keep_deepest(
                    &mut overlaps.boxes,
                    measure,
                    obstacle,
                    &Separation { normal, ..apart },
                    step,
                );
            } else {
                let share = -apart.gap / apart.thickness;
                keep_deepest(&mut overlaps.polygon, share, obstacle, &apart, step);
            }
        }
        if obstacle.triangle == NONE && apart.gap <= CORE * step {
            keep_presser(&mut overlaps, world.pressure(obstacle.entity), obstacle, &apart, step);
        }
        let closest = apart.gap + dot3(apart.normal, middle) - dot3(apart.normal, half_drop).abs();
        if closest <= radius + 2.0 * PADDING * step * hull.aspect {
            let bounds = solid_bounds(solid);
            let meets_bounds = bounds_meet(&own_bounds(hull, solid, position, own_step), &bounds);
            let unstored = shortlist.unstored.len() as u8;
            let entry = Entry {
                obstacle,
                solid: stored,
                unstored,
                bounds,
                meets_bounds,
                step: their_step,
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
fn own_bounds(hull: &Ellipsoid, solid: Solid, position: Float3, step: f32) -> Bounds {
    let extent = if matches!(solid, Solid::Box(..)) { hull.obb.extent } else { hull.extent };
    bounds_around(position + hull.obb.offset, extent, PADDING * step)
}

/// From the very middle of a box both ways out are as short, so the mover takes the one it wants.
fn way_out(normal: Float3, between: Float3, wish: Float3, step: f32) -> Float3 {
    let is_centred = dot3(between, normal).abs() <= 0.25 * step;
    if is_centred && dot3(wish, normal) < 0.0 { -normal } else { normal }
}

fn keep_deepest(
    deepest: &mut Deepest,
    measure: f32,
    obstacle: Obstacle,
    apart: &Separation,
    step: f32,
) {
    if measure > deepest.measure
        || (measure == deepest.measure && comes_first(obstacle, deepest.obstacle))
    {
        let Separation { normal, gap, thickness, .. } = *apart;
        *deepest = Deepest { measure, depth: -gap, normal, thickness, step, obstacle };
    }
}

#[inline]
fn keep_presser(
    overlaps: &mut Overlaps,
    pressure: u32,
    obstacle: Obstacle,
    apart: &Separation,
    step: f32,
) {
    let is_first =
        pressure == overlaps.pressure && comes_first(obstacle, overlaps.presser.obstacle);
    if pressure > overlaps.pressure || (pressure != 0 && is_first) {
        overlaps.pressure = pressure;
        overlaps.presser = Deepest { normal: apart.normal, step, obstacle, ..NO_OVERLAP };
    }
}

/// Touching earns no slack, or a mover could sink by a tolerance at every move.
#[inline]
pub fn slack_of(overlaps: &Overlaps) -> Slack {
    let Overlaps { polygon, boxes, .. } = overlaps;
    let mut slack = Slack::default();
    if polygon.depth > TOUCHING * polygon.step {
        slack.sunk_share = polygon.measure;
        slack.polygon_normal = polygon.normal;
        slack.polygon_height = polygon.thickness - polygon.depth;
    }
    if boxes.depth > TOUCHING * boxes.step {
        slack.box_depth = boxes.depth;
        slack.box_normal = boxes.normal;
    }
    slack
}

#[inline]
pub fn is_pinned(overlaps: &Overlaps) -> bool {
    let deepest = &overlaps.polygon;
    deepest.thickness - deepest.depth < CORE * deepest.step
}
