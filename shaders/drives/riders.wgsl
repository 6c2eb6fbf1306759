// Finding who stands on a driven entity, and carrying them. Twin: `src/drives/riders.rs`.

const RIDABLE: f32 = 0.7;

fn find_riders() {
    enqueue(context.sight.me, 0u);
    while context.queue != NONE {
        let place = dequeue();
        let carrier = scratch.participants[place].entity;
        scratch.participants[place].flags &= ~QUEUED;
        for (var actor = gather(carrier); actor != NONE; actor = next_found(actor)) {
            let participant = &scratch.participants[participant_of(actor)];
            if (participant.flags & RIDES) != 0u {
                continue;
            }
            let seat = seat_of(actor);
            if seat.obstacle.entity == carrier {
                participant.flags |= RIDES;
                participant.contact = ContactRecord(flush3(seat.point), actor, flush3(-seat.contact_normal), seat.obstacle.triangle);
                enqueue(actor, 0u);
            }
        }
    }
}

fn seat_of(actor: u32) -> Footing {
    let up = batch.rules.up;
    let hull = ellipsoid_in(entities[actor].obb);
    let position = entities[actor].position - up * (LEEWAY * hull.radius);
    claim(obb_bounds(hull.obb, position));
    look_as(actor, EVERYTHING);
    var footing = find_footing(hull, Feeler(position, up, up, RIDABLE, HUGE, false));
    if footing.grip != FIRM && (footing.grip == NO_GRIP || (entities[actor].traits & WAS_GROUNDED) == 0u) {
        footing.obstacle.entity = NONE;
    }
    return footing;
}

fn aim_pan(overlaps: Overlaps, pan: f32) {
    let before = actor_task.at;
    let angles = vec3f(flush(within_ten_turns(before.angles.x + pan)), before.angles.yz);
    let pose = pose_at(before.obb, stances[actor_task.actor], angles, batch.rules.up);
    actor_task.at = posed(flush3(before.position + (before.obb.offset - pose.obb.offset)), pose);
    actor_task.allowed = vec2f(overlaps.polygon.depth, overlaps.boxes.depth);
    actor_task.stage = AFTER_PAN;
    claim(obb_bounds(actor_task.at.obb, actor_task.at.position));
}

// The sweep that follows puts the rider into its new pose.
fn end_pan(overlaps: Overlaps) {
    let before = scratch.participants[participant_of(actor_task.actor)].before;
    actor_task.is_free = is_no_deeper(overlaps.polygon, actor_task.allowed.x) && is_no_deeper(overlaps.boxes, actor_task.allowed.y);
    if !actor_task.is_free {
        actor_task.at = before;
    }
    actor_task.wish = carried_way(before, actor_task.at, scratch.participants[participant_of(actor_task.actor)].contact);
    actor_task.stage = SWEEP;
}

fn is_no_deeper(now: Deepest, before: f32) -> bool {
    return now.depth <= max(before, TOUCHING * now.ulp);
}

fn carried_way(before: Placement, now: Placement, seat: ContactRecord) -> vec3f {
    let deck_then = scratch.participants[participant_of(context.sight.me)].before;
    let deck = placement_of(context.sight.me);
    let arm = flush3((before.position - seat.point) + before.obb.offset);
    let swung = turned(before, now, arm);
    let way = way_of(deck_then, deck, flush3(seat.point - deck_then.position));
    let normal = turned(deck_then, deck, -seat.normal);
    let thickness = select(length3(flush3(to_local(now.obb, normal)) * half_sizes(now.obb)), obb_thickness(now.obb, normal), seat.triangle == NONE);
    let ulp = max(obb_ulp(now.obb, now.position + way), obb_ulp(deck.obb, deck.position));
    let rise = flush((thickness + SKIN * ulp) - dot3(swung, normal));
    return flush3(way + ((swung - arm) + normal * rise));
}
