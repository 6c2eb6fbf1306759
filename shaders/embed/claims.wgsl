// What all recorded requests that move their entity need of it.

@compute @workgroup_size(LIGHT)
fn count_claims(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count && host_requests[id.x].entity < batch.entity_count {
        atomicAdd(&tallies[host_requests[id.x].entity], 1u);
    }
}

fn is_named_twice(entity: u32) -> bool {
    return atomicLoad(&tallies[entity]) > 1u;
}

fn needs_entity(host_request: HostRequest) -> bool {
    return true;
}

fn sweeps(host_request: HostRequest) -> bool {
    return true;
}
