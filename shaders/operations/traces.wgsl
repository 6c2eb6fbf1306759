// A batch of traces, but for the sweeps of shapes.

alias Request = TraceRecord;
alias Answer = TraceOutcome;

@compute @workgroup_size(HEAVY)
fn trace_all(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && (requests[id.x].filtering.mode & USE_SHAPE) == 0u {
        let request: TraceRecord = requests[id.x];
        view = View(tracer_sight(request.filtering, request.me), 0u, NONE);
        let outcome: TraceOutcome = run_trace(request);
        if loops_still_run() {
            answers[id.x] = outcome;
        }
    }
}

@compute @workgroup_size(HEAVY)
fn sense_all(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) {
        let request: TraceRecord = requests[id.x];
        view = View(tracer_sight(request.filtering, request.me), 0u, NONE);
        var line: Line = Line(request.start, traced_delta(request, answers[id.x]), 0.0);
        if request.me != NONE {
            line.range = entities[request.me].trigger_range;
        }
        let passable: Passable = sense(view.sight, line, batch.rules.up, id.x);
        answers[id.x].status = select(0u, answers[id.x].status | passable.status, loops_still_run());
        answers[id.x].passable = passable.entity;
    }
}
