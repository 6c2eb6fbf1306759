// A batch of drives. Counterparts: `src/gpu/drives.rs` and `src/cpu/drives.rs`.
//
// Each drive guesses a swept AABB. Those whose AABBs are apart go side by side, and the others in
// rounds, by their ranks. A push can run through a crowd without end, though. If a drive leaves its
// AABB, all entities are put back, and one thread makes all drives.

const SIDE_BY_SIDE: u32 = 0u;
const STRAYED: u32 = 1u;
const ONE_BY_ONE: u32 = 2u;
const FAILED: u32 = 3u;

// A thread that has made this many visits begins no further substep, so that no watchdog ends it.
const PATIENCE: u32 = 512u;

// A drive's swept AABB has room for this many spans of the largest actor that is near: three rows of
// them.
const ROOM_FOR_ACTORS: f32 = 6.0;

alias Request = DriveRecord;

struct Answer {
    outcome: Outcome,
    contacts: array<ContactRecord, 1>,
    // A copy of the request, which spares the kernel that drives a ninth buffer.
    request: DriveRecord,
    progress: Progress,
    // No unfinished drive with a lower rank can meet this one.
    is_free: u32,
    // Ranks are evenly spread, so buckets sort them. Each answer also holds the head of one bucket's
    // list. A link is one more than a request's number.
    bucket: atomic<u32>,
    next_in_bucket: u32,
    _after_next_in_bucket: u32,
}

// Guesses each drive's swept AABB, in a BVH that has none of those yet.
@compute @workgroup_size(LIGHT)
fn enlist_drives(@builtin(global_invocation_id) id: vec3u) {
    if !is_admitted(id.x) {
        return;
    }
    let request = requests[id.x];
    answers[id.x].request = request;
    movers[request.entity].request = id.x + 1u;
    list_aabb(request.entity, likely_aabb(request));
    let bucket = (rank_of(request.entity, batch.rules.seed) >> 1u) >> (31u - firstLeadingBit(batch.request_count));
    answers[id.x].next_in_bucket = atomicExchange(&answers[bucket].bucket, id.x + 1u);
    atomicAdd(&scratch.enlisted, 1u);
    atomicStore(&scratch.phase, select(SIDE_BY_SIDE, ONE_BY_ONE, batch.request_count == 1u));
}

fn likely_aabb(request: DriveRecord) -> Aabb {
    let driven = request.entity;
    let route = route_of(placement_of(driven), stances[driven], request, batch.rules.up);
    let start = aabb_at(driven, route.start);
    let both = bounds_union(start, aabb_at(driven, route.end));
    let arc = radius_about(route.start.position, start) * (min(abs(route.angle) * 0.0175, 2.0) + 4.0 * LEEWAY);
    let swept = padded(both, arc + 16.0 * PADDING * ulp_of(max(max_norm(both.low), max_norm(both.high))));
    var near = traversal_of(batch.entity_root, standing(swept));
    var span = 0.0;
    loop {
        let actor = next_actor(&near, mover_sight(request.filtering, driven), swept);
        if actor == NONE {
            break;
        }
        span = max(span, radius_about(entities[actor].position, entity_aabb(entities[actor])));
    }
    return padded(swept, ROOM_FOR_ACTORS * span);
}

@compute @workgroup_size(LIGHT)
fn find_free_drives(@builtin(global_invocation_id) id: vec3u) {
    if !is_admitted(id.x) {
        return;
    }
    let driven = requests[id.x].entity;
    var is_free = atomicLoad(&scratch.phase) == SIDE_BY_SIDE && !has_landed(driven);
    var near = overlapping(driven);
    while is_free {
        let other = next_in_full_bvh(&near, 0.0, Interest(KINDS << AS_SOLID, NONE, NOBODY.highest_push, NONE));
        if other == NONE {
            break;
        }
        is_free = !goes_before(other, driven) || has_landed(other);
    }
    answers[id.x].is_free = u32(is_free && loops_still_run());
}

// A round that is called the last has one thread, which takes the drives by rank.
@compute @workgroup_size(HEAVY)
fn run_drives(@builtin(global_invocation_id) id: vec3u) {
    let is_alone = this_round.is_last != 0u;
    var number = NONE;
    if is_alone && id.x == 0u {
        if must_recall() {
            atomicStore(&scratch.phase, ONE_BY_ONE);
            atomicStore(&scratch.finished, 0u);
            atomicStore(&events.count, 0u);
        }
        if atomicLoad(&scratch.phase) == ONE_BY_ONE {
            number = next_by_rank();
        }
    } else if !is_alone && id.x < batch.request_count && answers[id.x].is_free != 0u {
        number = id.x;
    }
    var drift = bitcast<f32>(atomicLoad(&scratch.drift));
    while number != NONE {
        let driven = answers[number].request.entity;
        context = DriveContext(mover_sight(answers[number].request.filtering, driven), number, NONE, NONE, NONE, EVERYTHING, drift, EVERYWHERE, false);
        if !is_alone {
            context.swept_aabb = listed_aabb(driven);
        }
        let has_ended = drive(number);
        drift = context.drift;
        number = NONE;
        if has_ended && !context.is_void && loops_still_run() {
            set_landing(driven, vec4u(FINISHED));
            atomicAdd(&scratch.finished, 1u);
            visits++;
            if is_alone && has_patience() {
                number = next_by_rank();
            }
        }
    }
    if drift > bitcast<f32>(atomicLoad(&scratch.drift)) {
        atomicMax(&scratch.drift, bitcast<u32>(drift));
    }
    if context.is_void || !loops_still_run() {
        atomicStore(&scratch.phase, select(STRAYED, FAILED, is_alone));
    }
}

// A recorded batch has no later submission to leave work to.
fn has_patience() -> bool {
    return is_recorded() || visits < PATIENCE;
}

fn next_by_rank() -> u32 {
    var first = NONE;
    while first == NONE && scratch.bucket < batch.request_count {
        for (var link = atomicLoad(&answers[scratch.bucket].bucket); link != 0u; link = answers[link - 1u].next_in_bucket) {
            let driven = answers[link - 1u].request.entity;
            if !has_landed(driven) && (first == NONE || goes_before(driven, answers[first].request.entity)) {
                first = link - 1u;
            }
        }
        scratch.bucket += u32(first == NONE);
    }
    return first;
}

fn unfinished_drives() -> u32 {
    return atomicLoad(&scratch.enlisted) - atomicLoad(&scratch.finished);
}

fn must_recall() -> bool {
    return atomicLoad(&scratch.phase) == STRAYED || (is_recorded() && unfinished_drives() != 0u);
}

fn is_berth(place: u32) -> bool {
    return place < min(atomicLoad(&scratch.participant_count), batch.participant_capacity);
}

// This kernel and the next have a thread for each participant and for each request.
@compute @workgroup_size(LIGHT)
fn recall_drives(@builtin(global_invocation_id) id: vec3u) {
    if must_recall() && is_berth(id.x) {
        set_placement(scratch.participants[id.x].entity, scratch.participants[id.x].home);
        scratch.participants[id.x].flags = 0u;
        scratch.participants[id.x].has_turned = 0u;
        scratch.participants[id.x].notified_by = NONE;
    }
    if must_recall() && is_admitted(id.x) {
        answers[id.x].progress.attempts = 0u;
        set_landing(requests[id.x].entity, vec4u(0u));
    }
}

// Tells the host how far the batch is, and once it is over, leaves nothing for the next to trip on.
@compute @workgroup_size(LIGHT)
fn close_drives(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        atomicStore(&queue.unfinished, select(unfinished_drives(), NONE, atomicLoad(&scratch.phase) == FAILED));
        atomicStore(&queue.lengths[0], atomicLoad(&scratch.participant_count));
    }
    let is_over = is_recorded() || unfinished_drives() == 0u;
    if is_over && is_berth(id.x) {
        scratch.participants[id.x].before = placement_of(scratch.participants[id.x].entity);
        scratch.participants[id.x].is_taken = 0u;
    }
    if is_over && is_admitted(id.x) {
        set_landing(requests[id.x].entity, vec4u(0u));
        movers[requests[id.x].entity].request = 0u;
    }
}
