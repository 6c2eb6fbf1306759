// Refits the entities' BVH or the sensors', one tier for each dispatch. Each thread writes four
// children.

struct Tier {
    first_node: u32,
    // The nodes of the tier below, or the slots.
    first_child: u32,
    child_count: u32,
    subject: u32,
}

// What the BVH is fitted around. Counterpart: `Fit` in `src/gpu/entity_bvh.rs`.
const FIT_SENSORS: u32 = 1u;
const FIT_WITH_ORIGINS: u32 = 2u;

@group(0) @binding(2) var<uniform> tier: Tier;

struct Child {
    link: u32,
    bounds: Aabb,
}

@compute @workgroup_size(LIGHT)
fn fit_slots(@builtin(global_invocation_id) id: vec3u) {
    let first = 4u * id.x;
    if first < tier.child_count {
        set_children(id.x, slot_child(first), slot_child(first + 1u), slot_child(first + 2u), slot_child(first + 3u));
    }
}

@compute @workgroup_size(LIGHT)
fn fit_nodes(@builtin(global_invocation_id) id: vec3u) {
    let first = 4u * id.x;
    if first / BRANCHES * BRANCHES < tier.child_count {
        set_children(id.x, node_child(first), node_child(first + 1u), node_child(first + 2u), node_child(first + 3u));
        if first % BRANCHES == 0u {
            summarize(tier.first_node + first / BRANCHES, first);
        }
    }
}

fn summarize(node: u32, first: u32) {
    var summary = NOBODY;
    for (var index = first; index < min(first + BRANCHES, tier.child_count); index++) {
        summary = summary_union(summary, summary_under(tier.first_child + index));
    }
    let words = &nodes[batch.summary_root + node / 2u].children;
    let place = 4u * (node % 2u);
    words[place] = summary.roles;
    words[place + 1u] = summary.groups;
    words[place + 2u] = bitcast<u32>(summary.highest_push);
    words[place + 3u] = summary.first_passable;
}

fn summary_under(node: u32) -> Summary {
    if has_summary(node) {
        return summary_at(node);
    }
    var summary = NOBODY;
    for (var lane = 0u; lane < BRANCHES; lane++) {
        let link = nodes[batch.entity_root + node].children[lane];
        if link != NONE {
            let entity = link & ~LEAF;
            summary = summary_union(summary, summary_of(entity, entities[entity].traits, entities[entity].push));
        }
    }
    return summary;
}

// A mover is entered with its swept AABB.
fn slot_child(slot: u32) -> Child {
    let entity = slots[slot].entity;
    if !is_present(entity) {
        return Child(NONE, NO_BOUNDS);
    }
    let record = entities[entity];
    let moves = movers[entity].request != 0u;
    var bounds = listed_aabb(entity);
    if tier.subject != FIT_SENSORS {
        if !moves {
            bounds = entity_aabb(record);
        }
        if tier.subject == FIT_WITH_ORIGINS {
            bounds = bounds_union(bounds, Aabb(record.position, record.position));
        }
        return Child(LEAF | entity, bounds);
    }
    if !moves {
        bounds = obb_bounds(record.obb, record.position);
    }
    let landing = select(record.position, landed_position(landing_of(entity)), has_landed(entity));
    return Child(LEAF | entity, sensor_bounds(record, bounds, landing));
}

fn is_present(entity: u32) -> bool {
    return entity < batch.entity_count && entities[entity].traits != 0u;
}

fn node_child(index: u32) -> Child {
    if index >= tier.child_count {
        return Child(NONE, NO_BOUNDS);
    }
    return Child(tier.first_child + index, node_bounds(batch.entity_root + tier.first_child + index));
}

fn node_bounds(index: u32) -> Aabb {
    let node = nodes[index];
    return Aabb(
        vec3f(row_low(node.low[0]), row_low(node.low[1]), row_low(node.low[2])),
        vec3f(row_high(node.high[0]), row_high(node.high[1]), row_high(node.high[2])),
    );
}

fn row_low(row: array<vec4f, 2>) -> f32 {
    let four = min(row[0], row[1]);
    return min(smallest(four.xyz), four.w);
}

fn row_high(row: array<vec4f, 2>) -> f32 {
    let four = max(row[0], row[1]);
    return max(largest(four.xyz), four.w);
}

fn set_children(thread: u32, a: Child, b: Child, c: Child, d: Child) {
    let node = batch.entity_root + tier.first_node + thread / 2u;
    let half = thread % 2u;
    for (var axis = 0u; axis < 3u; axis++) {
        nodes[node].low[axis][half] =
            vec4f(a.bounds.low[axis], b.bounds.low[axis], c.bounds.low[axis], d.bounds.low[axis]);
        nodes[node].high[axis][half] =
            vec4f(a.bounds.high[axis], b.bounds.high[axis], c.bounds.high[axis], d.bounds.high[axis]);
    }
    nodes[node].children[4u * half] = a.link;
    nodes[node].children[4u * half + 1u] = b.link;
    nodes[node].children[4u * half + 2u] = c.link;
    nodes[node].children[4u * half + 3u] = d.link;
}
