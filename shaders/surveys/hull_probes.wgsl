// The part of `probe.wgsl` for all probes but those with a body's shape.
//
// Requires: farthest_finding

fn meet_alone(trace: TraceRecord, obb: Obb, reach: ptr<function, Reach>) -> TraceOutcome {
    let delta = flush3(trace.end - trace.start);
    if (trace.filtering.mode & NEAREST) != 0u {
        return find_nearest(trace.start, min(reach.radius, farthest_finding()), reach);
    }
    if (trace.filtering.mode & SWEEP_HULL) != 0u {
        return trace_hull(obb, trace.start, delta);
    }
    return trace_ray(trace.start, delta, true);
}
