// Sensors, which a line reports without being stopped: passable entities and triggers.
// Twin: `src/motion/sensors.rs`.
//
// Requires: add_event, bvh_along, next_in_full_bvh, obb_of, position_of, traits_of, trigger_range_of

const ENDLESS: f32 = 16.0 * WORLD_LIMIT;

struct Line {
    start: vec3f,
    delta: vec3f,
    range: f32,
}

struct Passable {
    status: u32,
    entity: u32,
    time: f32,
}

fn sensor_bounds(entity: EntityRecord, hull: Aabb, landing: vec3f) -> Aabb {
    var bounds = NO_BOUNDS;
    if (entity.traits & PASSABLE) != 0u {
        bounds = content_bounds(entity.traits, hull);
    }
    if (entity.traits & TRIGGER_EVENT) != 0u {
        bounds = bounds_union(bounds, trigger_bounds(entity.position, entity.trigger_range));
        bounds = bounds_union(bounds, trigger_bounds(landing, entity.trigger_range));
    }
    return bounds;
}

fn content_bounds(traits: u32, hull: Aabb) -> Aabb {
    if (traits & TERRAIN) == 0u {
        return hull;
    }
    return bounds_around(vec3f(0.0), vec3f(0.0), ENDLESS);
}

fn trigger_bounds(origin: vec3f, range: f32) -> Aabb {
    return bounds_around(origin, vec3f(range), PADDING * ulp_of(max_norm(origin) + range));
}

fn sense(sight: Sight, line: Line, up: vec3f, request: u32) -> Passable {
    let activates = (sight.mode & ACTIVATE_TRIGGER) != 0u;
    let thin = line_path(line.start, line.delta, 0.0);
    let wide = line_path(line.start, line.delta, select(0.0, line.range, activates));
    var first = Passable(0u, 0u, HUGE);
    var sensors = bvh_along(wide);
    var interest = sensor_interest(sight);
    loop {
        interest.content_before = select(NONE, first.entity, first.status == IN_PASSABLE);
        let entity = next_in_full_bvh(&sensors, 1.0, interest);
        if entity == NONE {
            break;
        }
        let traits = traits_of(entity);
        let range = trigger_range_of(entity);
        let position = position_of(entity);
        let obb = obb_of(entity);
        if is_content(sight, entity, traits) && entry_time(thin, content_bounds(traits, obb_bounds(obb, position))) <= 1.0 {
            let down = select(vec3f(0.0), up * ENDLESS, (traits & TERRAIN) != 0u);
            let time = time_into_box(line, position, obb, down);
            if time <= 1.0 && (time < first.time || (time == first.time && entity < first.entity)) {
                first = Passable(select(ON_PASSABLE, IN_PASSABLE, time < 0.0), entity, time);
            }
        }
        if activates
            && (traits & TRIGGER_EVENT) != 0u
            && is_seen(sight, entity, traits)
            && entry_time(wide, trigger_bounds(position, range)) <= 1.0
            && comes_within(line, position, range)
        {
            add_event(EventRecord(vec3f(0.0), entity, vec3f(0.0), request));
        }
    }
    return first;
}

fn is_content(sight: Sight, entity: u32, traits: u32) -> bool {
    return (traits & PASSABLE) != 0u
        && (sight.mode & IGNORE_CONTENT) == 0u
        && ((sight.mode & IGNORE_PASSENTS) == 0u || (traits & (MODEL | SPRITE)) == 0u)
        && !is_excluded(sight, entity, traits);
}

fn time_into_box(line: Line, position: vec3f, obb: Obb, down: vec3f) -> f32 {
    let start = to_local(obb, (line.start - position) - obb.offset);
    let inside = Aabb(-half_sizes(obb) - down, half_sizes(obb));
    if largest(max(inside.low - start, start - inside.high)) <= 0.0 {
        return -1.0;
    }
    return entry_time(Path(Aabb(start, start), inverse_direction(to_local(obb, line.delta))), inside);
}

fn comes_within(line: Line, origin: vec3f, range: f32) -> bool {
    let start = line.start - origin;
    let nearest = nearest_on_edge(start, start + line.delta);
    return dot3(nearest, nearest) <= (range + line.range) * (range + line.range);
}
