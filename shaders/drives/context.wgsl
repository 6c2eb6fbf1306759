// A driven entity and the actors near it, which move in place and can be put back.
// Twin: `src/drives/context.rs`.

const LEEWAY: f32 = 0x1p-9f;

struct DriveContext {
    sight: Sight,
    request: u32,
    blocker: u32,
    // The first entity aboard, and the first participant in the queue.
    aboard: u32,
    queue: u32,
    scope: u32,
    drift: f32,
    // The drive's swept AABB. Other drives may be at work outside it.
    swept_aabb: Aabb,
    // The drive has left its swept AABB or has too many participants, so the batch must be taken back.
    is_void: bool,
}

var<private> context: DriveContext;

// Nothing outside the swept AABB is ever written, so no two threads share an entity.
fn claim(bounds: Aabb) -> bool {
    context.is_void = context.is_void || has_strayed(context.swept_aabb, bounds);
    return !context.is_void;
}

fn aabb_at(entity: u32, placement: Placement) -> Aabb {
    var record = entities[entity];
    record.position = placement.position;
    record.obb = placement.obb;
    return entity_aabb(record);
}

fn put(entity: u32, placement: Placement) {
    let aabb = aabb_at(entity, placement);
    if claim(aabb) {
        let listed = listed_aabb(entity);
        context.drift = max(context.drift, 1.01 * largest(max(listed.low - aabb.low, aabb.high - listed.high)));
        set_placement(entity, placement);
    }
}

// Returns whether the batch can go on.
fn take_aboard(entity: u32) -> bool {
    let aabb = entity_aabb(entities[entity]);
    if !claim(aabb) || !(is_participant(entity) || add_participant(entity, aabb)) {
        context.is_void = true;
        return false;
    }
    let participant = &scratch.participants[participant_of(entity)];
    if participant.flags == 0u {
        participant.before = placement_of(entity);
        participant.flags = ABOARD;
        participant.pushes = 0u;
        participant.holds = 0u;
        participant.next_aboard = context.aboard;
        context.aboard = entity;
    }
    return true;
}

// Returns the first of a list that `next_found` goes through.
fn gather(entity: u32) -> u32 {
    let before = scratch.participants[participant_of(entity)].before;
    let then = aabb_at(entity, before);
    let swept = padded(bounds_union(then, entity_aabb(entities[entity])), LEEWAY * radius_about(before.position, then));
    var near = bvh_along(standing(with_drift(swept)));
    var found = NONE;
    claim(swept);
    while !context.is_void {
        let other = next_actor(&near, context.sight, swept);
        visits++;
        if other == NONE {
            break;
        }
        if other != entity && take_aboard(other) {
            scratch.participants[participant_of(other)].next_found = found;
            found = other;
        }
    }
    return found;
}

fn next_found(entity: u32) -> u32 {
    return scratch.participants[participant_of(entity)].next_found;
}

// The next actor within `bounds` that a drive with this sight meets, or NONE.
fn next_actor(near: ptr<function, Traversal>, sight: Sight, bounds: Aabb) -> u32 {
    var interest = obstacle_interest(sight, false);
    interest.push = NOBODY.highest_push;
    var entity = NONE;
    while (sight.mode & PASSABLE) == 0u {
        entity = next_in_full_bvh(near, 0.0, interest);
        if entity == NONE
            || (is_seen(sight, entity, entities[entity].traits)
                && is_actor(entity)
                && bounds_meet(bounds, obb_bounds(entities[entity].obb, entities[entity].position))) {
            break;
        }
    }
    return entity;
}

fn end_substep() {
    context.queue = NONE;
    while context.aboard != NONE {
        let entity = context.aboard;
        let participant = &scratch.participants[participant_of(entity)];
        if context.blocker != NONE {
            set_placement(entity, participant.before);
        } else {
            let now = placement_of(entity);
            participant.has_turned |= u32(any(now.angles != participant.before.angles) || !has_same_axes(participant.before, now));
            if (participant.flags & STRUCK) != 0u {
                notify(participant.contact);
            }
        }
        participant.flags = 0u;
        context.aboard = participant.next_aboard;
    }
}

fn notify(contact: ContactRecord) {
    let participant = participant_of(contact.entity);
    if scratch.participants[participant].notified_by != context.request && (entities[contact.entity].traits & IMPACT_EVENT) != 0u {
        add_event(EventRecord(contact.point, contact.entity, contact.normal, context.request));
    }
    scratch.participants[participant].notified_by = context.request;
}

fn radius_about(origin: vec3f, bounds: Aabb) -> f32 {
    return length3(max(abs(bounds.low - origin), abs(bounds.high - origin)));
}
