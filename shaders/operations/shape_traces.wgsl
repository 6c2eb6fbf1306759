// The rule for the traces of bodies' shapes.

fn answer_query(request: TraceRecord) -> TraceOutcome {
    return trace_shape(request);
}
