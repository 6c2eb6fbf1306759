// The buffers of a query for contacts, which take the place of `requests` and `answers`.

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

fn add_manifold(manifold: ManifoldRecord) {
    let place = atomicAdd(&manifold_list.count, 1u);
    if place < contact_job.capacity {
        manifold_list.records[place] = manifold;
    }
}
