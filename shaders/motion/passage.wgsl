// The entities that a mover went through. Twin: `src/motion/passage.rs`.

fn find_passages(obb: Obb, request: u32) {
    let hull: Ellipsoid = ellipsoid_in(obb);
    var bounds: Bounds = NO_BOUNDS;
    for (var index: u32 = 0u; index < journey.waypoints; index++) {
        bounds = bounds_union(bounds, obb_bounds(obb, lists.trail[index]));
    }
    begin_entities(standing(bounds));
    loop {
        let entity: u32 = next_entity(0.0);
        if entity == NONE {
            break;
        }
        if !is_pushed(view.sight, entity, entities[entity].traits, entities[entity].push) {
            continue;
        }
        for (var end: u32 = 1u; end < journey.waypoints; end++) {
            let leg: Leg = traced_leg(obb, lists.trail[end - 1u], tidy3(lists.trail[end] - lists.trail[end - 1u]));
            let impact: Impact = impact_on(entity, hull, leg);
            if impact.time != HUGE {
                let contact: ContactRecord = contact_at(hull, leg, impact);
                add_event(EventRecord(contact.point, entity, contact.normal, request));
                break;
            }
        }
    }
}

fn impact_on(entity: u32, hull: Ellipsoid, leg: Leg) -> Impact {
    let search: Search = leg_search(hull, leg);
    var earliest: Impact = NO_IMPACT;
    var limit: f32 = 1.0;
    begin_parts(entity, search, limit);
    loop {
        let obstacle: Obstacle = next_part(limit);
        if !is_obstacle(obstacle) {
            break;
        }
        limit = keep_earliest(hull, leg, search, obstacle, &earliest);
    }
    return earliest;
}
