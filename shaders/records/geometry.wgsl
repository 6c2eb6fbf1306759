// The records of triangles, meshes and BVH nodes. Twin: `src/records/geometry.rs`.

const NONE: u32 = 0xffffffffu;
const WORLD_LIMIT: f32 = 1000000.0;
const MAX_RANGE: f32 = 4.0 * WORLD_LIMIT;
const BRANCHES: u32 = 8u;
const MAX_BVH_DEPTH: u32 = 16u;
const LEAF: u32 = 0x80000000u;

struct Triangle {
    a: vec3f,
    ulp: f32,
    b: vec3f,
    c: vec3f,
    normal: vec3f,
}

struct MeshHeader {
    low: vec3f,
    first_node: u32,
    high: vec3f,
    columns: u32,
    up: vec3f,
    rows: u32,
    cell: vec2f,
    corner: vec2f,
}

// Each row of eight children is two vectors.
struct Node {
    low: array<array<vec4f, 2>, 3>,
    high: array<array<vec4f, 2>, 3>,
    children: array<u32, BRANCHES>,
}

struct LevelField {
    mesh: u32,
    first_triangle: u32,
    triangle_count: u32,
}
