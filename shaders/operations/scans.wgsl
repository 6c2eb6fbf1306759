// What `passes/surveys.wgsl` needs to know of a scan. Counterpart: `src/survey.rs`.

alias Request = ScanRecord;

fn survey_sight(request: ScanRecord) -> Sight {
    return scanner_sight(request.filtering, request.me);
}

fn survey(request: ScanRecord) {
    run_scan(request);
}
