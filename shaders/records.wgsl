// Plain data that both processors read. Twin: `src/records.rs`, which explains each field.

const NONE: u32 = 0xffffffffu;
const WORLD_LIMIT: f32 = 1000000.0;
const MAX_CONTACTS: u32 = 3u;
const BRANCHES: u32 = 8u;
const MAX_TREE_DEPTH: u32 = 16u;
const LEAF: u32 = 0x80000000u;
const GLIDE: u32 = 1u;
const SHAPE_RAY: u32 = 0u;
const SHAPE_ELLIPSOID: u32 = 1u;
const AT_BOUNDARY: u32 = 0x100u;
const FINISHED: u32 = 0x200u;

struct Triangle {
    a: vec3f,
    step: f32,
    b: vec3f,
    c: vec3f,
    normal: vec3f,
}

struct Axis {
    direction: vec3f,
    half: f32,
}

struct Obb {
    offset: vec3f,
    span: f32,
    extent: vec3f,
    axes: array<Axis, 3>,
}

struct EntityRecord {
    position: vec3f,
    present: u32,
    obb: Obb,
}

// Each row of eight children is two vectors.
struct Node {
    low: array<array<vec4f, 2>, 3>,
    high: array<array<vec4f, 2>, 3>,
    children: array<u32, BRANCHES>,
}

struct MoveRecord {
    relative: vec3f,
    entity: u32,
    absolute: vec3f,
    mode: u32,
}

struct TraceRecord {
    start: vec3f,
    me: u32,
    end: vec3f,
    shape: u32,
}

struct ContactRecord {
    point: vec3f,
    entity: u32,
    normal: vec3f,
    triangle: u32,
}

struct MoveOutcome {
    position: vec3f,
    distance: f32,
    bounce: vec3f,
    status: u32,
    contacts: array<ContactRecord, MAX_CONTACTS>,
}

struct TraceOutcome {
    contact: ContactRecord,
    distance: f32,
    depth: f32,
    status: u32,
}
