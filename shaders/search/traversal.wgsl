// Goes through a tree, one leaf at a time. Counterpart: `src/cpu/traversal.rs`.

struct Traversal {
    path: Path,
    // The tree counts its nodes from here.
    root: u32,
    node: u32,
    // The node's children have yet to be tested.
    is_new: bool,
    // A bit for each child still to visit.
    lanes: u32,
    // Its part of the stack runs from `floor` up to `depth`.
    floor: u32,
    depth: u32,
}

// One word for each node left unfinished: its index above its lanes. Two traversals can be under
// way, one of the entities and one of a mesh.
var<private> unfinished_nodes: array<u32, 2u * MAX_TREE_DEPTH>;

fn traversal_of(root: u32, path: Path, floor: u32) -> Traversal {
    return Traversal(path, root, 0u, true, 0u, floor, floor);
}

// The next leaf that the path enters by `limit`, or NONE. A node's nearest child goes first.
fn next_leaf(tree: ptr<private, Traversal>, limit: f32) -> u32 {
    var leaf: u32 = NONE;
    while leaf == NONE {
        var lane: u32 = firstTrailingBit(tree.lanes);
        if tree.is_new {
            lane = test_children(tree, limit);
        }
        if tree.lanes == 0u {
            if tree.depth == tree.floor {
                break;
            }
            tree.depth--;
            tree.node = unfinished_nodes[tree.depth] >> BRANCHES;
            tree.lanes = unfinished_nodes[tree.depth] & 0xffu;
            lane = firstTrailingBit(tree.lanes);
        }
        tree.lanes ^= 1u << lane;
        let child: u32 = nodes[tree.root + tree.node].children[lane];
        tree.is_new = (child & LEAF) == 0u;
        if tree.is_new {
            unfinished_nodes[tree.depth] = (tree.node << BRANCHES) | tree.lanes;
            tree.depth += u32(tree.lanes != 0u);
            tree.node = child;
        } else {
            leaf = child & ~LEAF;
        }
    }
    return leaf;
}

// Sets the traversal's lanes, and returns the nearest of them.
fn test_children(tree: ptr<private, Traversal>, limit: f32) -> u32 {
    let first: vec4f = entry_times(tree.path, tree.root + tree.node, 0u, limit);
    let second: vec4f = entry_times(tree.path, tree.root + tree.node, 1u, limit);
    tree.is_new = false;
    tree.lanes = lane_bits(first < vec4f(HUGE), second < vec4f(HUGE));
    let nearer: vec4f = min(first, second);
    let nearest: vec4f = vec4f(min(smallest(nearer.xyz), nearer.w));
    return firstTrailingBit(lane_bits(first == nearest, second == nearest));
}

fn lane_bits(first: vec4<bool>, second: vec4<bool>) -> u32 {
    let bits: vec4u = (vec4u(first) | (vec4u(second) << vec4u(4u))) << vec4u(0u, 1u, 2u, 3u);
    return bits.x | bits.y | bits.z | bits.w;
}

// `entry_time` for four children, or HUGE for those not entered by `limit`.
fn entry_times(path: Path, node: u32, half: u32, limit: f32) -> vec4f {
    let x: Slab = slab_times(path, node, 0u, half);
    let y: Slab = slab_times(path, node, 1u, half);
    let z: Slab = slab_times(path, node, 2u, half);
    let entry: vec4f = max(max(x.entry, y.entry), max(z.entry, vec4f(0.0)));
    let exit: vec4f = min(min(x.exit, y.exit), min(z.exit, vec4f(limit)));
    return select(vec4f(HUGE), entry, entry <= exit);
}

struct Slab {
    entry: vec4f,
    exit: vec4f,
}

fn slab_times(path: Path, node: u32, axis: u32, half: u32) -> Slab {
    let pace: f32 = path.pace[axis];
    let to_low: vec4f = (nodes[node].low[axis][half] - path.start.high[axis]) * pace;
    let to_high: vec4f = (nodes[node].high[axis][half] - path.start.low[axis]) * pace;
    // Choosing by the sign, not by size, keeps an empty child inside out.
    return Slab(select(to_low, to_high, pace < 0.0), select(to_high, to_low, pace < 0.0));
}
