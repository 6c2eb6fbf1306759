// What `passes/surveys.wgsl` needs to know of a probe. Counterpart: `src/survey.rs`.

alias Request = ProbeRecord;

fn survey_sight(request: ProbeRecord) -> Sight {
    return tracer_sight(request.filtering, request.me);
}

fn survey(request: ProbeRecord) {
    run_probe(request);
}
