// Runs a batch of queries, a thread for each. The operation supplies `query_sight` and
// `answer_query`. Counterparts: `src/query.rs` and `src/cpu/queries.rs`.
//
// Requires: answer_query, query_sight

// Requests that use a body's shape run in a program of their own, so that no ray pays registers
// for them.
@compute @workgroup_size(HEAVY)
fn query_all(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && ((requests[id.x].filtering.mode & USE_SHAPE) != 0u) == SWEEPS_SHAPES {
        let request = requests[id.x];
        view = View(query_sight(request), 0u, NONE);
        let outcome = answer_query(request);
        if loops_still_run() {
            answers[id.x] = outcome;
        }
    }
}
