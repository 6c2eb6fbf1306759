// The records of steering: its requests, its flow fields, and what it decides.
// Twin: `src/records/steering.rs`.

const MAX_SECONDS: f32 = 1000.0;
const FIRST_GOAL_ROW: u32 = 2u;
const FIRST_TILE_ROW: u32 = 2u;
const TILE_SIDE: u32 = 8u;
const NODE_ROWS: u32 = 2u;
const DROP_OFFS: u32 = 0xffu;
const CLEARANCE_UNIT: u32 = 1u << 8u;
const CLEARANCE: u32 = 15u * CLEARANCE_UNIT;
const LEADS_TO_GOAL: u32 = 1u << 12u;
const WAY_IS_BARRED: u32 = 1u << 13u;
const IS_ROUGH: u32 = 1u << 14u;
const HAS_HEADING: u32 = 1u << 15u;
const IS_AT_GOAL: u32 = 1u << 16u;

struct SteerRecord {
    toward: vec3f,
    entity: u32,
    filtering: FilterRecord,
    goal: u32,
    speed: f32,
    seconds: f32,
    fall: f32,
    time_gap: f32,
}

struct Bearing {
    heading: vec3f,
    way_left: f32,
    to_node: vec3f,
    flags: u32,
    goal: u32,
    stride: f32,
}

struct Course {
    bearing: Bearing,
    step: vec3f,
    turn: f32,
    step_height: f32,
    min_z: f32,
    status: u32,
}
