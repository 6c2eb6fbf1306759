// The swept AABBs by which a batch finds who must wait for whom. Twin: `src/motion/swept_aabb.rs`.

const CERTAIN: u32 = 0u;
const NO_DEEP_PUSH: u32 = 1u;
const NO_LONG_WAY: u32 = 2u;

const LIKELY_PUSH_OUT: f32 = 0.125;

fn likely_push_out(traits: u32, rules: Rules, optimism: u32) -> f32 {
    let is_sure = optimism == CERTAIN || (traits & PRESSURE) != 0u;
    return select(min(rules.push_out, LIKELY_PUSH_OUT), rules.push_out, is_sure);
}

fn is_long(obb: Obb, wish: vec3f) -> bool {
    return max_norm(wish) > 2.0 * obb.span;
}

fn likely_wish(obb: Obb, wish: vec3f, up: vec3f, optimism: u32) -> vec3f {
    let level = flatten(wish, up);
    if optimism != NO_LONG_WAY || !is_long(obb, level) {
        return wish;
    }
    return (wish - level) + level * divide(obb.span, max_norm(level));
}

fn swept_aabb_over(entity: EntityRecord, room: Aabb) -> Aabb {
    return padded_bounds(entity, room, 3.0);
}

fn footprint(entity: EntityRecord, visited: Aabb) -> Aabb {
    return padded_bounds(entity, Aabb(visited.low - entity.position, visited.high - entity.position), 1.0);
}

fn padded_bounds(entity: EntityRecord, room: Aabb, paddings: f32) -> Aabb {
    let low = max(room.low, vec3f(-2.0 * WORLD_LIMIT));
    let high = min(room.high, vec3f(2.0 * WORLD_LIMIT));
    let furthest = abs(entity.position) + max(abs(low), abs(high));
    let padding = paddings * glide_radius(entity.obb, furthest, vec3f(0.0));
    return roaming_bounds(entity, entity.obb, (low + high) * 0.5, (high - low) * 0.5 + vec3f(padding));
}

fn has_strayed(swept_aabb: Aabb, footprint: Aabb) -> bool {
    return largest(max(swept_aabb.low - footprint.low, footprint.high - swept_aabb.high)) > 0.0;
}

fn widened(swept_aabb: Aabb, footprint: Aabb) -> Aabb {
    let both = bounds_union(swept_aabb, footprint);
    let spare = (both.high - both.low) * 0.25;
    return Aabb(both.low - spare, both.high + spare);
}
