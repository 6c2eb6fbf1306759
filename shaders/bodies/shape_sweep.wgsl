// Shape casts: the time of impact of a body's shape that moves along a line.
// Twin: `src/bodies/shape_sweep.rs`.
//
// Requires: begin_search, next_obstacle, record_of

const SUNK: f32 = TOUCHING + 2.0 * FACE_MARGIN;

struct Strike {
    impact: Impact,
    nearness: Nearness,
    measured: f32,
}

const NO_STRIKE: Strike = Strike(NO_IMPACT, Nearness(vec3f(0.0), 0.0, vec3f(0.0), 0u), 0.0);

fn trace_shape(request: TraceRecord) -> TraceOutcome {
    let start = request.start;
    let delta = flush3(request.end - start);
    let own = record_of(request.me);
    let hull = body_core(own, vec3f(0.0));
    let girth = girth_of(own);
    let path = Path(girth_bounds(girth, start, 0.0), inverse_direction(delta));
    begin_search(shape_search(path, delta));

    var first = NO_STRIKE;
    var landing = NO_STRIKE;
    loop {
        let limit = min(first.impact.decided, 1.0);
        let obstacle = next_obstacle(limit);
        if !is_obstacle(obstacle) {
            break;
        }
        let found = find_core(obstacle);
        let entry = entry_time(path, found.bounds);
        if entry <= limit {
            let ulp = max(girth_ulp(girth, start), found.ulp);
            var strike = sweep_core(hull, core_from(found.core, start), delta, ulp, entry, limit);
            strike.impact.obstacle = obstacle;
            if strike.impact.decided <= limit && is_earlier(strike.impact, first.impact) {
                first = strike;
            }
            if strike.nearness.source == OBSTACLE_FACE && touches_first(strike.impact, landing.impact) {
                landing = strike;
            }
        }
    }
    if first.impact.time == HUGE {
        return trace_miss();
    }

    if is_cause(landing, first, delta) {
        first = landing;
    }
    let impact = first.impact;
    let shift = delta * first.measured;
    let obstacle = core_from(core_from(find_core(impact.obstacle).core, start), shift);
    let gauge = gauge_of(smallest(girth.half), max(first.nearness.gap, 0.0), impact.ulp);
    let point = start + (shift + deepest_point(hull, obstacle, first.nearness, gauge));
    let overlaps = impact.decided == 0.0 && impact.gap < -TOUCHING * impact.ulp;
    return trace_hit(contact_with(impact.obstacle, point, first.nearness.normal), length3(delta) * impact.time, select(0.0, -impact.gap, overlaps));
}

fn touches_first(a: Impact, b: Impact) -> bool {
    return select((a.time < b.time), comes_first(a.obstacle, b.obstacle), a.time == b.time);
}

fn is_cause(landing: Strike, first: Strike, delta: vec3f) -> bool {
    let lead = first.impact.time - landing.impact.time;
    return lead > 0.0 && -dot3(landing.nearness.normal, delta) * lead <= DEEPER * SUNK * first.impact.ulp;
}

fn sweep_core(hull: Core, obstacle: Core, delta: vec3f, ulp: f32, entry: f32, limit: f32) -> Strike {
    var strike = NO_STRIKE;
    var time = entry;
    var touched = false;
    for (var advance = 0u; advance < MAX_ADVANCES; advance++) {
        let nearness = nearness_of(hull, core_from(obstacle, delta * time), ulp, ulp);
        let gap = nearness.gap;
        if !touched {
            strike.nearness = nearness;
            strike.measured = time;
            strike.impact.time = time;
            strike.impact.gap = gap;
            strike.impact.ulp = ulp;
        }
        strike.impact.decided = time;
        if time == 0.0 && gap < -TOUCHING * ulp {
            break;
        }
        let closing = -dot3(nearness.normal, delta);
        let to_sink = gap + SUNK * ulp;
        if stays_clear(to_sink, closing, tangent_drift(delta), time) {
            return undecided(strike, touched);
        }
        if !touched && gap <= ulp {
            touched = true;
            if time > 0.0 {
                strike.impact.time = time + divide(max(gap, 0.0), closing);
            }
        }
        if to_sink <= 0.5 * ulp {
            break;
        }
        time = max(time + divide(select(gap, to_sink, touched), closing), time * (1.0 + EPSILON));
        if time > limit {
            return undecided(strike, touched);
        }
    }
    return strike;
}

fn undecided(strike: Strike, touched: bool) -> Strike {
    var touch = NO_STRIKE;
    if touched {
        touch = strike;
        touch.impact.decided = HUGE;
    }
    return touch;
}

fn deepest_point(hull: Core, obstacle: Core, nearness: Nearness, gauge: Gauge) -> vec3f {
    let frame = frame_along(nearness.normal);
    clear_outline();
    clip(patch_of(hull, mirrored(frame)), patch_of(obstacle, frame), 0u, gauge);
    add_witness(hull, obstacle, nearness, frame, gauge);
    let spot = first_corner(gauge.ulp);
    return from_axes(frame, vec3f(spot.at.xy, spot.depth - spot.at.z));
}
