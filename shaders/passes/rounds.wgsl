// Runs a batch of moves, walks or rotations in the rounds of `order.wgsl`. A file in `operations`
// supplies `swept_aabb_of`, `goes_far`, `travel` and `keep_rotation`. Counterpart: `src/operation.rs`.
//
// Requires: ROTATES, aimed_hull, goes_far, keep_rotation, swept_aabb_of, travel

// These limits bound the last round's time. Movers that are still left wait for the next submission.
const MAX_LEFTOVERS: u32 = 1024u;
const MAX_PASSES: u32 = 256u;

// A mover with fewer visits adds nothing to `queue.work_done`.
const MANY_VISITS: u32 = 1024u;

var<workgroup> last_busy_pass: atomic<u32>;
var<workgroup> agreed_pass: u32;

@compute @workgroup_size(LIGHT)
fn enlist(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) {
        let entity = requests[id.x].entity;
        movers[entity].request = id.x + 1u;
        if batch.keeps_aabbs == 0u {
            list_aabb(entity, swept_aabb_of(id.x));
        }
    }
}

// All rounds share this kernel, since a driver takes long to compile it.
@compute @workgroup_size(HEAVY)
fn move_queued(@builtin(global_invocation_id) id: vec3u) {
    let is_last = this_round.is_last != 0u;
    let queued = atomicLoad(&queue.lengths[this_round.index]);
    let length = select(queued, 0u, is_last && queued > MAX_LEFTOVERS);
    for (var passes = 1u; passes <= MAX_PASSES; passes++) {
        // A bit for each of this thread's places in the queue whose mover goes now.
        var going = u32(id.x < length);
        if is_last {
            going = ready_leftovers(id.x, length);
            // Nobody lands until all have looked, so who is left in the end does not depend on timing.
            storageBarrier();
        }
        for (; going != 0u; going &= going - 1u) {
            visits = 0u;
            if try_move(queue.entities[id.x + HEAVY * firstTrailingBit(going)]) && is_last {
                atomicSub(&queue.unfinished, 1u);
                atomicStore(&last_busy_pass, passes);
            }
            if visits >= MANY_VISITS {
                atomicAdd(&queue.work_done, visits / select(length, 1u, is_last));
            }
        }
        if !is_last || agree_on_last_busy_pass(id.x) != passes {
            break;
        }
    }
}

// The last round has one workgroup, whose threads take the places of the queue in turns.
fn ready_leftovers(thread: u32, length: u32) -> u32 {
    const_assert MAX_LEFTOVERS <= 32u * HEAVY;
    var ready = 0u;
    for (var place = thread; place < length && !is_worn_out(); place += HEAVY) {
        let me = queue.entities[place];
        ready |= u32(!has_landed(me) && is_ready(me)) << (place / HEAVY);
    }
    return ready;
}

fn agree_on_last_busy_pass(thread: u32) -> u32 {
    storageBarrier();
    workgroupBarrier();
    if thread == 0u {
        agreed_pass = atomicLoad(&last_busy_pass);
    }
    return workgroupUniformLoad(&agreed_pass);
}

fn try_move(me: u32) -> bool {
    if is_given_up() {
        set_landing(me, vec4u(~bitcast<vec3u>(entities[me].position), FINISHED));
        return true;
    }
    let number = movers[me].request - 1u;
    // Whoever is beyond a guessed AABB may still end a long move, and keep its footprint small.
    view = mover_view(number, select(movers[me].neighbour_count, NONE, batch.optimism == NO_LONG_WAY && goes_far(number)));
    begin_move(entities[me].position);
    let outcome = travel(number);
    let has_turned = ROTATES && (outcome.status & TURNED) != 0u;
    if KEEPS_TRAIL && entities[me].push > batch.rules.lowest_push && has_turned == ROTATES {
        find_passages(aimed_hull(me), number);
    }
    answers[number].outcome = outcome;
    for (var index = 0u; index < state.contacts; index++) {
        answers[number].contacts[index] = lists.contacts[index];
    }
    if !loops_still_run() {
        return false;
    }
    if batch.optimism != CERTAIN {
        let trodden = footprint(entities[me], lists.visited);
        if has_strayed(listed_aabb(me), trodden) {
            list_aabb(me, widened(listed_aabb(me), trodden));
            atomicAdd(&events.strays, 1u);
        }
    }
    set_landing(me, vec4u(~bitcast<vec3u>(outcome.position), outcome.status));
    return true;
}

// The batch will be run again with certain AABBs, so the rest need not move. Counterpart:
// `is_worth_another_guess`.
fn is_given_up() -> bool {
    return batch.optimism == NO_DEEP_PUSH && atomicLoad(&events.strays) > batch.request_count / 16u;
}

fn mover_view(number: u32, neighbour_count: u32) -> View {
    let me = requests[number].entity;
    return View(mover_sight(requests[number].filtering, me), rank_of(me, batch.rules.seed), neighbour_count);
}

// No more rounds will come for this request.
fn is_complete(number: u32) -> bool {
    return is_admitted(number) && (is_recorded() || atomicLoad(&queue.unfinished) == 0u);
}

@compute @workgroup_size(HEAVY)
fn sense_all(@builtin(global_invocation_id) id: vec3u) {
    if is_complete(id.x) && has_landed(requests[id.x].entity) {
        view = mover_view(id.x, NONE);
        let start = entities[view.sight.me].position;
        let outcome = answers[id.x].outcome;
        let line = Line(start, flush3(outcome.position - start), entities[view.sight.me].trigger_range);
        let passable = sense(view.sight, line, batch.rules.up, id.x);
        answers[id.x].outcome.status = select(outcome.status & ~FINISHED, outcome.status | passable.status, loops_still_run());
        answers[id.x].outcome.passable = passable.entity;
    }
}

// Nothing is applied unless all have landed within their swept AABBs and all events found room, so that
// the batch can be run again. A recorded batch keeps those who landed: each of them saw the others
// where they still are.
@compute @workgroup_size(LIGHT)
fn commit(@builtin(global_invocation_id) id: vec3u) {
    if is_complete(id.x) {
        let entity = requests[id.x].entity;
        let is_valid = atomicLoad(&events.count) <= batch.event_capacity && atomicLoad(&events.strays) == 0u;
        if has_landed(entity) && (is_recorded() || is_valid) {
            entities[entity].traits = (entities[entity].traits & ~MEMORY) | (answers[id.x].outcome.status & MEMORY);
            entities[entity].position = answers[id.x].outcome.position;
            keep_rotation(id.x);
        }
        set_landing(entity, vec4u(0u));
        movers[entity].request = 0u;
    }
}
