// A whole move: depenetration first, and then collide and slide. Twin: `src/motion/mover.rs`.

fn rank_of(entity: u32, seed: u32) -> u32 {
    var hash = entity + seed * 0x9e3779b9u;
    hash = (hash ^ (hash >> 16u)) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 13u)) * 0xc2b2ae35u;
    return hash ^ (hash >> 16u);
}

fn wish_of(obb: Obb, relative: vec3f, absolute: vec3f) -> vec3f {
    return flush3(to_world(obb, relative) + absolute);
}

fn move_aabb(entity: EntityRecord, request: MoveRecord, rules: Rules, optimism: u32) -> Aabb {
    let obb = entity.obb;
    let wish = wish_of(obb, request.relative, request.absolute);
    let half = likely_wish(obb, wish, rules.up, optimism) * 0.5;
    var spread = abs(half);
    if (request.filtering.mode & GLIDE) != 0u {
        let is_guess = optimism == NO_LONG_WAY && is_long(obb, wish);
        let way = select(wish, flatten(half, rules.up) * 2.0, is_guess);
        spread = max(spread, vec3f(glide_radius(obb, entity.position, way)));
    }
    let push = ellipsoid_in(obb).extent * likely_push_out(entity.traits, rules, optimism);
    return swept_aabb_over(entity, bounds_around(half, spread + push, 0.0));
}

fn run_move(obb: Obb, traits: u32, request: MoveRecord, rules: Rules) -> Outcome {
    let hull = ellipsoid_in(obb);
    let origin = state.position;
    let wish = wish_of(obb, request.relative, request.absolute);
    begin_depenetration(hull, traits, wish, rules, (request.filtering.mode & GLIDE) != 0u);
    loop {
        let start = state;
        let overlaps = gather_candidates(hull, start.position, wish, vec3f(0.0), vec3f(0.0));
        let is_pushed = must_push(hull, start.position, overlaps);
        var slide = travel_slide(wish, request, rules, overlaps);
        if is_pushed {
            slide = push_slide(overlaps);
        }
        glide(hull, slide);
        if !is_pushed {
            break;
        }
        end_push(start);
    }
    let is_level = dot3(state.position - origin, rules.up) == 0.0;
    let kept = select(0u, traits & (WAS_GROUNDED | WAS_AIRBORNE), is_level);
    return end_move(kept | parked_depenetration[fence].pressure, bounce_of(wish));
}

fn travel_slide(wish: vec3f, request: MoveRecord, rules: Rules, overlaps: Overlaps) -> SlideSettings {
    let mode = request.filtering.mode;
    var slide = slide_along(wish, select(1u, rules.max_collisions, (mode & GLIDE) != 0u), overlaps);
    slide.manner = select(0u, LEVEL, (mode & KEEP_HEIGHT) != 0u);
    slide.up = rules.up;
    slide.min_z = request.min_z;
    slide.friction = request.friction;
    return slide;
}

fn bounce_of(wish: vec3f) -> vec3f {
    if state.contacts == 0u {
        return vec3f(0.0);
    }
    let normal = lists.contacts[0].normal;
    return flush3((wish - normal * (2.0 * dot3(wish, normal))) * divide(1.0, length3(wish)));
}
