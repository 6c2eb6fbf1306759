// A driven entity and the actors near it, which move in place and can be put back.
// Twin: `src/drives/convoy.rs`.

const LEEWAY: f32 = 0x1p-9f;

struct Convoy {
    sight: Sight,
    request: u32,
    blocker: u32,
    // The first entity aboard, and the first berth in the queue.
    aboard: u32,
    queue: u32,
    scope: u32,
    drift: f32,
    // Other drives may be at work outside this.
    reach: Bounds,
    // It has left its reach or found no berth, so the batch must be taken back.
    is_void: bool,
}

var<private> convoy: Convoy;

// Nothing outside the reach is ever written, so no two threads share an entity.
fn claim(bounds: Bounds) -> bool {
    convoy.is_void = convoy.is_void || has_strayed(convoy.reach, bounds);
    return !convoy.is_void;
}

fn bulk_at(entity: u32, placement: Placement) -> Bounds {
    var record = entities[entity];
    record.position = placement.position;
    record.obb = placement.obb;
    return bulk_bounds(record);
}

fn put(entity: u32, placement: Placement) {
    let bulk = bulk_at(entity, placement);
    if claim(bulk) {
        let listed = listed_reach(entity);
        convoy.drift = max(convoy.drift, 1.01 * largest(max(listed.low - bulk.low, bulk.high - listed.high)));
        set_placement(entity, placement);
    }
}

// Returns whether the batch can go on.
fn take_aboard(entity: u32) -> bool {
    let bulk = bulk_bounds(entities[entity]);
    if !claim(bulk) || !(has_berth(entity) || take_berth(entity, bulk)) {
        convoy.is_void = true;
        return false;
    }
    let berth = &yard.berths[berth_of(entity)];
    if berth.flags == 0u {
        berth.before = placement_of(entity);
        berth.flags = ABOARD;
        berth.pushes = 0u;
        berth.holds = 0u;
        berth.next_aboard = convoy.aboard;
        convoy.aboard = entity;
    }
    return true;
}

// Returns the first of a list that `next_found` goes through.
fn gather(entity: u32) -> u32 {
    let before = yard.berths[berth_of(entity)].before;
    let then = bulk_at(entity, before);
    let swept = padded(bounds_union(then, bulk_bounds(entities[entity])), LEEWAY * radius_about(before.position, then));
    var near = traversal_of(batch.entity_root, standing(with_drift(swept)));
    var found = NONE;
    claim(swept);
    while !convoy.is_void {
        let other = next_actor(&near, convoy.sight, swept);
        visits++;
        if other == NONE {
            break;
        }
        if other != entity && take_aboard(other) {
            yard.berths[berth_of(other)].next_found = found;
            found = other;
        }
    }
    return found;
}

fn next_found(entity: u32) -> u32 {
    return yard.berths[berth_of(entity)].next_found;
}

// The next actor within `bounds` that a drive with this sight meets, or NONE.
fn next_actor(near: ptr<function, Traversal>, sight: Sight, bounds: Bounds) -> u32 {
    var interest = obstacle_interest(sight, false);
    interest.push = NOBODY.highest_push;
    var entity = NONE;
    while (sight.mode & PASSABLE) == 0u {
        entity = next_in_full_tree(near, 0.0, interest);
        if entity == NONE
            || (is_seen(sight, entity, entities[entity].traits)
                && is_actor(entity)
                && bounds_meet(bounds, obb_bounds(entities[entity].obb, entities[entity].position))) {
            break;
        }
    }
    return entity;
}

fn disembark() {
    convoy.queue = NONE;
    while convoy.aboard != NONE {
        let entity = convoy.aboard;
        let berth = &yard.berths[berth_of(entity)];
        if convoy.blocker != NONE {
            set_placement(entity, berth.before);
        } else {
            let now = placement_of(entity);
            berth.has_turned |= u32(any(now.angles != berth.before.angles) || !has_same_axes(berth.before, now));
            if (berth.flags & STRUCK) != 0u {
                notify(berth.contact);
            }
        }
        berth.flags = 0u;
        convoy.aboard = berth.next_aboard;
    }
}

fn notify(contact: ContactRecord) {
    let berth = berth_of(contact.entity);
    if yard.berths[berth].notified_by != convoy.request && (entities[contact.entity].traits & IMPACT_EVENT) != 0u {
        add_event(EventRecord(contact.point, contact.entity, contact.normal, convoy.request));
    }
    yard.berths[berth].notified_by = convoy.request;
}

fn radius_about(origin: vec3f, bounds: Bounds) -> f32 {
    return length3(max(abs(bounds.low - origin), abs(bounds.high - origin)));
}
