// Checks a host's drives, and describes their results. Counterpart: `src/embed/requests.rs`.

alias HostRequest = HullcastDrive;

const OWN_FLAGS: u32 = TO_POSITION | TO_ANGLES;
const LISTED_CONTACTS: u32 = 1u;

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.position, WORLD_LIMIT) && all_within(host_request.angles, LARGE_ANGLE);
}

fn request_of(host_request: HostRequest) -> Request {
    return DriveRecord(flush3(host_request.position), host_request.entity, flush3(host_request.angles), filter_of(host_request, 0u));
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = answers[number].outcome.vector;
}
