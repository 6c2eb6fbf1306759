// The records of what a batch answers: outcomes, contacts and events. Twin: `src/records/outcomes.rs`.

const CORNER: u32 = 3u;
const CONTACT_COUNT: u32 = 0x7fu;
const AT_BOUNDARY: u32 = 1u << 8u;
const FINISHED: u32 = 1u << 9u;
const IN_PASSABLE: u32 = 1u << 10u;
const ON_PASSABLE: u32 = 1u << 11u;
const GROUNDED: u32 = 1u << 12u;
const TURNED: u32 = 1u << 13u;

struct ContactRecord {
    point: vec3f,
    entity: u32,
    normal: vec3f,
    triangle: u32,
}

struct Outcome {
    position: vec3f,
    status: u32,
    vector: vec3f,
    passable: u32,
}

struct TraceOutcome {
    contact: ContactRecord,
    distance: f32,
    depth: f32,
    status: u32,
    passable: u32,
}

struct EventRecord {
    point: vec3f,
    receiver: u32,
    normal: vec3f,
    request: u32,
}
