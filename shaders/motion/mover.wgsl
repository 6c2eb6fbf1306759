// A whole move: out of any overlap first, then on its way. Twin: `src/motion/mover.rs`.

fn turn_of(entity: u32, seed: u32) -> u32 {
    var hash: u32 = entity + seed * 0x9e3779b9u;
    hash = (hash ^ (hash >> 16u)) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 13u)) * 0xc2b2ae35u;
    return hash ^ (hash >> 16u);
}

fn wish_of(obb: Obb, relative: vec3f, absolute: vec3f) -> vec3f {
    return tidy3(to_world(obb, relative) + absolute);
}

fn move_reach(entity: EntityRecord, request: MoveRecord, rules: Rules) -> Bounds {
    let obb: Obb = entity.obb;
    let wish: vec3f = wish_of(obb, request.relative, request.absolute);
    let push: f32 = rules.push_out * smallest(half_sizes(obb));
    let rounding: f32 = glide_radius(obb, entity.position, vec3f(0.0));
    let radius: f32 = glide_radius(obb, entity.position, wish) + (push + 2.0 * rounding);
    return roaming_bounds(entity, obb, wish * 0.5, vec3f(radius));
}

fn run_move(obb: Obb, request: MoveRecord, rules: Rules) -> Outcome {
    let hull: Ellipsoid = ellipsoid_in(obb);
    let wish: vec3f = wish_of(obb, request.relative, request.absolute);
    var escape: Escape = begin_escape(rules.push_out * hull.radius, (request.filtering.mode & GLIDE) != 0u);
    loop {
        let start: Mark = journey;
        let overlaps: Overlaps = survey(hull, start.position, wish, vec3f(0.0));
        let is_pushed: bool = must_push(&escape, overlaps);
        shortlist.complete &= !is_pushed;
        var course: Course = travel_course(wish, request, rules, overlaps);
        if is_pushed {
            course = push_course(escape, overlaps);
        }
        glide(hull, course);
        if !is_pushed {
            break;
        }
        end_push(&escape, start);
    }
    return end_journey(0u, bounce_of(wish));
}

fn travel_course(wish: vec3f, request: MoveRecord, rules: Rules, overlaps: Overlaps) -> Course {
    let mode: u32 = request.filtering.mode;
    var course: Course = course_along(wish, select(1u, rules.max_collisions, (mode & GLIDE) != 0u), overlaps);
    course.manner = select(0u, LEVEL, (mode & KEEP_HEIGHT) != 0u);
    course.up = rules.up;
    course.min_z = request.min_z;
    course.friction = request.friction;
    return course;
}

fn bounce_of(wish: vec3f) -> vec3f {
    if journey.contacts == 0u {
        return vec3f(0.0);
    }
    let normal: vec3f = lists.contacts[0].normal;
    return tidy3((wish - normal * (2.0 * dot3(wish, normal))) * divide(1.0, length3(wish)));
}
