// The rule for the traces of rays and hulls.

fn answer_query(request: TraceRecord) -> TraceOutcome {
    return run_trace(request);
}
