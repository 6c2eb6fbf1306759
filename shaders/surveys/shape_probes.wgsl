// The part of `probe.wgsl` for probes with a body's shape.

fn meet_alone(trace: TraceRecord, obb: Obb, reach: ptr<function, Reach>) -> TraceOutcome {
    return trace_shape(trace);
}
