// What recorded scans and probes have in common.

const HAS_CONTACT_EVENTS: bool = false;

// These take the place of the batch's contacts.
@group(0) @binding(18) var<storage, read_write> listed_findings: array<Finding>;

fn is_named_twice(entity: u32) -> bool {
    return false;
}

// No list is longer than the entities and the level.
fn most_of(host_request: HostRequest) -> u32 {
    return select(host_request.at_most, NONE, host_request.at_most > MAX_ENTITIES);
}

@compute @workgroup_size(LIGHT)
fn report(@builtin(global_invocation_id) id: vec3u) {
    let head = id.x * (stretch.room + 1u);
    if !is_admitted(id.x) || answers[head].status != FINISHED {
        return;
    }
    let count = answers[head].count;
    if count > stretch.room {
        results[id.x].verdict = HULLCAST_NO_ROOM;
        return;
    }
    var result = done(id.x, 0u, 0u, stretch.room);
    result.contact_count = count;
    for (var index = 0u; index < count; index++) {
        listed_findings[result.first_contact + index] = answers[head + 1u + index];
    }
    if loops_still_run() {
        results[id.x] = result;
    }
}
