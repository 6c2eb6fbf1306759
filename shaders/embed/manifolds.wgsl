// Lists the manifolds of a recorded query in their fixed order, with their events.
// Counterparts: `src/gpu/recorded/contacts.rs` and `src/world/manifolds.rs`.
//
// Between `key_manifolds` and the kernels after it, the keys are sorted in place of the slots. The
// tallies hold the events of each workgroup of manifolds.

// Laid out as a `HullcastManifolds`.
struct ListedManifolds {
    count: u32,
    needed: u32,
    verdict: u32,
    records: array<ManifoldRecord>,
}

// The rank of a manifold fits in this many bits.
const RANK_BITS: u32 = 5u;

@group(0) @binding(11) var<storage, read_write> admitted_job: ContactJob;
@group(0) @binding(17) var<storage, read_write> listed_manifolds: ListedManifolds;

struct Groups {
    count: u32,
}

@group(0) @binding(2) var<uniform> key_groups: Groups;

@compute @workgroup_size(1)
fn admit_query() {
    if held_version != batch.version {
        admitted_job.query.filtering.mode = REFUSED;
    }
}

@compute @workgroup_size(1)
fn judge_query() {
    let is_done = atomicLoad(&manifold_list.finished) == batch.request_count;
    let needed = select(0u, atomicLoad(&manifold_list.count), is_done);
    listed_manifolds.needed = needed;
    listed_manifolds.count = select(0u, needed, needed <= contact_job.capacity);
    listed_manifolds.verdict = select(select(HULLCAST_UNFINISHED, HULLCAST_DONE, is_done), HULLCAST_SKIPPED, held_version != batch.version);
}

@compute @workgroup_size(LIGHT)
fn key_manifolds(@builtin(global_invocation_id) id: vec3u) {
    var key = Slot(NONE, NONE, id.x);
    if id.x < listed_manifolds.count {
        key.coarse = manifold_list.records[id.x].a;
        key.fine = ((manifold_list.records[id.x].b + 1u) << RANK_BITS) | manifold_list.records[id.x].rank;
    }
    slots[id.x] = key;
}

@compute @workgroup_size(LIGHT)
fn list_manifolds(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if id.x < listed_manifolds.count {
        listed_manifolds.records[id.x] = manifold_list.records[slots[id.x].entity];
    }
    let feel = who_feels(id.x);
    let end = sum_up_to(thread, feel.x + feel.y);
    if thread == LIGHT - 1u {
        atomicStore(&tallies[id.x / LIGHT], end);
    }
}

@compute @workgroup_size(LIGHT)
fn sum_friction(@builtin(local_invocation_index) thread: u32) {
    let needed = sum_tallies(thread, 0u, key_groups.count);
    if thread == 0u {
        set_event_count(needed);
    }
}

@compute @workgroup_size(LIGHT)
fn list_friction(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let feel = who_feels(id.x);
    let end = atomicLoad(&tallies[id.x / LIGHT]) + sum_up_to(thread, feel.x + feel.y);
    if listed_events.count != 0u && feel.x + feel.y != 0u {
        let manifold = listed_manifolds.records[id.x];
        let point = manifold.points[0].position;
        if feel.x != 0u {
            listed_events.records[end - 1u - feel.y] =
                HullcastEvent(point, manifold.a, manifold.normal, manifold.b, HULLCAST_FRICTION_EVENT, id.x);
        }
        if feel.y != 0u {
            listed_events.records[end - 1u] =
                HullcastEvent(point, manifold.b, flush3(-manifold.normal), manifold.a, HULLCAST_FRICTION_EVENT, id.x);
        }
    }
}

// The events that `a` and `b` get from this manifold: one or none each.
fn who_feels(number: u32) -> vec2u {
    if number >= listed_manifolds.count || listed_manifolds.records[number].is_first_touch == 0u {
        return vec2u(0u);
    }
    return vec2u(feels_friction(listed_manifolds.records[number].a), feels_friction(listed_manifolds.records[number].b));
}

fn feels_friction(entity: u32) -> u32 {
    return u32(entity != NONE && (entities[entity].traits & HULLCAST_FRICTION_EVENT) != 0u);
}
