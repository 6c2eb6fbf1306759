//! Gathers a move's candidates once, and finds the deepest overlaps at its start.
//! Twin: `shaders/motion/overlap.wgsl`.

use arrayvec::ArrayVec;

use super::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Range, Search, Solid, Surroundings, centres_apart,
    comes_first, search_around,
};
use super::penetration::{AllowedPenetration, CORE};
use super::sweep::{own_bounds, stays_clear};
use crate::math::{Float3, HUGE, dot3, largest, length3, max, max_norm, min, power_of_two, ulp_of};
use crate::records::{NONE, Obb, Triangle};
use crate::shapes::aabb::{Aabb, PADDING, bounds_meet};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_ulp;
use crate::shapes::separation::{Separation, TOUCHING};
use crate::shapes::volume::Volume;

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
    /// The entry of the nearest polygon. It is tested first, since its time rules out most others.
    nearest: u32,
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
    /// Whether the list has all that the hull can touch at this offset from `position`. If so at both
    /// ends of a line, then all along it.
    #[inline]
    pub fn covers(&self, offset: Float3) -> bool {
        let beyond = ((offset - self.middle).abs() - self.half_axis).max(Float3::ZERO);
        self.complete & (dot3(beyond, beyond) <= self.radius * self.radius)
    }

    /// Visits each candidate that the hull may touch on its way from `origin` along `delta`, with
    /// its separation from the hull at `position`, and whether their bounds meet there. Each visit
    /// returns the limit from then on.
    #[inline(always)]
    pub fn along(
        &self,
        hull: &Ellipsoid,
        origin: Float3,
        delta: Float3,
        has_not_moved: bool,
        mut visit: impl FnMut(&Candidate, &Separation, bool) -> f32,
    ) {
        let shift = origin - self.position;
        let margin = PADDING * (4.0 + 2.0 * hull.aspect);
        let is_reached = |&Entry { ulp, apart: Separation { normal, gap, .. }, .. }: &Entry,
                          limit: f32| {
            gap + dot3(normal, shift) + min(dot3(normal, delta), 0.0) * limit
                <= margin * max(ulp, self.ulp)
        };
        // Choosing all first leaves one unpredictable branch, not one for each.
        let mut chosen: u64 = 0;
        for entry in self.entries.iter().rev() {
            let Separation { normal, gap, .. } = entry.apart;
            let is_left_behind = has_not_moved
                & entry.meets_bounds
                & stays_clear(gap, -dot3(normal, delta), 0.0, 0.0);
            chosen = chosen << 1 | u64::from(is_reached(entry, 1.0) & !is_left_behind);
        }
        let (mut chosen, mut limit): (u64, f32) = (chosen.rotate_right(self.nearest), 1.0);
        while chosen != 0 {
            let entry =
                &self.entries[((chosen.trailing_zeros() + self.nearest) % u64::BITS) as usize];
            chosen &= chosen - 1;
            if is_reached(entry, limit) {
                let &Entry { obstacle, solid, unstored, bounds, ulp, .. } = entry;
                let solid =
                    solid.unwrap_or_else(|| Solid::Triangle(&self.unstored[usize::from(unstored)]));
                limit = visit(
                    &Candidate { obstacle, solid, bounds, ulp },
                    &entry.apart,
                    entry.meets_bounds,
                );
            }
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
    shortlist.position = position;
    shortlist.complete = max(max_norm(wish), max_norm(drop)) <= SHORT_MOVE * largest(hull.extent);
    loop {
        // Once the list overflows, a narrower search finds the overlaps sooner.
        let lists = shortlist.complete;
        let overlaps = gather_once(world, hull, wish, [rise, drop], shortlist);
        if shortlist.complete == lists {
            return overlaps;
        }
    }
}

/// Ends early if the shortlist, which was to be complete, overflows.
#[inline(always)]
fn gather_once<'a>(
    world: &'a impl Surroundings,
    hull: &Ellipsoid,
    wish: Float3,
    [rise, drop]: [Float3; 2],
    shortlist: &mut Shortlist<'a>,
) -> Overlaps {
    shortlist.entries.clear();
    shortlist.unstored.clear();
    shortlist.nearest = 0;
    let (position, lists) = (shortlist.position, shortlist.complete);
    let half: f32 = if lists { 0.5 } else { 0.0 };
    let (middle, half_drop) = ((wish + (rise + drop)) * half, (drop - rise) * half);
    let radius = glide_radius(hull.obb, position, wish * (2.0 * half));
    let spread = half_drop.abs() + Float3::splat(radius);
    let search = Search {
        volume: Volume::around(hull, half_drop.abs(), radius),
        ..search_around(hull, position + (hull.obb.offset + middle), spread)
    };

    let own_ulp = obb_ulp(hull.obb, position);
    shortlist.ulp = ulp_of(max_norm(position) + 2.0 * (max_norm(spread) + hull.obb.span));
    (shortlist.middle, shortlist.half_axis) = (middle, half_drop.abs());
    shortlist.radius = radius - 2.0 * PADDING * own_ulp;
    let mut overlaps = NO_OVERLAPS;
    let range = Range { hull, position, ulp: own_ulp, middle, half_axis: half_drop, radius };
    let mut least_gap = HUGE;
    world.search_range(
        (&search, &range),
        0.0,
        #[inline(always)]
        |candidate, &apart, stored| {
            let &Candidate { obstacle, solid, bounds, ulp: their_ulp } = candidate;
            let ulp = max(own_ulp, their_ulp);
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
            shortlist.complete &= !shortlist.entries.is_full();
            if !shortlist.complete {
                return if lists { -1.0 } else { 0.0 };
            }
            let unstored = shortlist.unstored.len() as u8;
            if let Solid::Triangle(triangle) = solid {
                if apart.gap < least_gap {
                    (shortlist.nearest, least_gap) = (shortlist.entries.len() as u32, apart.gap);
                }
                if stored.is_none() {
                    shortlist.unstored.push(*triangle);
                }
            }
            shortlist.entries.push(Entry {
                obstacle,
                solid: stored,
                unstored,
                bounds,
                meets_bounds: bounds_meet(&own_bounds(hull, solid, position, own_ulp), &bounds),
                ulp: their_ulp,
                apart,
            });
            0.0
        },
    );
    overlaps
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
