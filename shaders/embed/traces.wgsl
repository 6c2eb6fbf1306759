// Checks a host's traces, and reports their results. Counterpart: `src/embed/requests.rs`.

alias HostRequest = HullcastTrace;

const OWN_FLAGS: u32 = SWEEP_HULL | USE_SHAPE;
const HAS_CONTACT_EVENTS: bool = false;

fn is_named_twice(entity: u32) -> bool {
    return false;
}

fn needs_entity(host_request: HostRequest) -> bool {
    return sweeps(host_request);
}

fn sweeps(host_request: HostRequest) -> bool {
    return (host_request.flags & OWN_FLAGS) != 0u;
}

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.start, WORLD_LIMIT) && all_within(host_request.end, WORLD_LIMIT) && (host_request.flags & OWN_FLAGS) != OWN_FLAGS;
}

fn request_of(host_request: HostRequest) -> Request {
    return TraceRecord(flush3(host_request.start), host_request.entity, flush3(host_request.end), filter_of(host_request, select(USE_POLYGON, 0u, sweeps(host_request))));
}

@compute @workgroup_size(LIGHT)
fn report(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && (answers[id.x].status & FINISHED) != 0u {
        let outcome = answers[id.x];
        var result = done(id.x, outcome.status, outcome.passable, 1u);
        result.distance = outcome.distance;
        result.depth = outcome.depth;
        listed_contacts[id.x] = outcome.contact;
        results[id.x] = result;
    }
}
