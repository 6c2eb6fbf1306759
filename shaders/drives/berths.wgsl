// What a batch of drives keeps for the entities that it comes near. Counterparts: `Berths` in
// `src/drives/convoy.rs`, and `src/gpu/drives.rs`.

const ABOARD: u32 = 1u << 0u;
const RIDES: u32 = 1u << 1u;
const QUEUED: u32 = 1u << 2u;
const STRUCK: u32 = 1u << 3u;

struct Berth {
    entity: u32,
    is_taken: u32,
    has_turned: u32,
    notified_by: u32,
    // Once the batch is over, this is where it has arrived.
    before: Placement,
    // Where it was when the batch began.
    home: Placement,
    contact: ContactRecord,
    flags: u32,
    pushes: u32,
    holds: u32,
    // The queue is a skew heap of berths, by wave and then by entity.
    wave: u32,
    left: u32,
    right: u32,
    // The next entity in each of two lists.
    next_found: u32,
    next_aboard: u32,
}

// All zero when a batch begins, but for the berths.
struct Yard {
    berth_count: atomic<u32>,
    // The bits of the furthest that any entity has left the bounds which the tree has for it.
    drift: atomic<u32>,
    enlisted: atomic<u32>,
    finished: atomic<u32>,
    phase: atomic<u32>,
    // The first bucket of turns that may have unfinished drives.
    bucket: u32,
    berths: array<Berth>,
}

@group(0) @binding(23) var<storage, read_write> yard: Yard;

fn berth_of(entity: u32) -> u32 {
    return movers[entity].neighbour_count;
}

// A place that is left from another batch fails to point back.
fn has_berth(entity: u32) -> bool {
    let berth = berth_of(entity);
    return berth < batch.berth_capacity && yard.berths[berth].is_taken != 0u && yard.berths[berth].entity == entity;
}

fn flags_of(entity: u32) -> u32 {
    if !has_berth(entity) {
        return 0u;
    }
    return yard.berths[berth_of(entity)].flags;
}

// Returns whether one was left.
fn take_berth(entity: u32, bulk: Bounds) -> bool {
    let place = atomicAdd(&yard.berth_count, 1u);
    if place >= batch.berth_capacity {
        return false;
    }
    var berth = Berth();
    berth.entity = entity;
    berth.is_taken = 1u;
    berth.notified_by = NONE;
    berth.home = placement_of(entity);
    yard.berths[place] = berth;
    movers[entity].neighbour_count = place;
    // A driven entity is in the tree with its reach, and any other with its bulk.
    if movers[entity].request == 0u {
        list_reach(entity, bulk);
    }
    return true;
}

fn placement_of(entity: u32) -> Placement {
    return Placement(entities[entity].position, stances[entity].angles, entities[entity].obb);
}

fn set_placement(entity: u32, placement: Placement) {
    entities[entity].position = placement.position;
    entities[entity].obb = placement.obb;
    stances[entity].angles = placement.angles;
}

fn enqueue(entity: u32, wave: u32) {
    let berth = berth_of(entity);
    if (yard.berths[berth].flags & QUEUED) == 0u {
        yard.berths[berth].flags |= QUEUED;
        yard.berths[berth].wave = wave;
        yard.berths[berth].left = NONE;
        yard.berths[berth].right = NONE;
        convoy.queue = merged(convoy.queue, berth);
    }
}

// The next berth, which still counts as QUEUED. There must be one.
fn dequeue() -> u32 {
    let berth = convoy.queue;
    convoy.queue = merged(yard.berths[berth].left, yard.berths[berth].right);
    return berth;
}

fn merged(first: u32, second: u32) -> u32 {
    var heaps = vec2u(first, second);
    var root = NONE;
    var last = NONE;
    loop {
        if heaps.x == NONE || (heaps.y != NONE && waits_longer(heaps.x, heaps.y)) {
            heaps = heaps.yx;
        }
        if last == NONE {
            root = heaps.x;
        } else {
            yard.berths[last].left = heaps.x;
        }
        if heaps.y == NONE {
            break;
        }
        last = heaps.x;
        heaps.x = yard.berths[last].right;
        yard.berths[last].right = yard.berths[last].left;
    }
    return root;
}

fn waits_longer(a: u32, b: u32) -> bool {
    let waves = vec2u(yard.berths[a].wave, yard.berths[b].wave);
    return select(waves.x > waves.y, yard.berths[a].entity > yard.berths[b].entity, waves.x == waves.y);
}
