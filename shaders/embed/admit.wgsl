// Checks the requests of a host, and copies the good ones for the engine's kernels. Counterpart:
// `src/world/check.rs`.

const FILTER_FLAGS: u32 = KINDS | IGNORE_LEVEL | IGNORE_CONTENT | IGNORE_PASSENTS | USE_POLYGON | ACTIVATE_TRIGGER;

// The buffer that the other kernels read as `requests`.
@group(0) @binding(11) var<storage, read_write> admitted: array<Request>;

@compute @workgroup_size(LIGHT)
fn admit(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        let host_request = host_requests[id.x];
        var result = HullcastResult();
        result.entity = host_request.entity;
        result.verdict = verdict_on(host_request);
        results[id.x] = result;
        if result.verdict == HULLCAST_UNFINISHED {
            admitted[id.x] = request_of(host_request);
        } else {
            admitted[id.x].filtering.mode = REFUSED;
        }
    }
}

// A good request is unfinished until it has been reported.
fn verdict_on(host_request: HostRequest) -> u32 {
    if held_version != batch.version {
        return HULLCAST_SKIPPED;
    }
    if !(is_present(host_request.entity) || (host_request.entity == NONE && !needs_entity(host_request))) || !(is_present(host_request.ignore) || host_request.ignore == NONE) {
        return HULLCAST_NO_ENTITY;
    }
    if is_named_twice(host_request.entity) {
        return HULLCAST_NAMED_TWICE;
    }
    if (host_request.flags & OWN_FLAGS & USE_SHAPE) != 0u {
        if (entities[host_request.entity].traits & BODY) == 0u {
            return HULLCAST_NO_SHAPE;
        }
    } else if sweeps(host_request) && !DRIVES && is_flat(entities[host_request.entity].obb) {
        return HULLCAST_FLAT_HULL;
    }
    return select(HULLCAST_OUT_OF_RANGE, HULLCAST_UNFINISHED, (host_request.flags & ~(FILTER_FLAGS | OWN_FLAGS)) == 0u && is_in_range(host_request));
}

// Tests the range by the bits, since a driver may take for granted that no float is NaN.
fn all_within(values: vec3f, limit: f32) -> bool {
    return all((bitcast<vec3u>(values) & vec3u(0x7fffffffu)) <= vec3u(bitcast<u32>(limit)));
}

fn is_up_to(value: f32, limit: f32) -> bool {
    return all_within(vec3f(value), limit) && flush(value) >= 0.0;
}

fn filter_of(host_request: HostRequest, more_flags: u32) -> FilterRecord {
    return FilterRecord(host_request.flags | more_flags, host_request.ignore, host_request.ignore_groups);
}

// What all results have in common. `room` is the most contacts that one lists.
fn done(number: u32, status: u32, passable: u32, room: u32) -> HullcastResult {
    var result = results[number];
    result.verdict = HULLCAST_DONE;
    result.flags |= select(0u, HULLCAST_AT_BOUNDARY, (status & AT_BOUNDARY) != 0u)
        | select(0u, HULLCAST_INSIDE, (status & IN_PASSABLE) != 0u)
        | select(0u, HULLCAST_ENTERED, (status & ON_PASSABLE) != 0u)
        | select(0u, HULLCAST_GROUNDED, (status & GROUNDED) != 0u)
        | select(0u, HULLCAST_TURNED, (status & TURNED) != 0u);
    result.content = select(0u, passable, (status & (IN_PASSABLE | ON_PASSABLE)) != 0u);
    result.first_contact = number * room;
    result.contact_count = status & CONTACT_COUNT;
    return result;
}
