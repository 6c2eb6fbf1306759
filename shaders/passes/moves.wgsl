// A batch of moves, in rounds that give the results of its serial order.
//
// A mover may go once every mover with an earlier turn, whose reach meets its own, has landed.
// Each round queues those who may go and then moves them, so that no thread of the heavy kernel
// idles. The last round queues all who are left, and one workgroup works through them.

// These bound the last round's time. If movers are still left, the host adds more rounds.
const MAX_LEFTOVERS: u32 = 1024u;
const MAX_PASSES: u32 = 256u;

struct Round {
    index: u32,
    is_last: u32,
}

@group(0) @binding(2) var<uniform> this_round: Round;

var<workgroup> last_busy_pass: atomic<u32>;
var<workgroup> agreed_pass: u32;

@compute @workgroup_size(LIGHT)
fn enlist(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count {
        movers[move_requests[id.x].entity].request = id.x + 1u;
    }
}

// This and `queue_ready` go by slot, so that the threads of a workgroup work near each other.
@compute @workgroup_size(LIGHT)
fn find_neighbours(@builtin(global_invocation_id) id: vec3u) {
    let me: u32 = slots[id.x].entity;
    if movers[me].request == 0u {
        return;
    }
    var count: u32 = 0u;
    var earlier: u32 = 0u;
    begin_walk_within_reach(me);
    while count <= MAX_NEIGHBOURS {
        let entity: u32 = next_leaf(0.0);
        if entity == NONE {
            break;
        }
        if entity != me && count < MAX_NEIGHBOURS {
            movers[me].neighbours[count] = entity;
            earlier |= u32(goes_before(entity, me)) << count;
        }
        count += u32(entity != me);
    }
    movers[me].neighbour_count = select(NONE, count, count <= MAX_NEIGHBOURS && loops_still_run());
    movers[me].earlier = earlier;
}

@compute @workgroup_size(LIGHT)
fn queue_ready(@builtin(global_invocation_id) id: vec3u) {
    let me: u32 = slots[id.x].entity;
    if movers[me].request == 0u || has_landed(me) {
        return;
    }
    if this_round.is_last != 0u {
        atomicAdd(&queue.unfinished, 1u);
    } else if !is_ready(me) {
        return;
    }
    let place: u32 = atomicAdd(&queue.lengths[this_round.index], 1u);
    queue.entities[place] = me;
    if place % HEAVY == 0u {
        atomicMax(&round_groups[this_round.index][0], select(place / HEAVY + 1u, 1u, this_round.is_last != 0u));
    }
}

// All rounds share this kernel, since a driver takes long to compile it.
@compute @workgroup_size(HEAVY)
fn move_queued(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let is_last: bool = this_round.is_last != 0u;
    let queued: u32 = atomicLoad(&queue.lengths[this_round.index]);
    let length: u32 = select(queued, 0u, is_last && queued > MAX_LEFTOVERS);
    for (var passes: u32 = 1u; passes <= MAX_PASSES; passes++) {
        for (var place: u32 = id.x; place < length; place += groups.x * HEAVY) {
            let me: u32 = queue.entities[place];
            if (!is_last || (!has_landed(me) && is_ready(me))) && try_move(me) && is_last {
                atomicSub(&queue.unfinished, 1u);
                atomicStore(&last_busy_pass, passes);
            }
        }
        if !is_last || agree_on_last_busy_pass(id.x) != passes {
            break;
        }
    }
}

fn agree_on_last_busy_pass(thread: u32) -> u32 {
    storageBarrier();
    workgroupBarrier();
    if thread == 0u {
        agreed_pass = atomicLoad(&last_busy_pass);
    }
    return workgroupUniformLoad(&agreed_pass);
}

// Nothing is applied unless all have landed.
@compute @workgroup_size(LIGHT)
fn commit(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count && atomicLoad(&queue.unfinished) == 0u {
        let entity: u32 = move_requests[id.x].entity;
        entities[entity].position = bitcast<vec3f>(~landing_of(entity));
        set_landing(entity, vec3u(0u));
        movers[entity].request = 0u;
    }
}

fn try_move(me: u32) -> bool {
    let request: u32 = movers[me].request - 1u;
    view = View(me, true, movers[me].neighbour_count);
    let outcome: MoveOutcome = run_move(entities[me], move_requests[request], batch.push_out);
    if !loops_still_run() {
        return false;
    }
    move_outcomes[request] = outcome;
    set_landing(me, ~bitcast<vec3u>(outcome.position));
    return true;
}

fn is_ready(me: u32) -> bool {
    if movers[me].neighbour_count == NONE {
        begin_walk_within_reach(me);
        var entity: u32 = me;
        while entity != NONE && (!goes_before(entity, me) || has_landed(entity)) {
            entity = next_leaf(0.0);
        }
        return entity == NONE && loops_still_run();
    }
    var earlier: u32 = movers[me].earlier;
    while earlier != 0u && has_landed(movers[me].neighbours[firstTrailingBit(earlier)]) {
        earlier &= earlier - 1u;
    }
    movers[me].earlier = earlier;
    return earlier == 0u;
}

fn begin_walk_within_reach(me: u32) {
    let reach: Bounds = reach_of(entities[me], move_requests[movers[me].request - 1u], batch.push_out);
    begin_walk(Path(reach, vec3f(HUGE)), true);
}

fn goes_before(entity: u32, me: u32) -> bool {
    return turn_of(entity, batch.seed) < turn_of(me, batch.seed) && movers[entity].request != 0u;
}

fn has_landed(entity: u32) -> bool {
    return all(landing_of(entity) != vec3u(0u));
}
