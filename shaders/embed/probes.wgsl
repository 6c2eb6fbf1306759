// Checks a host's probes. Counterpart: `src/world/probes.rs`.

alias HostRequest = HullcastProbe;

const MANNERS: u32 = SWEEP_HULL | USE_SHAPE | NEAREST;
const OWN_FLAGS: u32 = MANNERS | OWN_HULL | TO_ANGLES | AT_ENTITY;

fn needs_entity(host_request: HostRequest) -> bool {
    return sweeps(host_request) || (host_request.flags & (USE_SHAPE | AT_ENTITY)) != 0u;
}

fn sweeps(host_request: HostRequest) -> bool {
    return (host_request.flags & (SWEEP_HULL | OWN_HULL)) == SWEEP_HULL;
}

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.start, WORLD_LIMIT)
        && all_within(host_request.end, WORLD_LIMIT)
        && all_within(host_request.low, WORLD_LIMIT)
        && all_within(host_request.high, WORLD_LIMIT)
        && all_within(host_request.angles, LARGE_ANGLE)
        && is_up_to(host_request.range, MAX_RANGE)
        && host_request.at_most != 0u
        && countOneBits(host_request.flags & MANNERS) <= 1u
        && ((host_request.flags & OWN_HULL) == 0u || has_good_hull(host_request));
}

fn has_good_hull(host_request: HostRequest) -> bool {
    let hull = turned_hull(Aabb(flush3(host_request.low), flush3(host_request.high)), array<vec3f, 3>());
    return (host_request.flags & SWEEP_HULL) != 0u && !is_flat(hull);
}

fn request_of(host_request: HostRequest) -> Request {
    return ProbeRecord(
        flush3(host_request.start),
        host_request.entity,
        flush3(host_request.end),
        filter_of(host_request, select(USE_POLYGON, 0u, (host_request.flags & MANNERS) != 0u)),
        most_of(host_request),
        flush(host_request.range),
        flush3(host_request.low),
        flush3(host_request.high),
        select(vec3f(0.0), flush3(host_request.angles), (host_request.flags & TO_ANGLES) != 0u),
    );
}
