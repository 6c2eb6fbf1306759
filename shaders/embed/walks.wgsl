// Checks a host's walks, and describes their results. Counterpart: `src/embed/requests.rs`.

alias HostRequest = HullcastWalk;

const OWN_FLAGS: u32 = 0u;
const LISTED_CONTACTS: u32 = MAX_CONTACTS;

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.relative, MAX_DISPLACEMENT)
        && all_within(host_request.absolute, MAX_DISPLACEMENT)
        && all_within(vec3f(host_request.min_up), 1.0)
        && is_up_to(host_request.fall, MAX_DISPLACEMENT)
        && (is_up_to(host_request.step_height, WORLD_LIMIT) || takes_usual_step(host_request));
}

fn takes_usual_step(host_request: HostRequest) -> bool {
    return bitcast<u32>(host_request.step_height) == bitcast<u32>(HULLCAST_USUAL_STEP);
}

fn request_of(host_request: HostRequest) -> Request {
    return WalkRecord(
        flush3(host_request.relative),
        host_request.entity,
        flush3(host_request.absolute),
        filter_of(host_request, 0u),
        flush(host_request.min_up),
        flush(host_request.fall),
        flush(host_request.step_height),
    );
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    if (result.flags & HULLCAST_GROUNDED) != 0u {
        let ground = answers[number].contacts[result.contact_count];
        result.vector = ground.normal;
        result.ground_entity = ground.entity;
        result.ground_triangle = ground.triangle;
    }
}
