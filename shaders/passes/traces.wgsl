// A batch of traces.

@compute @workgroup_size(HEAVY)
fn trace_all(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        let request: TraceRecord = trace_requests[id.x];
        view = View(request.me, false, NONE);
        let outcome: TraceOutcome = run_trace(request);
        if loops_still_run() {
            trace_outcomes[id.x] = outcome;
        }
    }
}
