// Runs a batch of queries, a thread for each. The operation supplies `query_sight` and
// `answer_query`. Counterparts: `src/query.rs` and `src/cpu/queries.rs`.
//
// Requires: answer_query, query_sight

// The requests that earlier dispatches of this batch took.
@group(0) @binding(2) var<uniform> requests_before: u32;

// Requests that use a body's shape run in a program of their own, so that no ray pays registers
// for them.
@compute @workgroup_size(HEAVY)
fn query_all(@builtin(global_invocation_id) id: vec3u) {
    let number = requests_before + id.x;
    if is_admitted(number) && ((requests[number].filtering.mode & USE_SHAPE) != 0u) == SWEEPS_SHAPES {
        let request = requests[number];
        view = View(query_sight(request), 0u, NONE);
        let outcome = answer_query(request);
        if loops_still_run() {
            answers[number] = outcome;
        }
    }
}
