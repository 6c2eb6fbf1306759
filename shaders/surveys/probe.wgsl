// Probes: one hit for the level and for each entity. Twin: `src/surveys/probe.rs`.
//
// Requires: add_finding, bvh_along, clear_findings, farthest_finding, focus_on, hull_centre_of, hull_of, is_full, next_in_full_bvh, own_sight, position_of, record_of, up_axis

const LATER: f32 = 1.0 + 0x1p-16f;

fn run_probe(request: ProbeRecord) {
    var trace = TraceRecord(request.start, request.me, request.end, request.filtering);
    if (request.filtering.mode & AT_ENTITY) != 0u {
        trace.start = position_of(request.me);
        trace.end = trace.start;
    }
    let is_nearest = (request.filtering.mode & NEAREST) != 0u;
    let delta = select(flush3(trace.end - trace.start), vec3f(0.0), is_nearest);
    let obb = probing_hull(request);
    var reach = begin_reach(request.range, request.most);
    if !is_nearest {
        reach = begin_reach(swept_radius(trace, obb), NONE);
    }
    loop {
        clear_findings(request.most);
        var owners = bvh_along(line_path(trace.start, delta, reach.radius));
        // The level comes first.
        var owner = NONE;
        loop {
            focus_on(owner);
            let hit = meet_alone(trace, obb, &reach);
            if (hit.status & CONTACT_COUNT) != 0u {
                add_finding(Finding(hit.contact, hit.distance, hit.depth, 0u, 0u));
            }
            owner = next_in_full_bvh(&owners, latest_time(delta), obstacle_interest(own_sight(), false));
            if owner == NONE || !keeps_looking(&reach) {
                break;
            }
        }
        if !must_look_again(&reach, is_full()) {
            break;
        }
    }
}

// `meet_alone` is in `hull_probes.wgsl` or in `shape_probes.wgsl`.

fn probing_hull(request: ProbeRecord) -> Obb {
    var obb = Obb();
    var centre = vec3f(0.0);
    var axes = axes_from_angles(request.angles, up_axis());
    if request.me != NONE {
        obb = hull_of(request.me);
        centre = hull_centre_of(request.me);
        if (request.filtering.mode & TO_ANGLES) == 0u {
            axes = axes_of(obb);
        }
    }
    if (request.filtering.mode & OWN_HULL) == 0u {
        return turned_obb(obb, centre, axes);
    }
    let own = Aabb(request.low, request.high);
    return made_round(turned_hull(own, axes), hull_centre(own), obb.shape & ROUND);
}

fn swept_radius(trace: TraceRecord, obb: Obb) -> f32 {
    if (trace.filtering.mode & USE_SHAPE) != 0u {
        let girth = girth_of(record_of(trace.me));
        return girth.span + 2.0 * PADDING * girth_ulp(girth, trace.start);
    }
    let span = max_norm(abs(obb.offset) + obb.extent) + 2.0 * PADDING * obb_ulp(obb, trace.start);
    return select(0.0, span, (trace.filtering.mode & SWEEP_HULL) != 0u);
}

fn latest_time(delta: vec3f) -> f32 {
    if max_norm(delta) == 0.0 {
        return 0.0;
    }
    let length = length3(delta);
    return min(LATER * divide(min(farthest_finding(), length), length) + EPSILON, 1.0);
}
