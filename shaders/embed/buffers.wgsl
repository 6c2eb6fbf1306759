// The buffers that only recorded batches have, numbered as in `src/gpu/buffers.rs`.

// A `HullcastPose`, with the entity's memory in what hosts know as padding.
struct PoseRecord {
    position: vec3f,
    kind: u32,
    axes: array<Axis, 3>,
    centre: vec3f,
    group: u32,
    angles: vec3f,
    memory: u32,
}

// Each file beside this one that is named after an operation says what a `HostRequest` is.
@group(0) @binding(16) var<storage> host_requests: array<HostRequest>;
@group(0) @binding(17) var<storage, read_write> results: array<HullcastResult>;
@group(0) @binding(18) var<storage, read_write> listed_contacts: array<ContactRecord>;
@group(0) @binding(19) var<storage, read_write> listed_events: HullcastEvents;
@group(0) @binding(20) var<storage, read_write> poses: array<PoseRecord>;
// Counters that are zero when a batch begins: first the requests that name each entity, then what
// `events.wgsl` needs.
@group(0) @binding(21) var<storage, read_write> tallies: array<atomic<u32>>;
// The version of the scene that the device holds.
@group(0) @binding(22) var<storage, read_write> held_version: u32;
