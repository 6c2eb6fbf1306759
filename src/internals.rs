//! Private items, opened to this crate's tests so that they can compare each twin function, and
//! play the rules without any tree.

pub use fearless_simd::Level as SimdLevel;

pub use crate::math::*;
pub use crate::motion::*;
pub use crate::operation::{Actor, Operation, Verb};
pub use crate::records::*;
pub use crate::scene::Scene;
pub use crate::scene::entities::turned_hull;
pub use crate::scene::prepared::triangle_record;
pub use crate::shapes::*;
pub use crate::world::batch::{Report, Request};

#[cfg(feature = "gpu")]
pub use crate::gpu::{buffers, device::Device, shaders};

use crate::{Error, Trace, TraceResult, World};

pub fn scene_of(world: &World) -> &Scene {
    &world.scene
}

/// Runs a trace with `answer` in place of a back end.
pub fn trace_with(
    world: &World,
    trace: &Trace,
    answer: impl FnOnce(&TraceRecord) -> (TraceOutcome, Vec<EventRecord>),
) -> Result<TraceResult, Error> {
    let (outcome, events): (TraceOutcome, Vec<EventRecord>) =
        answer(&world.trace_record(trace, 0)?);
    Ok(world.trace_result(trace, &outcome, &events))
}

pub fn set_simd(world: &mut World, level: SimdLevel) {
    world.engines.cpu.simd = level;
}

/// Keeps smaller batches on the CPU, as `Backend::Auto` does beside a hardware GPU.
pub fn set_least_gpu_batch(world: &mut World, size: usize) {
    world.engines.gpu_from = size;
}

/// Acts as if no buffer could hold more events.
#[cfg(feature = "gpu")]
pub fn set_gpu_event_limit(world: &mut World, limit: usize) {
    if let Ok(gpu) = &mut world.engines.gpu {
        gpu.batches().events.limit = limit;
    }
}
