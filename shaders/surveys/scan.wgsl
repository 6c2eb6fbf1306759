// Scans: the entities whose origins are near a point. Twin: `src/surveys/scan.rs`.
//
// Requires: add_finding, bvh_along, clear_findings, farthest_finding, is_full, next_in_full_bvh, own_sight, position_of, traits_of

fn run_scan(request: ScanRecord) {
    let mode = request.filtering.mode;
    var start = request.start;
    if (mode & AT_ENTITY) != 0u {
        start = position_of(request.me);
    }
    let toward = normalize3(request.toward);
    let cosine = sine_cosine(0.5 * request.angle).y;
    var reach = begin_reach(request.range, request.most);
    loop {
        clear_findings(request.most);
        var origins = bvh_along(line_path(start, vec3f(0.0), reach.radius));
        loop {
            let entity = next_in_full_bvh(&origins, 0.0, scanner_interest(own_sight()));
            if entity == NONE || !keeps_looking(&reach) {
                break;
            }
            let origin = position_of(entity);
            let way = flush3(origin - start);
            let distance = flush(length3(way));
            if distance <= min(reach.radius, farthest_finding())
                && is_listed(own_sight(), entity, traits_of(entity))
                && (request.angle >= ALL_AROUND || flush(dot3(way, toward) - cosine * distance) >= 0.0)
                && ((mode & IN_SIGHT) == 0u || is_in_sight(entity, start, way))
            {
                add_finding(Finding(ContactRecord(origin, entity, vec3f(0.0), NONE), distance, 0.0, 0u, 0u));
            }
        }
        if !must_look_again(&reach, is_full()) {
            break;
        }
    }
}

fn is_listed(sight: Sight, entity: u32, traits: u32) -> bool {
    return is_seen(sight, entity, traits) && ((traits & PASSABLE) == 0u || is_content(sight, entity, traits));
}

fn is_in_sight(entity: u32, start: vec3f, way: vec3f) -> bool {
    let hit = trace_ray(start, way, false);
    let beyond = abs(dot3((start - hit.contact.point) + way, hit.contact.normal));
    return (hit.status & CONTACT_COUNT) == 0u
        || hit.contact.entity == entity
        || beyond <= PADDING * ulp_of(max(max_norm(start), max_norm(way)));
}
