// Finding who stands on a driven entity, and carrying them. Twin: `src/drives/riders.rs`.

const RIDABLE: f32 = 0.7;

fn find_riders() {
    enqueue(convoy.sight.me, 0u);
    while convoy.queue != NONE {
        let place = dequeue();
        let carrier = yard.berths[place].entity;
        yard.berths[place].flags &= ~QUEUED;
        for (var actor = gather(carrier); actor != NONE; actor = next_found(actor)) {
            let berth = &yard.berths[berth_of(actor)];
            if (berth.flags & RIDES) != 0u {
                continue;
            }
            let seat = seat_of(actor);
            if seat.obstacle.entity == carrier {
                berth.flags |= RIDES;
                berth.contact = ContactRecord(tidy3(seat.point), actor, tidy3(-seat.contact_normal), seat.obstacle.triangle);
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
    let before = errand.at;
    let angles = vec3f(tidy(within_ten_turns(before.angles.x + pan)), before.angles.yz);
    let pose = pose_at(before.obb, stances[errand.actor], angles, batch.rules.up);
    errand.at = posed(tidy3(before.position + (before.obb.offset - pose.obb.offset)), pose);
    errand.allowed = vec2f(overlaps.polygon.depth, overlaps.boxes.depth);
    errand.stage = AFTER_PAN;
    claim(obb_bounds(errand.at.obb, errand.at.position));
}

// The sweep that follows puts the rider into its new pose.
fn end_pan(overlaps: Overlaps) {
    let before = yard.berths[berth_of(errand.actor)].before;
    errand.is_free = is_no_deeper(overlaps.polygon, errand.allowed.x) && is_no_deeper(overlaps.boxes, errand.allowed.y);
    if !errand.is_free {
        errand.at = before;
    }
    errand.wish = carried_way(before, errand.at, yard.berths[berth_of(errand.actor)].contact);
    errand.stage = SWEEP;
}

fn is_no_deeper(now: Deepest, before: f32) -> bool {
    return now.depth <= max(before, TOUCHING * now.step);
}

fn carried_way(before: Placement, now: Placement, seat: ContactRecord) -> vec3f {
    let deck_then = yard.berths[berth_of(convoy.sight.me)].before;
    let deck = placement_of(convoy.sight.me);
    let arm = tidy3((before.position - seat.point) + before.obb.offset);
    let swung = turned(before, now, arm);
    let way = way_of(deck_then, deck, tidy3(seat.point - deck_then.position));
    let normal = turned(deck_then, deck, -seat.normal);
    let thickness = select(length3(tidy3(to_local(now.obb, normal)) * half_sizes(now.obb)), obb_thickness(now.obb, normal), seat.triangle == NONE);
    let step = max(obb_step(now.obb, now.position + way), obb_step(deck.obb, deck.position));
    let rise = tidy((thickness + SKIN * step) - dot3(swung, normal));
    return tidy3(way + ((swung - arm) + normal * rise));
}
