// The buffers, numbered as in `src/gpu/buffers.rs`. No kernel uses more than eight for storage.

// Threads in a workgroup: few for the kernels that sweep, which need many registers.
const HEAVY: u32 = 64u;
const LIGHT: u32 = 256u;

const MAX_NEIGHBOURS: u32 = 18u;
const MAX_ROUNDS: u32 = 64u;

struct Batch {
    request_count: u32,
    entity_count: u32,
    seed: u32,
    push_out: f32,
}

// An entity's part in the current batch. All zero means that it has none.
struct Mover {
    // The inverted bits of its final position. Each word shows by itself whether it was written,
    // so no order between them is needed.
    landing: array<atomic<u32>, 3>,
    // One more than the index of its request.
    request: u32,
    // NONE if there are too many to list.
    neighbour_count: u32,
    // A bit for each neighbour that goes first and has not been seen to land.
    earlier: u32,
    neighbours: array<u32, MAX_NEIGHBOURS>,
}

struct Queue {
    // Movers that the last round took on and did not land.
    unfinished: atomic<u32>,
    // How many entities each round queued.
    lengths: array<atomic<u32>, MAX_ROUNDS>,
    entities: array<u32>,
}

// An entity's place in the row under its tree, with the key by which the row is sorted.
struct Slot {
    coarse: u32,
    fine: u32,
    entity: u32,
}

@group(0) @binding(1) var<uniform> batch: Batch;
// Binding 2 holds the parameters of one dispatch, which each kernel declares for itself.
@group(0) @binding(3) var<storage> level_nodes: array<Node>;
@group(0) @binding(4) var<storage> level_triangles: array<Triangle>;
@group(0) @binding(5) var<storage, read_write> entities: array<EntityRecord>;
@group(0) @binding(6) var<storage, read_write> entity_nodes: array<Node>;
@group(0) @binding(7) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(8) var<storage, read_write> movers: array<Mover>;
@group(0) @binding(9) var<storage, read_write> queue: Queue;
@group(0) @binding(10) var<storage, read_write> round_groups: array<array<atomic<u32>, 3>>;
@group(0) @binding(11) var<storage> move_requests: array<MoveRecord>;
@group(0) @binding(12) var<storage, read_write> move_outcomes: array<MoveOutcome>;
@group(0) @binding(13) var<storage> trace_requests: array<TraceRecord>;
@group(0) @binding(14) var<storage, read_write> trace_outcomes: array<TraceOutcome>;

fn landing_of(entity: u32) -> vec3u {
    return vec3u(
        atomicLoad(&movers[entity].landing[0]),
        atomicLoad(&movers[entity].landing[1]),
        atomicLoad(&movers[entity].landing[2]),
    );
}

fn set_landing(entity: u32, landing: vec3u) {
    atomicStore(&movers[entity].landing[0], landing.x);
    atomicStore(&movers[entity].landing[1], landing.y);
    atomicStore(&movers[entity].landing[2], landing.z);
}

// Some drivers silently end every loop once an invocation has run too many iterations. Whatever
// was computed before this returns false cannot be trusted.
fn loops_still_run() -> bool {
    var laps: u32 = 0u;
    while laps < 2u + fence {
        laps++;
    }
    return laps == 2u;
}
