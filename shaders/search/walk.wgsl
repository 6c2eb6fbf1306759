// Walks the level's tree or the entities', one leaf at a time. One walk is under way at a time.

struct Walk {
    path: Path,
    among_entities: bool,
    node: u32,
    // The node's children have yet to be tested.
    is_new: bool,
    // A bit for each child still to visit.
    lanes: u32,
    depth: u32,
}

var<private> walk: Walk;

// One word for each node left unfinished: its index above its lanes.
var<private> walk_stack: array<u32, MAX_TREE_DEPTH>;

fn begin_walk(path: Path, among_entities: bool) {
    walk = Walk(path, among_entities, 0u, true, 0u, 0u);
}

// The next leaf that the path enters by `limit`, or NONE. A node's nearest child goes first.
fn next_leaf(limit: f32) -> u32 {
    var leaf: u32 = NONE;
    while leaf == NONE {
        var lane: u32 = firstTrailingBit(walk.lanes);
        if walk.is_new {
            lane = test_children(limit);
        }
        if walk.lanes == 0u {
            if walk.depth == 0u {
                break;
            }
            walk.depth--;
            walk.node = walk_stack[walk.depth] >> BRANCHES;
            walk.lanes = walk_stack[walk.depth] & 0xffu;
            lane = firstTrailingBit(walk.lanes);
        }
        walk.lanes ^= 1u << lane;
        let child: u32 = child_in(lane);
        walk.is_new = (child & LEAF) == 0u;
        if walk.is_new {
            walk_stack[walk.depth] = (walk.node << BRANCHES) | walk.lanes;
            walk.depth += u32(walk.lanes != 0u);
            walk.node = child;
        } else {
            leaf = child & ~LEAF;
        }
    }
    return leaf;
}

// Sets the walk's lanes, and returns the nearest of them.
fn test_children(limit: f32) -> u32 {
    let first: vec4f = entry_times(0u, limit);
    let second: vec4f = entry_times(1u, limit);
    walk.is_new = false;
    walk.lanes = lane_bits(first < vec4f(HUGE), second < vec4f(HUGE));
    let nearer: vec4f = min(first, second);
    let nearest: vec4f = vec4f(min(smallest(nearer.xyz), nearer.w));
    return firstTrailingBit(lane_bits(first == nearest, second == nearest));
}

fn lane_bits(first: vec4<bool>, second: vec4<bool>) -> u32 {
    let bits: vec4u = (vec4u(first) | (vec4u(second) << vec4u(4u))) << vec4u(0u, 1u, 2u, 3u);
    return bits.x | bits.y | bits.z | bits.w;
}

// `entry_time` for four children, or HUGE for those not entered by `limit`.
fn entry_times(half: u32, limit: f32) -> vec4f {
    let x: Slab = slab_times(0u, half);
    let y: Slab = slab_times(1u, half);
    let z: Slab = slab_times(2u, half);
    let entry: vec4f = max(max(x.entry, y.entry), max(z.entry, vec4f(0.0)));
    let exit: vec4f = min(min(x.exit, y.exit), min(z.exit, vec4f(limit)));
    return select(vec4f(HUGE), entry, entry <= exit);
}

struct Slab {
    entry: vec4f,
    exit: vec4f,
}

fn slab_times(axis: u32, half: u32) -> Slab {
    var low: vec4f;
    var high: vec4f;
    if walk.among_entities {
        low = entity_nodes[walk.node].low[axis][half];
        high = entity_nodes[walk.node].high[axis][half];
    } else {
        low = level_nodes[walk.node].low[axis][half];
        high = level_nodes[walk.node].high[axis][half];
    }
    let pace: f32 = walk.path.pace[axis];
    let to_low: vec4f = (low - walk.path.start.high[axis]) * pace;
    let to_high: vec4f = (high - walk.path.start.low[axis]) * pace;
    // Choosing by the sign, not by size, keeps an empty child inside out.
    return Slab(select(to_low, to_high, pace < 0.0), select(to_high, to_low, pace < 0.0));
}

fn child_in(lane: u32) -> u32 {
    if walk.among_entities {
        return entity_nodes[walk.node].children[lane];
    }
    return level_nodes[walk.node].children[lane];
}
