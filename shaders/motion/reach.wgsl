// The swept AABBs by which a batch finds who must wait for whom. Twin: `src/motion/reach.rs`.

const CERTAIN: u32 = 0u;
const NO_DEEP_PUSH: u32 = 1u;
const NO_LONG_WAY: u32 = 2u;

const LIKELY_PUSH_OUT: f32 = 0.125;

fn likely_push_out(traits: u32, rules: Rules, optimism: u32) -> f32 {
    let is_sure = optimism == CERTAIN || (traits & PRESSURE) != 0u;
    return select(min(rules.push_out, LIKELY_PUSH_OUT), rules.push_out, is_sure);
}

fn is_long(obb: Obb, wish: vec3f) -> bool {
    return magnitude(wish) > 2.0 * obb.span;
}

fn likely_wish(obb: Obb, wish: vec3f, up: vec3f, optimism: u32) -> vec3f {
    let level = flatten(wish, up);
    if optimism != NO_LONG_WAY || !is_long(obb, level) {
        return wish;
    }
    return (wish - level) + level * divide(obb.span, magnitude(level));
}

fn reach_over(entity: EntityRecord, room: Bounds) -> Bounds {
    return padded_bounds(entity, room, 3.0);
}

fn footprint(entity: EntityRecord, visited: Bounds) -> Bounds {
    return padded_bounds(entity, Bounds(visited.low - entity.position, visited.high - entity.position), 1.0);
}

fn padded_bounds(entity: EntityRecord, room: Bounds, paddings: f32) -> Bounds {
    let low = max(room.low, vec3f(-2.0 * WORLD_LIMIT));
    let high = min(room.high, vec3f(2.0 * WORLD_LIMIT));
    let furthest = abs(entity.position) + max(abs(low), abs(high));
    let padding = paddings * glide_radius(entity.obb, furthest, vec3f(0.0));
    return roaming_bounds(entity, entity.obb, (low + high) * 0.5, (high - low) * 0.5 + vec3f(padding));
}

fn has_strayed(reach: Bounds, footprint: Bounds) -> bool {
    return largest(max(reach.low - footprint.low, footprint.high - reach.high)) > 0.0;
}

fn widened(reach: Bounds, footprint: Bounds) -> Bounds {
    let both = bounds_union(reach, footprint);
    let spare = (both.high - both.low) * 0.25;
    return Bounds(both.low - spare, both.high + spare);
}
