// Checks a host's moves, and describes their results. Counterpart: `src/embed/requests.rs`.

alias HostRequest = HullcastMove;

const OWN_FLAGS: u32 = GLIDE | KEEP_HEIGHT;
const LISTED_CONTACTS: u32 = MAX_CONTACTS;

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.relative, MAX_DISPLACEMENT)
        && all_within(host_request.absolute, MAX_DISPLACEMENT)
        && all_within(vec3f(host_request.min_up), 1.0)
        && is_up_to(host_request.friction, 1.0);
}

fn request_of(host_request: HostRequest) -> Request {
    return MoveRecord(
        flush3(host_request.relative),
        host_request.entity,
        flush3(host_request.absolute),
        filter_of(host_request, 0u),
        flush(host_request.min_up),
        flush(host_request.friction),
    );
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = answers[number].outcome.vector;
    result.distance = flush(length3(result.position - entities[result.entity].position));
}
