// Runs a batch of scans or probes, a thread for each. Counterparts: `src/survey.rs` and
// `src/gpu/surveys.rs`.
//
// Requires: survey, survey_sight

alias Answer = Finding;

struct Stretch {
    // The requests that earlier dispatches of this batch took.
    requests_before: u32,
    // The findings that each request has room for, after its head.
    room: u32,
}

@group(0) @binding(2) var<uniform> stretch: Stretch;

@compute @workgroup_size(HEAVY)
fn query_all(@builtin(global_invocation_id) id: vec3u) {
    let number = stretch.requests_before + id.x;
    if is_admitted(number) && ((requests[number].filtering.mode & USE_SHAPE) != 0u) == SWEEPS_SHAPES {
        let head = number * (stretch.room + 1u);
        findings = Findings(head + 1u, stretch.room, 0u, 0u);
        view = View(survey_sight(requests[number]), 0u, NONE);
        survey(requests[number]);
        sort_findings();
        answers[head].count = findings.count;
        answers[head].status = select(0u, FINISHED, loops_still_run());
    }
}
