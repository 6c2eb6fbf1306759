// Goes through a BVH, one leaf at a time. Counterpart: `src/cpu/traversal.rs`.

struct Traversal {
    path: Path,
    // The BVH counts its nodes from here.
    root: u32,
    node: u32,
    // The node's children have yet to be tested.
    is_new: bool,
    // A bit for each child still to visit.
    lanes: u32,
    // In a mesh's BVH, x is the height of the stack. In the entities', each byte has the lanes of an
    // ancestor.
    above: vec2u,
}

fn traversal_of(root: u32, path: Path) -> Traversal {
    return Traversal(path, root, 0u, true, 0u, vec2u(0u));
}

// The next leaf of `searching.mesh` that its path enters by `limit`, or NONE. A node's nearest child
// goes first.
fn next_leaf(limit: f32) -> u32 {
    var bvh = searching.mesh;
    var leaf = NONE;
    while leaf == NONE {
        var lane = firstTrailingBit(bvh.lanes);
        if bvh.is_new {
            lane = test_children(&bvh, limit);
        }
        if bvh.lanes == 0u {
            if bvh.above.x == 0u {
                break;
            }
            bvh.above.x--;
            bvh.node = searching.unfinished_nodes[bvh.above.x] >> BRANCHES;
            bvh.lanes = searching.unfinished_nodes[bvh.above.x] & 0xffu;
            lane = firstTrailingBit(bvh.lanes);
        }
        let child = take_child(&bvh, lane);
        if bvh.is_new {
            searching.unfinished_nodes[bvh.above.x] = (bvh.node << BRANCHES) | bvh.lanes;
            bvh.above.x += u32(bvh.lanes != 0u);
            bvh.node = child;
        } else {
            leaf = child;
        }
    }
    searching.mesh = bvh;
    return leaf;
}

// `next_leaf` for the entities' BVH or the sensors'. Those are full, so a node's number tells its
// parent, and they need no stack.
fn next_in_full_bvh(bvh: ptr<function, Traversal>, limit: f32, interest: Interest) -> u32 {
    var leaf = NONE;
    while leaf == NONE {
        var lane = firstTrailingBit(bvh.lanes);
        if bvh.is_new {
            lane = test_children(bvh, limit);
            if has_summary(bvh.node) && !may_matter(summary_at(bvh.node), interest) {
                bvh.lanes = 0u;
            }
        }
        if bvh.lanes == 0u {
            if all(bvh.above == vec2u(0u)) {
                break;
            }
            bvh.node = (bvh.node + (BRANCHES - 1u) - batch.root_children) / BRANCHES;
            bvh.lanes = bvh.above.x & 0xffu;
            bvh.above = vec2u((bvh.above.x >> 8u) | (bvh.above.y << 24u), bvh.above.y >> 8u);
            continue;
        }
        let child = take_child(bvh, lane);
        if bvh.is_new {
            bvh.above = vec2u((bvh.above.x << 8u) | bvh.lanes, (bvh.above.y << 8u) | (bvh.above.x >> 24u));
            bvh.node = child;
        } else {
            leaf = child;
        }
    }
    return leaf;
}

// The lowest tier has no summaries: they would take more memory than they could save time.
fn has_summary(node: u32) -> bool {
    return (nodes[batch.entity_root + node].children[0] & LEAF) == 0u;
}

// Summaries follow the BVH, two in the `children` of a node. So they need no buffer of their own.
fn summary_at(node: u32) -> Summary {
    let words = &nodes[batch.summary_root + node / 2u].children;
    let first = 4u * (node % 2u);
    return Summary(words[first], words[first + 1u], bitcast<f32>(words[first + 2u]), words[first + 3u]);
}

// Goes to a child. The traversal is new again if that is a node.
fn take_child(bvh: ptr<function, Traversal>, lane: u32) -> u32 {
    bvh.lanes ^= 1u << lane;
    let child = nodes[bvh.root + bvh.node].children[lane];
    bvh.is_new = (child & LEAF) == 0u;
    return child & ~LEAF;
}

// Sets the traversal's lanes, and returns the nearest of them.
fn test_children(bvh: ptr<function, Traversal>, limit: f32) -> u32 {
    let first = entry_times(bvh.path, bvh.root + bvh.node, 0u, limit);
    let second = entry_times(bvh.path, bvh.root + bvh.node, 1u, limit);
    bvh.is_new = false;
    bvh.lanes = lane_bits(first < vec4f(HUGE), second < vec4f(HUGE));
    let nearer = min(first, second);
    let nearest = vec4f(min(smallest(nearer.xyz), nearer.w));
    return firstTrailingBit(lane_bits(first == nearest, second == nearest));
}

fn lane_bits(first: vec4<bool>, second: vec4<bool>) -> u32 {
    let bits = (vec4u(first) | (vec4u(second) << vec4u(4u))) << vec4u(0u, 1u, 2u, 3u);
    return bits.x | bits.y | bits.z | bits.w;
}

// `entry_time` for four children, or HUGE for those not entered by `limit`.
fn entry_times(path: Path, node: u32, half: u32, limit: f32) -> vec4f {
    let x = slab_times(path, node, 0u, half);
    let y = slab_times(path, node, 1u, half);
    let z = slab_times(path, node, 2u, half);
    let entry = max(max(x.entry, y.entry), max(z.entry, vec4f(0.0)));
    let exit = min(min(x.exit, y.exit), min(z.exit, vec4f(limit)));
    return select(vec4f(HUGE), entry, entry <= exit);
}

struct Slab {
    entry: vec4f,
    exit: vec4f,
}

fn slab_times(path: Path, node: u32, axis: u32, half: u32) -> Slab {
    let inv_dir = path.inv_dir[axis];
    let to_low = (nodes[node].low[axis][half] - path.start.high[axis]) * inv_dir;
    let to_high = (nodes[node].high[axis][half] - path.start.low[axis]) * inv_dir;
    // Choosing by the sign, not by size, keeps an empty child inside out.
    return Slab(select(to_low, to_high, inv_dir < 0.0), select(to_high, to_low, inv_dir < 0.0));
}
