// What `passes/queries.wgsl` needs to know of a trace. The rule is in `hull_traces.wgsl` or
// `shape_traces.wgsl`. Counterpart: `src/query.rs`.

alias Request = TraceRecord;
alias Answer = TraceOutcome;

fn query_sight(request: TraceRecord) -> Sight {
    return tracer_sight(request.filtering, request.me);
}

@compute @workgroup_size(HEAVY)
fn sense_all(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) {
        let request = requests[id.x];
        view = View(query_sight(request), 0u, NONE);
        var line = Line(request.start, traced_delta(request, answers[id.x]), 0.0);
        if request.me != NONE {
            line.range = entities[request.me].trigger_range;
        }
        let passable = sense(view.sight, line, batch.rules.up, id.x);
        answers[id.x].status = select(0u, answers[id.x].status | passable.status, loops_still_run());
        answers[id.x].passable = passable.entity;
    }
}
