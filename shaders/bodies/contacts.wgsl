// The narrow phase of one body: all that it touches, as contact manifolds. Twin:
// `src/bodies/contacts.rs`.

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
    let traits = entities[entity].traits;
    if (traits & BODY) == 0u {
        return is_met_as_polygons(sight, traits) && entities[entity].push >= entities[sight.me].push;
    }
    let span = entities[sight.me].obb.span;
    return select((span < entities[entity].obb.span), (sight.me < entity), span == entities[entity].obb.span);
}

fn find_contacts(margin: f32) {
    let sight = view.sight;
    let own = entities[sight.me];
    let girth = girth_of(own);
    let prober = Prober(sight.me, own.position, body_core(own, vec3f(0.0)), smallest(girth.half), margin);
    touches.path = standing(girth_bounds(girth, own.position, margin));
    touches.own_ulp = girth_ulp(girth, own.position);
    touches.entity = NONE;
    var partners = traversal_of(batch.entity_root, touches.path);
    loop {
        touches.next = NONE;
        find_manifolds(prober);
        var entity = NONE;
        loop {
            entity = next_in_full_bvh(&partners, 0.0, obstacle_interest(sight, false));
            if entity == NONE || (entity_blocks(sight, entity, entities[entity].traits, entities[entity].push) && is_partner(sight, entity)) {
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
    // A body is met alone, as if from a list with no other neighbours.
    let is_body = touches.entity != NONE && (entities[touches.entity].traits & BODY) != 0u;
    view.neighbour_count = select(NONE, 0u, is_body);
    begin_search(shape_search(touches.path, vec3f(0.0)));
    if is_body {
        parts = Parts(touches.entity, THE_BOX, 0u, 0u, false);
    }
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
        if other != touches.entity && other != NONE && (touch.obstacle.triangle == NONE || !is_partner(view.sight, other)) {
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
