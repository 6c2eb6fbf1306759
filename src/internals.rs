//! Private items, opened to this crate's tests so that they can compare each twin function, and
//! play the rules without any BVH.

pub use fearless_simd::Level as SimdLevel;

pub use crate::bodies::*;
pub use crate::math::*;
pub use crate::motion::*;
pub use crate::operation::{Actor, Operation, RequestKind};
pub use crate::records::*;
pub use crate::scene::Scene;
pub use crate::scene::prepared::triangle_record;
pub use crate::shapes::obb::turned_hull;
pub use crate::shapes::*;
pub use crate::world::batch::{Report, Request};
pub use crate::world::engines::race::{Race, Runner};

#[cfg(feature = "gpu")]
pub use crate::gpu::{
    TestHooks, batches::CUT_SHORT, buffers, compile, contacts::ContactJob, device::Device, drives,
    exact, open_device, rays, recorded, shaders,
};

use crate::world::queries::QueryRequest;
use crate::{EntityId, Error, Trace, TraceResult, World};

pub fn scene_of(world: &World) -> &Scene {
    &world.scene
}

/// The outcome of a request of the last batch, as the back end wrote it.
pub fn outcome_of(world: &World, entity: EntityId, request: usize) -> Outcome {
    *world.report(entity, request, &[]).outcome
}

/// Gives an entity the memory that a request with this status would leave.
pub fn remember(world: &mut World, entity: EntityId, status: u32) {
    let traits = &mut world.scene.entities.records[entity.index()].traits;
    *traits = (*traits & !MEMORY) | (status & MEMORY);
}

/// Runs a trace with `answer` in place of a back end.
pub fn trace_with(
    world: &World,
    trace: &Trace,
    answer: impl FnOnce(&TraceRecord) -> (TraceOutcome, Vec<EventRecord>),
) -> Result<TraceResult, Error> {
    let record = trace.record(world).map_err(|fault| fault.of(Trace::subject(0)))?;
    let ((outcome, events), mut result) = (answer(&record), Trace::BLANK);
    trace.read(world, &outcome, &events, &mut result);
    Ok(result)
}

pub fn set_simd(world: &mut World, level: SimdLevel) {
    world.engines.cpu.simd = level;
}

/// Keeps smaller batches on the CPU, as `Backend::Auto` does beside a hardware GPU.
pub fn set_least_gpu_batch(world: &mut World, size: usize) {
    world.engines.gpus.least_batch = size;
}

#[cfg(feature = "gpu")]
pub fn world_with_hooks(
    level: &crate::Mesh,
    settings: crate::Settings,
    hooks: &TestHooks,
) -> Result<World, Error> {
    World::with_hooks(level, settings, hooks)
}

#[cfg(feature = "gpu")]
pub fn device_of(world: &World) -> Option<&Device> {
    Some(&world.engines.gpus.current()?.device)
}

/// Empties the device's BVHs of the level and the meshes, so that only ray queries find polygons.
#[cfg(feature = "gpu")]
pub fn erase_gpu_bvhs(world: &mut World) {
    let empty = vec![Node::EMPTY; world.scene.geometry.nodes.len()];
    if let Some(gpu) = world.engines.gpus.current() {
        let nodes = gpu.batches().replica.buffers.get(buffers::Binding::Nodes).clone();
        gpu.device.queue.write_buffer(&nodes, 0, bytemuck::cast_slice(&empty));
    }
}

#[cfg(feature = "gpu")]
pub fn engine_with_hooks(
    settings: crate::Settings,
    device: &wgpu::Device,
    hooks: &TestHooks,
) -> Result<crate::embed::Engine, Error> {
    crate::embed::Engine::with_hooks(&crate::Mesh::new(), settings, device, &device.queue(), hooks)
}
