// Checks a host's scans. Counterpart: `src/world/scans.rs`.

alias HostRequest = HullcastScan;

const OWN_FLAGS: u32 = AT_ENTITY | IN_SIGHT;

fn needs_entity(host_request: HostRequest) -> bool {
    return (host_request.flags & AT_ENTITY) != 0u;
}

fn sweeps(host_request: HostRequest) -> bool {
    return false;
}

fn is_in_range(host_request: HostRequest) -> bool {
    return all_within(host_request.start, WORLD_LIMIT)
        && all_within(host_request.toward, MAX_DISPLACEMENT)
        && is_up_to(host_request.range, MAX_RANGE)
        && is_up_to(host_request.angle, ALL_AROUND)
        && (host_request.angle == ALL_AROUND || max_norm(flush3(host_request.toward)) > 0.0)
        && host_request.at_most != 0u;
}

fn request_of(host_request: HostRequest) -> Request {
    return ScanRecord(
        flush3(host_request.start),
        host_request.entity,
        flush3(host_request.toward),
        filter_of(host_request, 0u),
        most_of(host_request),
        flush(host_request.range),
        flush(host_request.angle),
    );
}
