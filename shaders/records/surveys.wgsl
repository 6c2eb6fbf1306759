// The records of scans and probes, and of what they find. Twin: `src/records/surveys.rs`.

const ALL_AROUND: f32 = 360.0;

struct ScanRecord {
    start: vec3f,
    me: u32,
    toward: vec3f,
    filtering: FilterRecord,
    most: u32,
    range: f32,
    angle: f32,
}

struct ProbeRecord {
    start: vec3f,
    me: u32,
    end: vec3f,
    filtering: FilterRecord,
    most: u32,
    range: f32,
    low: vec3f,
    high: vec3f,
    angles: vec3f,
}

struct Finding {
    contact: ContactRecord,
    distance: f32,
    depth: f32,
    count: u32,
    status: u32,
}
