// Finds out who may go, in rounds that give the results of a batch's serial order.
//
// A mover may go once every mover with a lower rank, that it can meet within its swept AABB, has
// landed. Each round queues those who may go and then moves them, so that no thread of the heavy kernel
// idles. The last round queues all who are left, and one workgroup works through them.

// Past this many visits to obstacles, a submission leaves the other movers to the next one, so that no
// watchdog ends it.
const WORK_BUDGET: u32 = 1u << 17u;

struct Round {
    index: u32,
    is_last: u32,
}

@group(0) @binding(2) var<uniform> this_round: Round;

@compute @workgroup_size(MAX_ROUNDS)
fn begin_rounds(@builtin(local_invocation_index) round: u32) {
    atomicStore(&queue.unfinished, 0u);
    atomicStore(&queue.work_done, 0u);
    atomicStore(&queue.lengths[round], 0u);
    atomicStore(&round_groups[round][0], 0u);
    atomicStore(&round_groups[round][1], 1u);
    atomicStore(&round_groups[round][2], 1u);
}

// This kernel and `queue_ready` go by slot, so that the threads of a workgroup work near each other.
@compute @workgroup_size(LIGHT)
fn find_neighbours(@builtin(global_invocation_id) id: vec3u) {
    let me = slots[id.x].entity;
    if movers[me].request == 0u {
        return;
    }
    var count = 0u;
    var earlier = 0u;
    var near = overlapping(me);
    let sight = sight_of(me);
    while count <= MAX_NEIGHBOURS {
        let entity = next_neighbour(&near, sight);
        if entity == NONE {
            break;
        }
        if count < MAX_NEIGHBOURS {
            movers[me].neighbours[count] = entity;
            earlier |= u32(goes_before(entity, me)) << count;
        }
        count++;
    }
    movers[me].neighbour_count = select(NONE, count, count <= MAX_NEIGHBOURS && loops_still_run());
    movers[me].earlier = earlier;
}

@compute @workgroup_size(LIGHT)
fn queue_ready(@builtin(global_invocation_id) id: vec3u) {
    let is_last = this_round.is_last != 0u;
    var me = NONE;
    var goes = false;
    // After an empty round nobody else has become ready.
    if is_last || this_round.index == 0u || atomicLoad(&queue.lengths[this_round.index - 1u]) != 0u {
        me = slots[id.x].entity;
        goes = movers[me].request != 0u && !has_landed(me) && (is_last || (!is_worn_out() && is_ready(me)));
    }
    let place = claim_place(goes);
    if !goes {
        return;
    }
    queue.entities[place] = me;
    if is_last {
        atomicAdd(&queue.unfinished, 1u);
    }
    if place % HEAVY == 0u {
        atomicMax(&round_groups[this_round.index][0], select(place / HEAVY + 1u, 1u, is_last));
    }
}

fn is_worn_out() -> bool {
    return atomicLoad(&queue.work_done) > WORK_BUDGET;
}

fn is_ready(me: u32) -> bool {
    if movers[me].neighbour_count == NONE {
        var near = overlapping(me);
        let sight = sight_of(me);
        var entity = me;
        while entity != NONE && (!goes_before(entity, me) || has_landed(entity)) {
            entity = next_neighbour(&near, sight);
        }
        return entity == NONE && loops_still_run();
    }
    var earlier = movers[me].earlier;
    while earlier != 0u && has_landed(movers[me].neighbours[firstTrailingBit(earlier)]) {
        earlier &= earlier - 1u;
    }
    movers[me].earlier = earlier;
    return earlier == 0u;
}

fn overlapping(me: u32) -> Traversal {
    return traversal_of(batch.entity_root, standing(listed_aabb(me)));
}

fn sight_of(me: u32) -> Sight {
    return mover_sight(requests[movers[me].request - 1u].filtering, me);
}

fn next_neighbour(near: ptr<function, Traversal>, sight: Sight) -> u32 {
    var entity = NONE;
    loop {
        entity = next_in_full_bvh(near, 0.0, obstacle_interest(sight, true));
        if entity == NONE || can_meet(sight, entity, entities[entity].traits, entities[entity].push) {
            break;
        }
    }
    return entity;
}

fn goes_before(entity: u32, me: u32) -> bool {
    return rank_of(entity, batch.rules.seed) < rank_of(me, batch.rules.seed) && movers[entity].request != 0u;
}
