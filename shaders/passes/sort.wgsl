// Sorts the slots along a Morton curve, by a bitonic network. That order affects speed alone.
// There is a power of two of them, and at least one block. The keys of manifolds are merged here too.

// Cells along the crowd's longest side: enough that one far outlier does not blur the rest.
const CELLS: f32 = 0x1p20f;

struct Merge {
    // The length of the sorted runs being made.
    run: u32,
    // The distance between the slots being compared.
    stride: u32,
}

@group(0) @binding(2) var<uniform> merge: Merge;

var<workgroup> block: array<Slot, BLOCK>;

@compute @workgroup_size(LIGHT)
fn reset_slots(@builtin(global_invocation_id) id: vec3u) {
    slots[id.x].entity = id.x;
}

// Gives each slot its Morton code. That needs a fitted BVH, for the bounds of the crowd.
@compute @workgroup_size(LIGHT)
fn make_keys(@builtin(global_invocation_id) id: vec3u) {
    let entity = slots[id.x].entity;
    var slot = Slot(NONE, NONE, entity);
    if is_present(entity) {
        let cell = estimate_cell(entities[entity].position + entities[entity].obb.offset, node_bounds(batch.entity_root));
        slot = Slot(interleave(cell >> vec3u(10u)), interleave(cell), entity);
    }
    slots[id.x] = slot;
}

fn estimate_cell(point: vec3f, crowd: Aabb) -> vec3u {
    let low = max(crowd.low, vec3f(-WORLD_LIMIT));
    let side = largest(min(crowd.high, vec3f(WORLD_LIMIT)) - low);
    return vec3u(clamp((point - low) * (CELLS / max(side, TINY)), vec3f(0.0), vec3f(CELLS - 1.0)));
}

// The low ten bits of each coordinate, interleaved.
fn interleave(cell: vec3u) -> u32 {
    var bits = cell & vec3u(0x3ffu);
    bits = (bits | (bits << vec3u(16u))) & vec3u(0x030000ffu);
    bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
    bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
    bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
    return bits.x | (bits.y << 1u) | (bits.z << 2u);
}

// Merges with one stride of a block or more.
@compute @workgroup_size(LIGHT)
fn merge_far(@builtin(global_invocation_id) id: vec3u) {
    let left = left_of_pair(id.x, merge.stride);
    let a = slots[left];
    let b = slots[left + merge.stride];
    if must_swap(a, b, left, merge.run) {
        slots[left] = b;
        slots[left + merge.stride] = a;
    }
}

// Merges with all strides within a block. For runs of one block, it makes the shorter runs first.
@compute @workgroup_size(LIGHT)
fn merge_near(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group.x * BLOCK;
    block[thread] = slots[first + thread];
    block[thread + LIGHT] = slots[first + thread + LIGHT];
    for (var run = select(merge.run, 2u, merge.run == BLOCK); run <= merge.run; run *= 2u) {
        for (var stride = min(run, BLOCK) / 2u; stride > 0u; stride /= 2u) {
            workgroupBarrier();
            let left = left_of_pair(thread, stride);
            let a = block[left];
            let b = block[left + stride];
            if must_swap(a, b, first + left, run) {
                block[left] = b;
                block[left + stride] = a;
            }
        }
    }
    workgroupBarrier();
    slots[first + thread] = block[thread];
    slots[first + thread + LIGHT] = block[thread + LIGHT];
}

fn left_of_pair(pair: u32, stride: u32) -> u32 {
    return 2u * pair - (pair & (stride - 1u));
}

fn must_swap(a: Slot, b: Slot, index: u32, run: u32) -> bool {
    let descends = select(a.coarse > b.coarse, a.fine > b.fine, a.coarse == b.coarse);
    return descends == ((index & run) == 0u);
}
