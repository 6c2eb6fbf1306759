//! Ray casts and hull casts: the nearest hit along a line. Twin: `shaders/motion/trace.wgsl`.

use super::obstacle::{NO_OBSTACLE, Search, Solid, Surroundings, comes_first, solid_of};
use super::sweep::{contact_at, contact_with, search_for_impact, traced_leg};
use crate::math::{Float3, HUGE, dot3, flush, flush3, length3, max, max_norm, min};
use crate::records::{
    CONTACT_COUNT, ContactRecord, FINISHED, NONE, Obb, SWEEP_HULL, TraceOutcome, TraceRecord,
};
use crate::shapes::aabb::{entry_time, line_path, triangle_bounds};
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::ray_body::{Crossing, NO_CROSSING, ray_body};
use crate::shapes::ray_triangle::{ray_along, ray_triangle};
use crate::shapes::separation::TOUCHING;
use crate::shapes::volume::Volume;

pub fn run_trace(world: &impl Surroundings, request: &TraceRecord) -> TraceOutcome {
    let delta = flush3(request.end - request.start);
    if request.filtering.mode & SWEEP_HULL == 0 {
        trace_ray(world, request.start, delta, true)
    } else {
        trace_hull(world, world.placed(request.me).1, request.start, delta)
    }
}

/// The part of the trace's line that lies before its hit.
#[inline]
pub fn traced_delta(request: &TraceRecord, outcome: &TraceOutcome) -> Float3 {
    let delta = flush3(request.end - request.start);
    if outcome.status & CONTACT_COUNT == 0 || max_norm(delta) == 0.0 {
        return delta;
    }
    flush3(delta * (outcome.distance / length3(delta)))
}

/// A trace meets no boxes, so what is no triangle is a shape. A mover's ray passes through boxes.
pub fn trace_ray(
    world: &impl Surroundings,
    start: Float3,
    delta: Float3,
    meets_shapes: bool,
) -> TraceOutcome {
    if max_norm(delta) == 0.0 {
        return trace_miss();
    }
    let ray = ray_along(start, delta);
    let path = line_path(start, delta, 0.0);
    let search = Search {
        polygons: path,
        boxes: path,
        delta,
        aspect: 1.0,
        volume: Volume::ball(0.0),
        wants_polygons: true,
    };

    let mut earliest = HUGE;
    let mut nearest = NO_OBSTACLE;
    let mut normal = Float3::ZERO;
    world.search(&search, |obstacle| {
        let mut crossing = NO_CROSSING;
        if obstacle.triangle == NONE {
            if meets_shapes {
                crossing =
                    ray_body(world.pool(), world.record(obstacle.entity), &path, start, delta);
            }
        } else if let Solid::Triangle(triangle) = solid_of(world, obstacle, &mut None) {
            let time = ray_triangle(&ray, triangle);
            if (0.0..=1.0).contains(&time) {
                let at = max(time, entry_time(&path, &triangle_bounds(triangle)));
                crossing = Crossing { at, normal: triangle.normal };
            }
        }
        let time = crossing.at;
        if time <= 1.0 && (time < earliest || (time == earliest && comes_first(obstacle, nearest)))
        {
            (earliest, nearest, normal) = (time, obstacle, crossing.normal);
        }
        min(earliest, 1.0)
    });
    if earliest == HUGE {
        return trace_miss();
    }

    let length = length3(delta);
    if max_norm(normal) == 0.0 {
        // A triangle that is only a line can still close a crack between its neighbours.
        normal = delta * (1.0 / length);
    }
    let facing = if dot3(normal, delta) > 0.0 { -normal } else { normal };
    trace_hit(contact_with(nearest, start + delta * earliest, facing), length * earliest, 0.0)
}

pub fn trace_hull(
    world: &impl Surroundings,
    obb: &Obb,
    start: Float3,
    delta: Float3,
) -> TraceOutcome {
    let hull = ellipsoid_in(obb);
    let leg = traced_leg(obb, start, delta);
    let impact = search_for_impact(world, &hull, &leg);
    if impact.time == HUGE {
        return trace_miss();
    }
    let overlaps = impact.time == 0.0 && impact.gap < -TOUCHING * impact.ulp;
    let depth: f32 = if overlaps { -impact.gap } else { 0.0 };
    trace_hit(contact_at(world, &hull, &leg, &impact), length3(delta) * impact.time, depth)
}

pub fn trace_miss() -> TraceOutcome {
    TraceOutcome { status: FINISHED, ..TraceOutcome::default() }
}

pub fn trace_hit(contact: ContactRecord, distance: f32, depth: f32) -> TraceOutcome {
    TraceOutcome {
        contact,
        distance: flush(distance),
        depth: flush(depth),
        status: FINISHED | 1,
        ..TraceOutcome::default()
    }
}
