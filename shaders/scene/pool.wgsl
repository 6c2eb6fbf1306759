// Reads the pool, in which each slot of four vectors is a triangle, a mesh's header or 16 heights.

// The fourth word may be an integer, whose bits as a float could be a NaN.
fn pool_row(slot: u32, row: u32) -> vec3f {
    return bitcast<vec3f>(pool[4u * slot + row].xyz);
}

fn pool_word(slot: u32, row: u32) -> u32 {
    return pool[4u * slot + row].w;
}

fn level_field() -> LevelField {
    return batch.field;
}

fn pool_triangle(slot: u32) -> Triangle {
    let first = bitcast<vec4f>(pool[4u * slot]);
    return Triangle(first.xyz, first.w, pool_row(slot, 1u), pool_row(slot, 2u), pool_row(slot, 3u));
}

fn mesh_header(slot: u32) -> MeshHeader {
    return MeshHeader(
        pool_row(slot, 0u),
        pool[4u * slot].w,
        pool_row(slot, 1u),
        pool[4u * slot + 1u].w,
        pool_row(slot, 2u),
        pool[4u * slot + 2u].w,
        bitcast<vec2f>(pool[4u * slot + 3u].xy),
        bitcast<vec2f>(pool[4u * slot + 3u].zw),
    );
}

fn pool_height(first_slot: u32, index: u32) -> f32 {
    return bitcast<f32>(pool[4u * first_slot + index / 4u][index % 4u]);
}
