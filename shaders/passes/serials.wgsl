// Shows that a submission's kernels ran to their end. Counterpart: `src/gpu/serials.rs`.

struct Serials {
    readback: u32,
    plan: u32,
    finished_plan: u32,
}

@group(0) @binding(24) var<storage, read_write> serials: Serials;

@compute @workgroup_size(1)
fn finish_plan() {
    serials.finished_plan = serials.plan;
}
