// Checks a host's rotations, and describes their results. Counterpart: `src/embed/requests.rs`.

alias HostRequest = HullcastRotate;

const ABOUT_BOTH: u32 = ABOUT_WORLD | ABOUT_SELF;
const OWN_FLAGS: u32 = GLIDE | ABOUT_BOTH;
const LISTED_CONTACTS: u32 = 1u;

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.angles, LARGE_ANGLE) && (host_request.flags & ABOUT_BOTH) != ABOUT_BOTH;
}

fn request_of(host_request: HostRequest) -> Request {
    return RotateRecord(flush3(host_request.angles), host_request.entity, filter_of(host_request, IGNORE_CONTENT));
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = select(stances[result.entity].angles, answers[number].outcome.vector, (result.flags & HULLCAST_TURNED) != 0u);
}
