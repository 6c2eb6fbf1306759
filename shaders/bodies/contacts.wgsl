// The narrow phase of one body: all that it touches, as contact manifolds.
// Twin: `src/bodies/contacts.rs`.
//
// Requires: begin_body_search, bvh_along, next_in_full_bvh, next_obstacle, own_sight, push_of
// Requires: record_of, span_of, traits_of

// With more touches than this, each pass over them searches and measures all again.
const KEPT_TOUCHES: u32 = 24u;

struct KeptTouch {
    nearness: Nearness,
    obstacle: Obstacle,
}

struct Touches {
    path: Path,
    own_ulp: f32,
    // The entity whose manifolds are being found, or NONE for the level.
    entity: u32,
    // The touches that this pass has had, or NONE before the first pass.
    next: u32,
    // The number of touches, or NONE unless all are kept.
    count: u32,
    kept: array<KeptTouch, KEPT_TOUCHES>,
}

var<private> touches: Touches;

fn body_sight(filtering: FilterRecord, me: u32) -> Sight {
    var sight = tracer_sight(filtering, NONE);
    sight.me = me;
    sight.mode |= USE_SHAPE;
    return sight;
}

fn takes_part(filtering: FilterRecord, entity: u32, traits: u32) -> bool {
    return (traits & BODY) != 0u && (traits & PASSABLE) == 0u && is_seen(body_sight(filtering, NONE), entity, traits);
}

fn is_partner(sight: Sight, entity: u32) -> bool {
    let traits = traits_of(entity);
    if (traits & BODY) == 0u {
        return is_met_as_polygons(sight, traits) && push_of(entity) >= push_of(sight.me);
    }
    let span = span_of(sight.me);
    return select((span < span_of(entity)), (sight.me < entity), span == span_of(entity));
}

fn find_contacts(margin: f32) {
    let sight = own_sight();
    let own = record_of(sight.me);
    let girth = girth_of(own);
    let prober = Prober(sight.me, own.position, body_core(own, vec3f(0.0)), smallest(girth.half), margin);
    touches.path = standing(girth_bounds(girth, own.position, margin));
    touches.own_ulp = girth_ulp(girth, own.position);
    touches.entity = NONE;
    var partners = bvh_along(touches.path);
    loop {
        touches.next = NONE;
        find_manifolds(prober);
        var entity = NONE;
        loop {
            entity = next_in_full_bvh(&partners, 0.0, obstacle_interest(sight, false));
            if entity == NONE || (entity_blocks(sight, entity, traits_of(entity), push_of(entity)) && is_partner(sight, entity)) {
                break;
            }
        }
        if entity == NONE {
            break;
        }
        touches.entity = entity;
    }
}

fn begin_touches() {
    touches.count = select(NONE, touches.next, touches.next <= KEPT_TOUCHES);
    touches.next = 0u;
    if touches.count != NONE {
        return;
    }
    let is_body = touches.entity != NONE && (traits_of(touches.entity) & BODY) != 0u;
    begin_body_search(shape_search(touches.path, vec3f(0.0)), select(NONE, touches.entity, is_body));
}

// The next touch of this pass. Its obstacle is NO_OBSTACLE once there are no more.
fn next_touch(prober: Prober) -> BodyTouch {
    var touch: BodyTouch;
    loop {
        touch.obstacle = NO_OBSTACLE;
        if touches.count == NONE {
            touch.obstacle = next_obstacle(0.0);
        } else if touches.next < touches.count {
            touch.obstacle = touches.kept[touches.next].obstacle;
        }
        if !is_obstacle(touch.obstacle) {
            break;
        }
        let other = touch.obstacle.entity;
        if other != touches.entity && other != NONE && (touch.obstacle.triangle == NONE || !is_partner(own_sight(), other)) {
            continue;
        }
        let found = find_core(touch.obstacle);
        touch.core = core_from(found.core, prober.position);
        touch.ulp = max(touches.own_ulp, found.ulp);
        if touches.count != NONE {
            touch.nearness = touches.kept[touches.next].nearness;
            break;
        }
        if bounds_meet(touches.path.start, found.bounds) {
            let range = prober.margin + TOUCHING * touch.ulp;
            touch.nearness = nearness_of(prober.core, touch.core, range, touch.ulp);
            if touch.nearness.gap <= range {
                touches.kept[min(touches.next, KEPT_TOUCHES - 1u)] = KeptTouch(touch.nearness, touch.obstacle);
                break;
            }
        }
    }
    touches.next += u32(is_obstacle(touch.obstacle));
    return touch;
}

fn shape_search(path: Path, delta: vec3f) -> Search {
    return Search(path, path, delta, 1.0, true);
}
