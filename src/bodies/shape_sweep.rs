//! Shape casts: the time of impact of a body's shape that moves along a line.
//! Twin: `shaders/bodies/shape_sweep.wgsl`.
//!
//! The shape goes by conservative advancement, as a hull does. It has hit only once it would sink
//! in, so that it slides over the seams of a floor that it rests on.

use arrayvec::ArrayVec;

use super::clip::{Gauge, add_witness, clip, frame_along, mirrored, patch_of};
use super::contacts::shape_search;
use super::core::{Core, body_core, core_from, find_core, from_axes};
use super::internal_edges::DEEPER;
use super::manifolds::gauge_of;
use super::nearness::{Nearness, OBSTACLE_FACE, nearness_of};
use super::outline::{NO_OUTLINE, Spot, first_corner};
use crate::math::{Float3, HUGE, dot3, float3, flush3, length3, max, min, smallest};
use crate::motion::obstacle::{Obstacle, Surroundings, comes_first};
use crate::motion::sweep::{
    Impact, MAX_ADVANCES, NO_IMPACT, contact_with, is_earlier, stays_clear, tangent_drift,
};
use crate::motion::trace::{trace_hit, trace_miss};
use crate::records::{TraceOutcome, TraceRecord};
use crate::shapes::aabb::{Path, entry_time, inverse_direction};
use crate::shapes::body::{girth_bounds, girth_of, girth_ulp};
use crate::shapes::separation::{FACE_MARGIN, TOUCHING};

/// At this many ULPs in the side of a block, the floor that a shape touches is the nearer way out.
const SUNK: f32 = TOUCHING + 2.0 * FACE_MARGIN;

/// The CPU lets this many candidates wait, and takes the nearest first. Its time spares most others.
const WAITING: usize = 32;

/// An impact has its time from the touch, and is decided only if the shape then sinks in.
#[derive(Clone, Copy)]
pub struct Strike {
    pub impact: Impact,
    /// How the cores stand at the touch, which was measured at this time.
    pub nearness: Nearness,
    measured: f32,
}

const NO_STRIKE: Strike = Strike {
    impact: NO_IMPACT,
    nearness: Nearness { normal: Float3::ZERO, gap: 0.0, witness: Float3::ZERO, source: 0 },
    measured: 0.0,
};

pub fn trace_shape(world: &impl Surroundings, request: &TraceRecord) -> TraceOutcome {
    let (start, delta) = (request.start, flush3(request.end - request.start));
    let own = world.record(request.me);
    let hull = body_core(world.pool(), own, Float3::ZERO);
    let girth = girth_of(world.pool(), own);
    let path = Path { start: girth_bounds(&girth, start, 0.0), inv_dir: inverse_direction(delta) };

    let (mut first, mut landing) = (NO_STRIKE, NO_STRIKE);
    let mut sweep_all = |waiting: &mut ArrayVec<(f32, Obstacle), WAITING>| {
        waiting.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (entry, obstacle) in waiting.drain(..) {
            let limit = min(first.impact.decided, 1.0);
            if entry > limit {
                break;
            }
            let found = find_core(world, world.pool(), obstacle);
            let ulp = max(girth_ulp(&girth, start), found.ulp);
            let mut strike =
                sweep_core(&hull, &core_from(&found.core, start), delta, ulp, [entry, limit]);
            strike.impact.obstacle = obstacle;
            if strike.impact.decided <= limit && is_earlier(&strike.impact, &first.impact) {
                first = strike;
            }
            if strike.nearness.source == OBSTACLE_FACE
                && touches_first(&strike.impact, &landing.impact)
            {
                landing = strike;
            }
        }
        min(first.impact.decided, 1.0)
    };
    let (mut waiting, mut limit) = (ArrayVec::new(), 1.0);
    world.search(&shape_search(path, delta), |obstacle| {
        waiting
            .push((entry_time(&path, &find_core(world, world.pool(), obstacle).bounds), obstacle));
        if waiting.is_full() {
            limit = sweep_all(&mut waiting);
        }
        limit
    });
    sweep_all(&mut waiting);
    if first.impact.time == HUGE {
        return trace_miss();
    }

    let Strike { impact, nearness, measured } =
        if is_cause(&landing, &first, delta) { landing } else { first };
    let shift = delta * measured;
    let obstacle =
        core_from(&core_from(&find_core(world, world.pool(), impact.obstacle).core, start), shift);
    let gauge = gauge_of(smallest(girth.half), max(nearness.gap, 0.0), impact.ulp);
    let point = start + (shift + deepest_point(&hull, &obstacle, &nearness, &gauge));
    let overlaps = impact.decided == 0.0 && impact.gap < -TOUCHING * impact.ulp;
    let depth: f32 = if overlaps { -impact.gap } else { 0.0 };
    trace_hit(
        contact_with(impact.obstacle, point, nearness.normal),
        length3(delta) * impact.time,
        depth,
    )
}

#[inline]
fn touches_first(a: &Impact, b: &Impact) -> bool {
    if a.time == b.time { comes_first(a.obstacle, b.obstacle) } else { a.time < b.time }
}

/// A tip that lands just short of a seam sinks only into the edge beyond it. What it hit is the face.
#[inline]
fn is_cause(landing: &Strike, first: &Strike, delta: Float3) -> bool {
    let lead = first.impact.time - landing.impact.time;
    lead > 0.0 && -dot3(landing.nearness.normal, delta) * lead <= DEEPER * SUNK * first.impact.ulp
}

pub fn sweep_core(
    hull: &Core,
    obstacle: &Core,
    delta: Float3,
    ulp: f32,
    [entry, limit]: [f32; 2],
) -> Strike {
    let mut strike = NO_STRIKE;
    let (mut time, mut touched) = (entry, false);
    for _ in 0..MAX_ADVANCES {
        let nearness = nearness_of(hull, &core_from(obstacle, delta * time), ulp, ulp);
        let Nearness { normal, gap, .. } = nearness;
        if !touched {
            strike =
                Strike { impact: Impact { time, gap, ulp, ..NO_IMPACT }, nearness, measured: time };
        }
        strike.impact.decided = time;
        if time == 0.0 && gap < -TOUCHING * ulp {
            break;
        }
        let closing = -dot3(normal, delta);
        let to_sink = gap + SUNK * ulp;
        if stays_clear(to_sink, closing, tangent_drift(delta), time) {
            return undecided(&strike, touched);
        }
        if !touched && gap <= ulp {
            touched = true;
            if time > 0.0 {
                strike.impact.time = time + max(gap, 0.0) / closing;
            }
        }
        if to_sink <= 0.5 * ulp {
            break;
        }
        // On a long sweep a small advance can be lost to rounding.
        let advance = if touched { to_sink } else { gap };
        time = max(time + advance / closing, time * (1.0 + f32::EPSILON));
        if time > limit {
            return undecided(&strike, touched);
        }
    }
    strike
}

#[inline]
fn undecided(strike: &Strike, touched: bool) -> Strike {
    if touched {
        Strike { impact: Impact { decided: HUGE, ..strike.impact }, ..*strike }
    } else {
        NO_STRIKE
    }
}

/// The point on the obstacle's surface that is deepest in the hull.
fn deepest_point(hull: &Core, obstacle: &Core, nearness: &Nearness, gauge: &Gauge) -> Float3 {
    let frame = frame_along(nearness.normal);
    let mut outline = NO_OUTLINE;
    clip(&mut outline, &patch_of(hull, &mirrored(&frame)), &patch_of(obstacle, &frame), 0, gauge);
    add_witness(&mut outline, (hull, obstacle), nearness, &frame, gauge);
    let Spot { at, depth, .. } = first_corner(&outline, gauge.ulp);
    from_axes(&frame, float3(at.x, at.y, depth - at.z))
}
