// Shows whether ray queries find the boxes that `search/leaves_by_ray.wgsl` relies on them to find.

struct Probe {
    origin: vec3f,
    length: f32,
    direction: vec3f,
}

@group(0) @binding(11) var<storage> probes: array<Probe>;
@group(0) @binding(12) var<storage, read_write> answers: array<u32>;
@group(0) @binding(15) var accelerator: acceleration_structure;

@compute @workgroup_size(4)
fn self_test(@builtin(global_invocation_id) id: vec3u) {
    answers[id.x] = estimate_boxes_met(probes[id.x]);
}

fn estimate_boxes_met(probe: Probe) -> u32 {
    var query: ray_query;
    rayQueryInitialize(&query, accelerator, RayDesc(0u, 0xffu, 0.0, probe.length, probe.origin, probe.direction));
    var met = 0u;
    while rayQueryProceed(&query) {
        met |= 1u << rayQueryGetCandidateIntersection(&query).primitive_index;
    }
    return met;
}
