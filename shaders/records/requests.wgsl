// The records of what a batch asks for: requests, their filters, and the rules for all.
// Twin: `src/records/requests.rs`.

const IGNORE_LEVEL: u32 = 1u << 5u;
const IGNORE_CONTENT: u32 = 1u << 6u;
const IGNORE_PASSENTS: u32 = 1u << 7u;
const USE_POLYGON: u32 = 1u << 8u;
const ACTIVATE_TRIGGER: u32 = 1u << 9u;
const SWEEP_HULL: u32 = 1u << 10u;
const GLIDE: u32 = 1u << 11u;
const KEEP_HEIGHT: u32 = 1u << 12u;
const ABOUT_WORLD: u32 = 1u << 13u;
const ABOUT_SELF: u32 = 1u << 14u;
const USE_SHAPE: u32 = 1u << 15u;
const TO_POSITION: u32 = 1u << 16u;
const TO_ANGLES: u32 = 1u << 17u;
const OWN_HULL: u32 = 1u << 18u;
const AT_ENTITY: u32 = 1u << 19u;
const NEAREST: u32 = 1u << 20u;
const IN_SIGHT: u32 = 1u << 21u;
const HEEDLESS: u32 = 1u << 22u;
const TAKES_USUAL_STEP: f32 = -1.0;
const USUAL_SLOPE: f32 = 0.7;

struct Rules {
    up: vec3f,
    push_out: f32,
    max_collisions: u32,
    lowest_push: f32,
    seed: u32,
    goals: u32,
}

struct FilterRecord {
    mode: u32,
    you: u32,
    groups: u32,
}

struct TraceRecord {
    start: vec3f,
    me: u32,
    end: vec3f,
    filtering: FilterRecord,
}

struct MoveRecord {
    relative: vec3f,
    entity: u32,
    absolute: vec3f,
    filtering: FilterRecord,
    min_z: f32,
    friction: f32,
}

struct WalkRecord {
    relative: vec3f,
    entity: u32,
    absolute: vec3f,
    filtering: FilterRecord,
    min_z: f32,
    fall: f32,
    step_height: f32,
}

struct RotateRecord {
    by: vec3f,
    entity: u32,
    filtering: FilterRecord,
}

struct DriveRecord {
    position: vec3f,
    entity: u32,
    angles: vec3f,
    filtering: FilterRecord,
}
