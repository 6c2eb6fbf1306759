// The records of entities: their traits, hulls and poses. Twin: `src/records/entity.rs`.

const MODEL: u32 = 1u << 0u;
const SPRITE: u32 = 1u << 1u;
const MAP: u32 = 1u << 2u;
const TERRAIN: u32 = 1u << 3u;
const KINDS: u32 = MODEL | SPRITE | MAP | TERRAIN;
const PASSABLE: u32 = 1u << 4u;
const POLYGON: u32 = 1u << 5u;
const IMPACT_EVENT: u32 = 1u << 10u;
const PUSH_EVENT: u32 = 1u << 11u;
const TRIGGER_EVENT: u32 = 1u << 12u;
const SPHERE: u32 = 1u << 14u;
const CAPSULE: u32 = 1u << 15u;
const CUBOID: u32 = 1u << 16u;
const CONVEX: u32 = 1u << 17u;
const BODY: u32 = SPHERE | CAPSULE | CUBOID | CONVEX;
const WAS_GROUNDED: u32 = 1u << 18u;
const WAS_AIRBORNE: u32 = 1u << 19u;
const WAS_BLOCKED: u32 = 1u << 7u;
const PRESSURE_UNIT: u32 = 1u << 20u;
const PRESSURE: u32 = 127u * PRESSURE_UNIT;
const MEMORY: u32 = WAS_GROUNDED | WAS_AIRBORNE | WAS_BLOCKED | PRESSURE;
const GROUP_SHIFT: u32 = 27u;
const ROUND_ABOUT_Y: u32 = 1u << 30u;
const ROUND_ABOUT_Z: u32 = 1u << 31u;
const ROUND: u32 = ROUND_ABOUT_Y | ROUND_ABOUT_Z;
const LAST_SIZE_UNIT: f32 = 0x1p32f;

struct Axis {
    direction: vec3f,
    half: f32,
}

struct Obb {
    offset: vec3f,
    span: f32,
    extent: vec3f,
    shape: u32,
    axes: array<Axis, 3>,
}

struct EntityRecord {
    position: vec3f,
    traits: u32,
    obb: Obb,
    scale: vec3f,
    mesh: u32,
    push: f32,
    trigger_range: f32,
    shape: vec2u,
}

struct Stance {
    angles: vec3f,
    centre: vec3f,
}

struct Placement {
    position: vec3f,
    angles: vec3f,
    obb: Obb,
}
