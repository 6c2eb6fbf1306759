// Finds the entities that a mover went through, for their push events. Twin: `src/motion/passage.rs`.
//
// Requires: add_event, begin_entities, begin_parts, next_entity, next_part, own_sight, push_of
// Requires: traits_of

fn find_passages(obb: Obb, request: u32) {
    let hull = ellipsoid_in(obb);
    var bounds = NO_BOUNDS;
    for (var index = 0u; index < state.waypoints; index++) {
        bounds = bounds_union(bounds, obb_bounds(obb, lists.trail[index]));
    }
    begin_entities(standing(bounds));
    loop {
        let entity = next_entity(0.0);
        if entity == NONE {
            break;
        }
        if !is_pushed(own_sight(), entity, traits_of(entity), push_of(entity)) {
            continue;
        }
        for (var end = 1u; end < state.waypoints; end++) {
            let leg = traced_leg(obb, lists.trail[end - 1u], flush3(lists.trail[end] - lists.trail[end - 1u]));
            let impact = impact_on(entity, hull, leg);
            if impact.time != HUGE {
                let contact = contact_at(hull, leg, impact);
                add_event(EventRecord(contact.point, entity, contact.normal, request));
                break;
            }
        }
    }
}

fn impact_on(entity: u32, hull: Ellipsoid, leg: Leg) -> Impact {
    let search = leg_search(hull, leg);
    parked_impact[0] = NO_IMPACT;
    var limit = 1.0;
    begin_parts(entity, search, limit);
    loop {
        let obstacle = next_part(limit);
        if !is_obstacle(obstacle) {
            break;
        }
        limit = keep_earliest(hull, leg, search, obstacle, false);
    }
    return parked_impact[fence];
}
