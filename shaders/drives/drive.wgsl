// A whole drive, in substeps. A substep that would crush an actor is taken back and halved.
// Twin: `src/drives/drive.rs`.
//
// Requires: has_patience

const MAX_ATTEMPTS: u32 = 192u;
const MAX_PUSHES: u32 = 16u;
const CLOSE: f32 = 0x1p-12f;

// A drive can pause between substeps, and go on in another dispatch.
struct Progress {
    start: Placement,
    done: u32,
    stride: u32,
    // The substeps that were tried; zero until the drive has begun.
    attempts: u32,
    has_succeeded: u32,
}

// Goes on with a drive, and returns whether it has ended.
fn drive(number: u32) -> bool {
    let driven = context.sight.me;
    let up = batch.rules.up;
    let progress = &answers[number].progress;
    if progress.attempts == 0u {
        progress.start = placement_of(driven);
    }
    let route = route_of(progress.start, stances[driven], answers[number].request, up);
    let aabb = aabb_at(driven, route.start);
    let length = route_length(route, radius_about(route.start.position, aabb));
    if progress.attempts == 0u {
        let is_there = all(route.start.position == route.end.position) && all(route.start.angles == route.end.angles);
        claim(aabb);
        progress.done = select(0u, WHOLE_WAY, is_there);
        progress.stride = longest_stride(route);
        progress.has_succeeded = 0u;
    }
    var has_ended = progress.done == WHOLE_WAY;
    while !has_ended && !context.is_void && has_patience() {
        let next = min(progress.done + progress.stride, WHOLE_WAY);
        let share = share_of(next) - share_of(progress.done);
        substep(placement_along(route, stances[driven], next, up), flush(route.angle * dot3(route.axis, up) * share), route.is_level);
        end_substep();
        if context.blocker == NONE {
            progress.stride = min(progress.stride << progress.has_succeeded, longest_stride(route));
            progress.done = next;
            has_ended = next == WHOLE_WAY;
        } else {
            answers[number].contacts[0] = scratch.participants[participant_of(context.blocker)].contact;
            answers[number].contacts[0].triangle = NONE;
            progress.stride = (next - progress.done) / 2u;
            has_ended = progress.stride == 0u || length * share <= close_enough(context.blocker);
        }
        progress.has_succeeded = u32(context.blocker == NONE);
        progress.attempts++;
        has_ended = has_ended || progress.attempts == MAX_ATTEMPTS;
    }

    let is_blocked = progress.done != WHOLE_WAY;
    if has_ended && is_blocked && !context.is_void {
        notify(answers[number].contacts[0]);
    }
    answers[number].outcome = Outcome(entities[driven].position, FINISHED | u32(is_blocked), stances[driven].angles, 0u);
    return has_ended;
}

fn substep(next: Placement, pan: f32, is_level: bool) {
    let driven = context.sight.me;
    context.blocker = NONE;
    if !take_aboard(driven) {
        return;
    }
    find_riders();
    put(driven, next);
    enqueue(driven, 0u);
    // One loop has the twin's three, so that one call runs all actors' tasks. First come the riders,
    // who have no pusher. Then each pusher is itself shoved by the driven entity, and shoves those near
    // it.
    var pusher = NONE;
    var actor = context.aboard;
    var wave = 0u;
    while !context.is_void && (actor != NONE || (context.blocker == NONE && context.queue != NONE)) {
        if actor == NONE {
            let place = dequeue();
            pusher = scratch.participants[place].entity;
            wave = scratch.participants[place].wave;
            actor = pusher;
        }
        let participant = &scratch.participants[participant_of(actor)];
        if actor != driven && (pusher != NONE || (participant.flags & RIDES) != 0u) {
            let is_free = run_actor_task(select(pusher, driven, actor == pusher), actor, wave, pan);
            if pusher == NONE && !(is_free && is_level) {
                enqueue(actor, 1u);
            }
        }
        if actor != pusher {
            actor = select(participant.next_found, participant.next_aboard, pusher == NONE);
            continue;
        }
        participant.flags &= ~QUEUED;
        participant.pushes++;
        context.blocker = select(context.blocker, pusher, participant.pushes > MAX_PUSHES);
        actor = gather(pusher);
    }
}

fn close_enough(blocker: u32) -> f32 {
    let obb = entities[blocker].obb;
    return max(CLOSE * smallest(half_sizes(obb)), CORE * obb_ulp(obb, entities[blocker].position));
}
