//! The time of impact (TOI) of a hull that moves along a line, by conservative advancement.
//! Twin: `shaders/motion/sweep.wgsl`.
//!
//! The hull advances to the obstacle's separating plane again and again. That is Newton's method on
//! a convex function: it takes one step for a face and a few for an edge, and never overshoots. All
//! tolerances are counted in ULPs.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};

use super::obstacle::{
    BOX_FACE, Candidate, NO_OBSTACLE, Obstacle, Range, Search, Solid, Surroundings, candidate_of,
    centres_apart, comes_first, separation_from, solid_of,
};
use super::penetration::{AllowedPenetration, CORE, GRAZE, allowed_depth, is_open_face};
use crate::math::{Float3, HUGE, dot3, flush3, max, max_norm, min, power_of_two, ulp_of};
use crate::records::{ContactRecord, NONE, Obb, Triangle};
use crate::shapes::aabb::{
    Aabb, PADDING, Path, bounds_around, bounds_meet, entry_time, inverse_direction,
};
use crate::shapes::box_box::box_gap_along;
use crate::shapes::box_contact::box_contact;
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_ulp;
use crate::shapes::separation::{Separation, TOUCHING};
use crate::shapes::volume::Volume;
use crate::shapes::wide_boxes::{SeparatingAxes, are_askew};

/// A mover stops this far from a face, so that rounding its position leaves it outside.
pub const SKIN: f32 = 2.0;

/// A path at a smaller angle to a plane, in radians, runs along it.
pub const TANGENT: f32 = power_of_two(-21);

/// A mover that drifts into a face is caught this many ULPs short of a graze's depth. The gap is less
/// exact far along a leg, and the face's next seam would stop a hull that is that deep.
const DRIFT_MARGIN: f32 = 1.25;

/// A face approached at a greater angle, in radians, is hit without a look at what follows.
const HEAD_ON: f32 = power_of_two(-6);

/// A tip with a radius of under this many ULPs gets that look unless it rests on the face, since it
/// would catch on the rim of a block's side that it merely grazes.
const SHARP: f32 = 64.0;

/// A graze needs about one advance for each bit of a float. After these the hull stops short.
pub const MAX_ADVANCES: u32 = 64;

/// One straight stretch of a move, or a trace.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// Where the entity's origin starts.
    pub origin: Float3,
    pub delta: Float3,
    /// The ULP of the hull's own coordinates.
    pub ulp: f32,
    pub allowance: AllowedPenetration,
    /// A trace goes right up to a surface, and reports an overlap at its start as a hit.
    pub is_trace: bool,
}

#[inline]
pub fn traced_leg(obb: &Obb, origin: Float3, delta: Float3) -> Leg {
    Leg {
        origin,
        delta,
        ulp: obb_ulp(obb, origin),
        allowance: AllowedPenetration::default(),
        is_trace: true,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// The time of impact, as the share of the leg that is free; [`HUGE`] if all of it is.
    pub time: f32,
    /// When the obstacle counts as hit. For an edge that is once the hull has sunk in, so that at a
    /// seam the face beside it comes first.
    pub decided: f32,
    pub obstacle: Obstacle,
    pub normal: Float3,
    pub gap: f32,
    /// The point on a triangle, relative to the leg's origin.
    pub point: Float3,
    pub ulp: f32,
    /// What was touched first is a face, not an edge or a corner.
    pub on_face: bool,
}

pub const NO_IMPACT: Impact = Impact {
    time: HUGE,
    decided: HUGE,
    obstacle: NO_OBSTACLE,
    normal: Float3::ZERO,
    gap: 0.0,
    point: Float3::ZERO,
    ulp: 0.0,
    on_face: false,
};

#[inline(always)]
pub fn leg_search(hull: &Ellipsoid, leg: &Leg) -> Search {
    let centre = leg.origin + hull.obb.offset;
    let inv_dir = inverse_direction(leg.delta);
    let padding = PADDING * leg.ulp;
    Search {
        polygons: Path { start: bounds_around(centre, hull.extent, padding), inv_dir },
        boxes: Path { start: bounds_around(centre, hull.obb.extent, padding), inv_dir },
        delta: leg.delta,
        aspect: hull.aspect,
        volume: Volume::around(hull, Float3::ZERO, 0.0),
        wants_polygons: true,
    }
}

/// When the leg enters a candidate's bounds.
#[inline(always)]
pub fn entry_into(hull: &Ellipsoid, leg: &Leg, candidate: &Candidate) -> f32 {
    let start = own_bounds(hull, candidate.solid, leg.origin, leg.ulp);
    // This gives the same entry time without a division. A mover's candidates nearly always meet it.
    if bounds_meet(&start, &candidate.bounds) {
        return 0.0;
    }
    entry_time(&Path { start, inv_dir: inverse_direction(leg.delta) }, &candidate.bounds)
}

/// Where the path of a leg from `position` starts, among things like `solid`.
#[inline]
pub fn own_bounds(hull: &Ellipsoid, solid: Solid, position: Float3, ulp: f32) -> Aabb {
    let extent = if matches!(solid, Solid::Box(..)) { hull.obb.extent } else { hull.extent };
    bounds_around(position + hull.obb.offset, extent, PADDING * ulp)
}

/// Sweeps against one more obstacle, keeps the earlier impact, and returns the time left to beat.
#[inline(always)]
pub fn keep_earliest(
    hull: &Ellipsoid,
    leg: &Leg,
    search: &Search,
    candidate: &Candidate,
    earliest: &mut Impact,
) -> f32 {
    let start = own_bounds(hull, candidate.solid, leg.origin, leg.ulp);
    let entry = entry_time(&Path { start, inv_dir: search.boxes.inv_dir }, &candidate.bounds);
    keep_earliest_from(hull, leg, entry, candidate, None, earliest)
}

/// [`keep_earliest`] for a candidate whose bounds are entered at `entry`. `at_start` spares finding
/// the separation at the leg's start again.
#[inline(always)]
pub fn keep_earliest_from(
    hull: &Ellipsoid,
    leg: &Leg,
    entry: f32,
    candidate: &Candidate,
    at_start: Option<&Separation>,
    earliest: &mut Impact,
) -> f32 {
    let (Candidate { obstacle, solid, .. }, limit) = (*candidate, min(earliest.decided, 1.0));
    let ulp = max(leg.ulp, candidate.ulp);
    if entry <= limit && !passes_box(hull, leg, solid, ulp) {
        let impact = Impact { obstacle, ..sweep(hull, leg, solid, ulp, entry..=limit, at_start) };
        if impact.decided <= limit && is_earlier(&impact, earliest) {
            *earliest = impact;
        }
    }
    min(earliest.decided, 1.0)
}

/// A visitor for a search, which does [`keep_earliest`] for all that it finds.
#[inline]
pub fn sweep_each(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    leg: &Leg,
    search: &Search,
    earliest: &mut Impact,
) -> impl FnMut(Obstacle) -> f32 {
    move |obstacle: Obstacle| {
        let mut spare: Option<Triangle> = None;
        let candidate = candidate_of(obstacle, solid_of(world, obstacle, &mut spare));
        keep_earliest(hull, leg, search, &candidate, earliest)
    }
}

pub fn search_for_impact(world: &impl Surroundings, hull: &Ellipsoid, leg: &Leg) -> Impact {
    let search = leg_search(hull, leg);
    let mut earliest = NO_IMPACT;
    world.search(&search, sweep_each(world, hull, leg, &search, &mut earliest));
    earliest
}

/// [`search_for_impact`] for a mover, which may already know of one. In a fine mesh its hull is near
/// many triangles, most of which their planes at the start rule out.
#[inline(never)]
pub fn search_for_earlier(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    leg: &Leg,
    mut earliest: Impact,
) -> Impact {
    let (search, range) =
        (leg_search(hull, leg), Range::along(hull, leg.origin, leg.delta, leg.ulp));
    world.search_range((&search, &range), min(earliest.decided, 1.0), |candidate, apart, _| {
        let limit = min(earliest.decided, 1.0);
        let closest = apart.gap + min(dot3(apart.normal, leg.delta), 0.0) * limit;
        if closest > range.radius + range.margin() * max(leg.ulp, candidate.ulp) {
            return limit;
        }
        let entry = entry_into(hull, leg, candidate);
        keep_earliest_from(hull, leg, entry, candidate, Some(apart), &mut earliest)
    });
    earliest
}

#[inline]
pub fn is_earlier(a: &Impact, b: &Impact) -> bool {
    if a.decided != b.decided {
        return a.decided < b.decided;
    }
    if a.time != b.time {
        return a.time < b.time;
    }
    if a.time == 0.0 && a.gap != b.gap {
        a.gap < b.gap
    } else {
        comes_first(a.obstacle, b.obstacle)
    }
}

/// A plane square to an axis depends on that coordinate alone, so a mover can go nearer to it. On
/// a large floor it then stands low enough for a doorway of just its height.
#[inline]
fn skin_of(hull: &Ellipsoid, leg: &Leg, apart: &Separation, shift: Float3, ulp: f32) -> f32 {
    if leg.is_trace {
        return 0.0;
    }
    if max_norm(apart.normal) < 1.0 {
        return SKIN * ulp;
    }
    let along = dot3(apart.normal.abs(), leg.origin.abs() + shift.abs()) + apart.gap.abs();
    SKIN * min(ulp_of(max(along, 2.0 * hull.obb.span)), ulp)
}

/// Whether a box is ignored, or only continues the surface that the hull is sunk into and moves
/// along.
#[inline]
fn passes_box(hull: &Ellipsoid, leg: &Leg, solid: Solid, ulp: f32) -> bool {
    let Solid::Box(position, obb) = solid else { return false };
    let normal = leg.allowance.box_normal;
    if leg.allowance.box_depth == 0.0 || -dot3(normal, leg.delta) > drift_of(leg, ulp) {
        return leg.allowance.ignores_boxes;
    }
    let apart = centres_apart(position, obb, leg.origin, hull.obb.offset);
    let recess = box_gap_along(hull.obb, obb, apart, normal) + leg.allowance.box_depth;
    leg.allowance.ignores_boxes || (-GRAZE * ulp <= recess && recess <= CORE * ulp)
}

/// How much a path may close on a plane, and still run along it.
#[inline]
pub fn tangent_drift(delta: Float3) -> f32 {
    TANGENT * max_norm(delta)
}

/// How much a leg may close on a plane without being swept against it. From one side of the origin to
/// the other the [`tangent_drift`] is up to 16 ULPs, which would leave a mover in the plane.
#[inline]
pub fn drift_of(leg: &Leg, ulp: f32) -> f32 {
    min(tangent_drift(leg.delta), if leg.is_trace { HUGE } else { ulp })
}

/// Whether a path that closes on a plane by `closing` stays on its side from `time` on, or only
/// drifts.
#[inline]
pub fn stays_clear(gap: f32, closing: f32, drift: f32, time: f32) -> bool {
    (closing <= drift) | (gap >= closing * (1.0 - time))
}

/// Advances through `times` until the hull touches, then on to see whether it would sink in.
#[inline(always)]
pub fn sweep(
    hull: &Ellipsoid,
    leg: &Leg,
    solid: Solid,
    ulp: f32,
    times: RangeInclusive<f32>,
    at_start: Option<&Separation>,
) -> Impact {
    if let Solid::Box(position, obb) = solid
        && are_askew(hull.obb, obb)
    {
        return sweep_askew(hull, leg, (position, obb), ulp, times);
    }
    advance(
        hull,
        leg,
        solid,
        ulp,
        times,
        #[inline(always)]
        |time, shift| match at_start {
            Some(&known) if time == 0.0 => known,
            _ => separation_from(hull, solid, leg.origin, shift, ulp),
        },
    )
}

fn sweep_askew(
    hull: &Ellipsoid,
    leg: &Leg,
    (position, obb): (Float3, &Obb),
    ulp: f32,
    times: RangeInclusive<f32>,
) -> Impact {
    dispatch!(Level::new(), simd => {
        let axes = SeparatingAxes::of(simd, hull.obb, obb);
        advance(hull, leg, Solid::Box(position, obb), ulp, times, #[inline(always)] |_, shift| {
            axes.separation(simd, centres_apart(position, obb, leg.origin, shift), ulp)
        })
    })
}

/// `separation_at` gets a time, and the way from the leg's origin to the hull's centre then.
#[inline(always)]
fn advance(
    hull: &Ellipsoid,
    leg: &Leg,
    solid: Solid,
    ulp: f32,
    times: RangeInclusive<f32>,
    separation_at: impl Fn(f32, Float3) -> Separation,
) -> Impact {
    let (entry, limit) = times.into_inner();
    let (speed, drift) = (max_norm(leg.delta), drift_of(leg, ulp));
    let mut time = entry;
    let mut impact = NO_IMPACT;
    let mut touched = false;
    for _ in 0..MAX_ADVANCES {
        let shift = hull.obb.offset + leg.delta * time;
        let apart = separation_at(time, shift);
        let Separation { normal, gap, .. } = apart;
        if !touched {
            let point = shift + apart.nearest;
            impact = Impact { time, decided: time, normal, gap, point, ulp, ..NO_IMPACT };
            if leg.is_trace && time == 0.0 && gap < -TOUCHING * ulp {
                return impact;
            }
        }
        let closing = -dot3(normal, leg.delta);
        if stays_clear(gap, closing, drift, time) {
            return NO_IMPACT;
        }
        let is_drifting = apart.on_face && closing <= TANGENT * speed;
        // A smaller angle than `TANGENT` is mostly the normal's rounding, so it is not relied on.
        let closing = max(closing, TANGENT * speed);
        let still_to_close = closing * (1.0 - time);

        let mut excess = gap - skin_of(hull, leg, &apart, shift, ulp);
        if !touched && excess <= ulp {
            touched = true;
            impact.on_face = is_open_face(&leg.allowance, &apart, ulp);
            // What touches at the start stays where it is, or it would never come to rest.
            if time > 0.0 {
                impact.time = time + max(excess, 0.0) / closing;
                impact.decided = impact.time;
            }
            let is_blunt = hull.radius >= SHARP * ulp * hull.aspect;
            if impact.on_face && closing > HEAD_ON * speed && (is_blunt || time == 0.0) {
                return impact;
            }
        }
        if touched {
            let margin: f32 = if is_drifting { DRIFT_MARGIN * ulp } else { 0.0 };
            excess = gap + allowed_depth(&leg.allowance, &apart, ulp) - margin;
            if excess >= still_to_close {
                return NO_IMPACT;
            }
            if excess <= 0.25 * ulp {
                if !impact.on_face {
                    impact.decided = max(time, impact.time);
                    // The edge that was touched first may be no more than the rim of a flat side.
                    if apart.on_face || matches!(solid, Solid::Box(..)) {
                        impact.normal = normal;
                    }
                }
                return impact;
            }
        }

        // On a long leg a small advance can be lost to rounding.
        time = max(time + excess / closing, time * (1.0 + f32::EPSILON));
        if time > if impact.on_face { 1.0 } else { limit } {
            return NO_IMPACT;
        }
    }
    impact
}

/// The contact of an impact that happened.
#[inline(always)]
pub fn contact_at(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    leg: &Leg,
    impact: &Impact,
) -> ContactRecord {
    let mut point = leg.origin + impact.point;
    if impact.obstacle.triangle == NONE {
        let (position, obb) = world.placed(impact.obstacle.entity);
        let shift = hull.obb.offset + leg.delta * impact.time;
        let apart = centres_apart(position, obb, leg.origin, shift);
        let slop = PADDING * impact.ulp;
        point = position + (obb.offset + box_contact(hull.obb, obb, apart, impact.normal, slop));
    }
    contact_with(impact.obstacle, point, impact.normal)
}

#[inline]
pub fn contact_with(obstacle: Obstacle, point: Float3, normal: Float3) -> ContactRecord {
    ContactRecord {
        point: flush3(point),
        entity: obstacle.entity,
        normal: flush3(normal),
        triangle: if obstacle.triangle & BOX_FACE == 0 { obstacle.triangle } else { NONE },
    }
}
