//! Probes: one hit for the level and for each entity. Twin: `shaders/surveys/probe.wgsl`.
//!
//! Each is met alone by the rule of a single trace, so the two always agree. An overlap is a sweep
//! of no length.

use super::findings::{Findings, add_finding, clear_findings, farthest_finding, is_full};
use super::lookout::Lookout;
use super::nearest::find_nearest;
use super::reach::{Reach, begin_reach, keeps_looking, must_look_again};
use crate::bodies::shape_sweep::trace_shape;
use crate::math::{Float3, axes_from_angles, flush3, length3, max_norm, min, power_of_two};
use crate::motion::obstacle::Surroundings;
use crate::motion::trace::{trace_hull, trace_ray};
use crate::records::{
    AT_ENTITY, CONTACT_COUNT, Finding, NEAREST, NONE, OWN_HULL, Obb, ProbeRecord, ROUND,
    SWEEP_HULL, TO_ANGLES, TraceOutcome, TraceRecord, USE_SHAPE,
};
use crate::shapes::aabb::{Aabb, PADDING, line_path};
use crate::shapes::body::{girth_of, girth_ulp};
use crate::shapes::cylinder::made_round;
use crate::shapes::obb::{axes_of, hull_centre, obb_ulp, turned_hull, turned_obb};

/// Covers the rounding between a hit's time and its distance.
const LATER: f32 = 1.0 + power_of_two(-16);

pub fn run_probe(world: &impl Lookout, request: &ProbeRecord, findings: &mut Findings) {
    let &ProbeRecord { start, me, end, filtering, most, .. } = request;
    let mut trace = TraceRecord { start, me, end, filtering, ..TraceRecord::default() };
    if filtering.mode & AT_ENTITY != 0 {
        trace.start = world.everything().record(me).position;
        trace.end = trace.start;
    }
    let is_nearest = filtering.mode & NEAREST != 0;
    let delta = if is_nearest { Float3::ZERO } else { flush3(trace.end - trace.start) };
    let obb = probing_hull(world, request);
    let mut reach = if is_nearest {
        begin_reach(request.range, most)
    } else {
        begin_reach(swept_radius(world.everything(), &trace, &obb), NONE)
    };
    loop {
        clear_findings(findings, most);
        let path = line_path(trace.start, delta, reach.radius);
        world.owners_along(&path, latest_time(findings, delta), |owner| {
            let hit = meet_alone(&world.alone(&owner), &trace, &obb, findings, &mut reach);
            if hit.status & CONTACT_COUNT != 0 {
                let TraceOutcome { contact, distance, depth, .. } = hit;
                add_finding(findings, Finding { contact, distance, depth, ..Finding::default() });
            }
            if keeps_looking(&mut reach) { latest_time(findings, delta) } else { -1.0 }
        });
        if !must_look_again(&mut reach, is_full(findings)) {
            break;
        }
    }
}

fn meet_alone(
    world: &impl Surroundings,
    trace: &TraceRecord,
    obb: &Obb,
    findings: &Findings,
    reach: &mut Reach,
) -> TraceOutcome {
    let delta = flush3(trace.end - trace.start);
    match trace.filtering.mode & (NEAREST | SWEEP_HULL | USE_SHAPE) {
        NEAREST => {
            find_nearest(world, trace.start, min(reach.radius, farthest_finding(findings)), reach)
        }
        SWEEP_HULL => trace_hull(world, obb, trace.start, delta),
        USE_SHAPE => trace_shape(world, trace),
        _ => trace_ray(world, trace.start, delta, true),
    }
}

/// What the request lacks of a hull and its angles is that of `me`, and so is its roundness.
fn probing_hull(world: &impl Lookout, request: &ProbeRecord) -> Obb {
    let (mut obb, mut centre) = (Obb::default(), Float3::ZERO);
    let mut axes = axes_from_angles(request.angles, world.up());
    if request.me != NONE {
        (obb, centre) =
            (world.everything().record(request.me).obb, world.stance(request.me).centre);
        if request.filtering.mode & TO_ANGLES == 0 {
            axes = axes_of(&obb);
        }
    }
    if request.filtering.mode & OWN_HULL == 0 {
        return turned_obb(&obb, centre, &axes);
    }
    let own = Aabb { low: request.low, high: request.high };
    made_round(&turned_hull(&own, &axes), hull_centre(&own), obb.shape & ROUND)
}

/// How far from its line a trace searches, along any axis, and some more.
fn swept_radius(world: &impl Surroundings, trace: &TraceRecord, obb: &Obb) -> f32 {
    if trace.filtering.mode & USE_SHAPE != 0 {
        let girth = girth_of(world.pool(), world.record(trace.me));
        return girth.span + 2.0 * PADDING * girth_ulp(&girth, trace.start);
    }
    let span = max_norm(obb.offset.abs() + obb.extent) + 2.0 * PADDING * obb_ulp(obb, trace.start);
    if trace.filtering.mode & SWEEP_HULL != 0 { span } else { 0.0 }
}

/// What is entered after this time cannot be listed.
fn latest_time(findings: &Findings, delta: Float3) -> f32 {
    if max_norm(delta) == 0.0 {
        return 0.0;
    }
    let length = length3(delta);
    min(LATER * (min(farthest_finding(findings), length) / length) + f32::EPSILON, 1.0)
}
