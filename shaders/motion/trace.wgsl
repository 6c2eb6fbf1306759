// Ray casts and hull casts: the nearest hit along a line. Twin: `src/motion/trace.rs`.
//
// Requires: begin_search, hull_of, next_obstacle, record_of

fn run_trace(request: TraceRecord) -> TraceOutcome {
    let delta = flush3(request.end - request.start);
    if (request.filtering.mode & SWEEP_HULL) == 0u {
        return trace_ray(request.start, delta, true);
    }
    return trace_hull(hull_of(request.me), request.start, delta);
}

fn traced_delta(request: TraceRecord, outcome: TraceOutcome) -> vec3f {
    let delta = flush3(request.end - request.start);
    if (outcome.status & CONTACT_COUNT) == 0u || max_norm(delta) == 0.0 {
        return delta;
    }
    return flush3(delta * divide(outcome.distance, length3(delta)));
}

fn trace_ray(start: vec3f, delta: vec3f, meets_shapes: bool) -> TraceOutcome {
    if max_norm(delta) == 0.0 {
        return trace_miss();
    }
    let ray = ray_along(start, delta);
    let path = line_path(start, delta, 0.0);
    begin_search(Search(path, path, delta, 1.0, true));

    var earliest = HUGE;
    var nearest = NO_OBSTACLE;
    var normal = vec3f(0.0);
    loop {
        let obstacle = next_obstacle(min(earliest, 1.0));
        if !is_obstacle(obstacle) {
            break;
        }
        var crossing = NO_CROSSING;
        if obstacle.triangle != NONE {
            let triangle = solid_of(obstacle).triangle;
            let time = ray_triangle(ray, triangle);
            if 0.0 <= time && time <= 1.0 {
                crossing = Crossing(max(time, entry_time(path, triangle_bounds(triangle))), triangle.normal);
            }
        } else if meets_shapes {
            crossing = ray_body(record_of(obstacle.entity), path, start, delta);
        }
        if crossing.at <= 1.0 && (crossing.at < earliest || (crossing.at == earliest && comes_first(obstacle, nearest))) {
            earliest = crossing.at;
            nearest = obstacle;
            normal = crossing.normal;
        }
    }
    if earliest == HUGE {
        return trace_miss();
    }

    let length = length3(delta);
    if max_norm(normal) == 0.0 {
        normal = delta * divide(1.0, length);
    }
    let facing = select(normal, -normal, dot3(normal, delta) > 0.0);
    return trace_hit(contact_with(nearest, start + delta * earliest, facing), length * earliest, 0.0);
}

fn trace_hull(obb: Obb, start: vec3f, delta: vec3f) -> TraceOutcome {
    let hull = ellipsoid_in(obb);
    let leg = traced_leg(obb, start, delta);
    let search = leg_search(hull, leg);
    begin_search(search);

    parked_impact[0] = NO_IMPACT;
    var limit = 1.0;
    loop {
        let obstacle = next_obstacle(limit);
        if !is_obstacle(obstacle) {
            break;
        }
        limit = keep_earliest(hull, leg, search, obstacle, false);
    }
    let impact = parked_impact[fence];
    if impact.time == HUGE {
        return trace_miss();
    }
    let overlaps = impact.time == 0.0 && impact.gap < -TOUCHING * impact.ulp;
    return trace_hit(contact_at(hull, leg, impact), length3(delta) * impact.time, select(0.0, -impact.gap, overlaps));
}

fn trace_miss() -> TraceOutcome {
    return TraceOutcome(ContactRecord(), 0.0, 0.0, FINISHED, 0u);
}

fn trace_hit(contact: ContactRecord, distance: f32, depth: f32) -> TraceOutcome {
    return TraceOutcome(contact, flush(distance), flush(depth), FINISHED | 1u, 0u);
}
