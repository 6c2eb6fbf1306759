// The buffers, numbered as in `src/gpu/buffers.rs`. No kernel uses more than eight for storage,
// but for the table of `leaves_by_ray.wgsl`.

const MAX_NEIGHBOURS: u32 = 15u;

// The mode of a request from a host's buffer that was found to be bad.
const REFUSED: u32 = 1u << 31u;

struct Batch {
    rules: Rules,
    request_count: u32,
    entity_count: u32,
    entity_root: u32,
    root_children: u32,
    event_capacity: u32,
    structure_count: u32,
    version: u32,
    next_version: u32,
    summary_root: u32,
    optimism: u32,
    keeps_aabbs: u32,
    participant_capacity: u32,
    field: LevelField,
}

// An entity's part in the current batch. All zero means that it has none.
struct Mover {
    // The inverted bits of its final position, and its status. Each word shows by itself whether it
    // was written, so no order between them is needed.
    landing: array<atomic<u32>, 4>,
    swept_low: vec3f,
    // One more than the index of its request.
    request: u32,
    swept_high: vec3f,
    // The length of `neighbours`, or NONE if there are too many to list. A batch of drives lists none,
    // and keeps its participant here.
    neighbour_count: u32,
    // A bit for each neighbour that goes first and has not been seen to land.
    earlier: u32,
    neighbours: array<u32, MAX_NEIGHBOURS>,
}

struct Queue {
    // Movers that the last round took on and did not land.
    unfinished: atomic<u32>,
    // The visits to obstacles that were made one after another, by movers with many of them.
    work_done: atomic<u32>,
    // How many entities each round queued.
    lengths: array<atomic<u32>, MAX_ROUNDS>,
    entities: array<u32>,
}

struct Events {
    // All events that were added, even those that found no room.
    count: atomic<u32>,
    // The movers that have left their swept AABBs. One voids the batch.
    strays: atomic<u32>,
    records: array<EventRecord>,
}

// An entity's place in the row under its BVH, with the key by which the row is sorted.
struct Slot {
    coarse: u32,
    fine: u32,
    entity: u32,
}

@group(0) @binding(1) var<uniform> batch: Batch;
// Binding 2 holds the parameters of one dispatch, which each kernel declares for itself. The nodes of
// the level and the meshes come first, then the entities' BVH or the sensors'.
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(4) var<storage> pool: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> entities: array<EntityRecord>;
@group(0) @binding(6) var<storage, read_write> stances: array<Stance>;
@group(0) @binding(7) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(8) var<storage, read_write> movers: array<Mover>;
@group(0) @binding(9) var<storage, read_write> queue: Queue;
@group(0) @binding(10) var<storage, read_write> round_groups: array<array<atomic<u32>, 3>>;
// Each file in `operations` says what `requests` and `answers` hold.
@group(0) @binding(11) var<storage> requests: array<Request>;
@group(0) @binding(12) var<storage, read_write> answers: array<Answer>;
@group(0) @binding(13) var<storage, read_write> events: Events;

// The batch is in a host's encoder, where it cannot be run again.
fn is_recorded() -> bool {
    return batch.version != 0u;
}

fn is_admitted(number: u32) -> bool {
    return number < batch.request_count && requests[number].filtering.mode != REFUSED;
}

fn landing_of(entity: u32) -> vec4u {
    return vec4u(
        atomicLoad(&movers[entity].landing[0]),
        atomicLoad(&movers[entity].landing[1]),
        atomicLoad(&movers[entity].landing[2]),
        atomicLoad(&movers[entity].landing[3]),
    );
}

// An unwritten word gives zero. Its inverse would be a NaN, which a compiler may take never to happen.
fn landed_position(landing: vec4u) -> vec3f {
    return bitcast<vec3f>(select(~landing.xyz, vec3u(0u), landing.xyz == vec3u(0u)));
}

fn set_landing(entity: u32, landing: vec4u) {
    atomicStore(&movers[entity].landing[0], landing.x);
    atomicStore(&movers[entity].landing[1], landing.y);
    atomicStore(&movers[entity].landing[2], landing.z);
    atomicStore(&movers[entity].landing[3], landing.w);
}

fn has_landed(entity: u32) -> bool {
    return all(landing_of(entity) != vec4u(0u));
}

fn listed_aabb(entity: u32) -> Aabb {
    return Aabb(movers[entity].swept_low, movers[entity].swept_high);
}

fn list_aabb(entity: u32, swept_aabb: Aabb) {
    movers[entity].swept_low = swept_aabb.low;
    movers[entity].swept_high = swept_aabb.high;
}

// A mover that is cut short goes again, so an event may come twice, but never a wrong one.
fn add_event(event: EventRecord) {
    if !loops_still_run() {
        return;
    }
    let place = atomicAdd(&events.count, 1u);
    if place < batch.event_capacity {
        events.records[place] = event;
    }
}

// Some drivers silently end every loop once an invocation has run too many iterations. Whatever
// was computed before this returns false cannot be trusted.
fn loops_still_run() -> bool {
    var iterations = 0u;
    while iterations < 2u {
        // If `fence` were the bound or the step, lavapipe 22 would compile a kernel for its value. That
        // can recur at every dispatch, and the memory is never freed.
        iterations = (iterations ^ fence) + 1u;
    }
    return iterations == 2u;
}
