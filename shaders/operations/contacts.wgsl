// Finds the contacts of all bodies, a thread for each. Counterpart: `src/gpu/contacts.rs`.

struct ContactJob {
    query: QueryRecord,
    // The batch's requests are the slots from this one on.
    first_slot: u32,
    capacity: u32,
}

struct ManifoldList {
    // All manifolds that were added, even those that found no room.
    count: atomic<u32>,
    // The slots that are done with.
    finished: atomic<u32>,
    records: array<ManifoldRecord>,
}

@group(0) @binding(11) var<storage> contact_job: ContactJob;
@group(0) @binding(12) var<storage, read_write> manifold_list: ManifoldList;

@compute @workgroup_size(HEAVY)
fn collide_all(@builtin(global_invocation_id) id: vec3u) {
    let query = contact_job.query;
    if id.x < batch.request_count && query.filtering.mode != REFUSED {
        let entity = slots[contact_job.first_slot + id.x].entity;
        if is_present(entity) && takes_part(query.filtering, entity, entities[entity].traits) {
            view = View(body_sight(query.filtering, entity), 0u, NONE);
            find_contacts(query.margin);
        }
        atomicAdd(&manifold_list.finished, u32(loops_still_run()));
    }
}

fn add_manifold(manifold: ManifoldRecord) {
    let place = atomicAdd(&manifold_list.count, 1u);
    if place < contact_job.capacity {
        manifold_list.records[place] = manifold;
    }
}
