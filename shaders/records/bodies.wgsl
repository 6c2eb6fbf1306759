// The records of convex shapes, and of the contacts of bodies. Twin: `src/records/bodies.rs`.

const MANIFOLD_POINTS: u32 = 4u;
const FIRST_VERTEX_ROW: u32 = 4u;
const FACE_ROWS: u32 = 2u;
const EDGE_ROWS: u32 = 3u;

struct QueryRecord {
    filtering: FilterRecord,
    margin: f32,
}

struct PointRecord {
    position: vec3f,
    depth: f32,
}

struct ManifoldRecord {
    normal: vec3f,
    point_count: u32,
    a: u32,
    b: u32,
    rank: u32,
    is_first_touch: u32,
    ids: array<u32, MANIFOLD_POINTS>,
    points: array<PointRecord, MANIFOLD_POINTS>,
}
