// What a batch of drives keeps for the entities that it comes near. Counterparts: `Participants` in
// `src/drives/context.rs`, and `src/gpu/drives.rs`.

const ABOARD: u32 = 1u << 0u;
const RIDES: u32 = 1u << 1u;
const QUEUED: u32 = 1u << 2u;
const STRUCK: u32 = 1u << 3u;

struct Participant {
    entity: u32,
    is_taken: u32,
    has_turned: u32,
    notified_by: u32,
    // Where the entity was when the substep began, and once the batch is over, where it has arrived.
    before: Placement,
    // Where the entity was when the batch began.
    home: Placement,
    contact: ContactRecord,
    flags: u32,
    pushes: u32,
    holds: u32,
    // The queue is a skew heap of participants, by wave and then by entity.
    wave: u32,
    left: u32,
    right: u32,
    // The next entity in each of two lists.
    next_found: u32,
    next_aboard: u32,
}

// All zero when a batch begins, but for the participants.
struct DriveScratch {
    participant_count: atomic<u32>,
    // The bits of the furthest that any entity has left the bounds which the BVH has for it.
    drift: atomic<u32>,
    enlisted: atomic<u32>,
    finished: atomic<u32>,
    phase: atomic<u32>,
    // The first bucket of ranks that may have unfinished drives.
    bucket: u32,
    participants: array<Participant>,
}

@group(0) @binding(23) var<storage, read_write> scratch: DriveScratch;

fn participant_of(entity: u32) -> u32 {
    return movers[entity].neighbour_count;
}

// A place that is left from another batch fails to point back.
fn is_participant(entity: u32) -> bool {
    let participant = participant_of(entity);
    return participant < batch.participant_capacity && scratch.participants[participant].is_taken != 0u && scratch.participants[participant].entity == entity;
}

fn flags_of(entity: u32) -> u32 {
    if !is_participant(entity) {
        return 0u;
    }
    return scratch.participants[participant_of(entity)].flags;
}

// Gives the entity a participant's record, and returns whether one was left.
fn add_participant(entity: u32, aabb: Aabb) -> bool {
    let place = atomicAdd(&scratch.participant_count, 1u);
    if place >= batch.participant_capacity {
        return false;
    }
    var participant = Participant();
    participant.entity = entity;
    participant.is_taken = 1u;
    participant.notified_by = NONE;
    participant.home = placement_of(entity);
    scratch.participants[place] = participant;
    movers[entity].neighbour_count = place;
    // A driven entity is in the BVH with its swept AABB, and any other with its own AABB.
    if movers[entity].request == 0u {
        list_aabb(entity, aabb);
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
    let participant = participant_of(entity);
    if (scratch.participants[participant].flags & QUEUED) == 0u {
        scratch.participants[participant].flags |= QUEUED;
        scratch.participants[participant].wave = wave;
        scratch.participants[participant].left = NONE;
        scratch.participants[participant].right = NONE;
        context.queue = merged(context.queue, participant);
    }
}

// The next participant, which still counts as QUEUED. There must be one.
fn dequeue() -> u32 {
    let participant = context.queue;
    context.queue = merged(scratch.participants[participant].left, scratch.participants[participant].right);
    return participant;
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
            scratch.participants[last].left = heaps.x;
        }
        if heaps.y == NONE {
            break;
        }
        last = heaps.x;
        heaps.x = scratch.participants[last].right;
        scratch.participants[last].right = scratch.participants[last].left;
    }
    return root;
}

fn waits_longer(a: u32, b: u32) -> bool {
    let waves = vec2u(scratch.participants[a].wave, scratch.participants[b].wave);
    return select(waves.x > waves.y, scratch.participants[a].entity > scratch.participants[b].entity, waves.x == waves.y);
}
