//! The engine on a renderer's own device, in its own frame. Needs the `gpu` feature.
//!
//! An [`Engine`] records batches into your command encoder. Their requests may come from your own
//! compute shader, and poses, results and events stay in buffers that your shaders can read. The
//! bits are those that a [`World`] gives.
//!
//! ```no_run
#![doc = include_str!("../../examples/embed.rs")]
//! ```

mod batch;
mod changes;
mod contacts;
mod listing;
mod on_cpu;
mod poses;
mod reader;
mod requests;
mod results;
mod setup;
mod surveys;
mod ticket;

use std::iter::empty;
use std::sync::Arc;

use wgpu::{Buffer, CommandEncoder};

pub use crate::gpu::features::{features, limits};
pub use batch::{Batch, Capacity};
pub use contacts::{ContactBatch, ContactResults};
pub use poses::Poses;
pub use requests::Request;
pub use results::{Refusal, Results};
pub use ticket::Ticket;

use crate::gpu::buffers::{Binding, Buffers};
use crate::gpu::device::Device;
use crate::gpu::recorded::Recorder;
use crate::gpu::serials::Signature;
use crate::{BackendInfo, Error, Fault, Subject, World};
use on_cpu::OnCpu;
use ticket::Pool;

/// The declarations of all records in an engine's buffers. Put this before your own shader's text.
///
/// ```wgsl
#[doc = include_str!("../../shaders/embed/hullcast.wgsl")]
/// ```
pub const WGSL: &str = crate::gpu::shaders::DECLARATIONS;

/// The bytes of one `HullcastPose`.
pub const POSE_SIZE: u64 = size_of::<crate::records::PoseRecord>() as u64;

/// A level and the entities in it, on a host's device.
///
/// Once it is made, it never submits or waits, and maps only for a [`Ticket`].
///
/// In a browser, a device tells of its own errors, such as a lack of memory, too late for a call to
/// return them. There they go to its error handler, and the tickets that depend on them are errors.
///
/// # Encoders
/// Submit them in the order in which they were recorded. Out of order, batches are
/// [skipped](Refusal::Skipped) from then on.
///
/// You may drop an encoder. Its batches then never happened, unless the CPU ran them, and the
/// changes that it carried go with the next recording. Batches that were recorded between it and
/// its dropping are skipped if they need those changes.
pub struct Engine {
    /// The CPU's copy of the scene, as a world on the CPU back end.
    world: World,
    device: Device,
    worker: Worker,
    pool: Pool,
    identity: Identity,
    /// The entities' generations, shared with recordings until an entity is added or removed.
    generations: Option<Arc<[u32]>>,
    /// How many times the poses were asked for, and the last of those that the world knows.
    readings: u64,
    known_reading: u64,
    /// The serial number of the last recording, and the signature of the last copy of the poses.
    recordings: u32,
    signature: Signature,
}

enum Worker {
    Gpu(Box<Recorder>),
    Cpu(Box<OnCpu>),
}

/// Tells one engine's batches and poses from another's.
#[derive(Clone, Debug, Default)]
struct Identity(Arc<()>);

impl Engine {
    /// Which back end runs the batches, and on what.
    pub fn backend(&self) -> BackendInfo {
        match &self.worker {
            Worker::Gpu(_) => BackendInfo::on_gpu(self.device.backend(), &self.device.adapter),
            Worker::Cpu(on_cpu) => {
                BackendInfo { fallback: on_cpu.fallback.clone(), ..self.world.backend_for(0) }
            }
        }
    }

    /// What the CPU knows: all that you added and changed, with the poses of the last
    /// [`Engine::catch_up`]. Its traces run on the CPU, and never wait for the device.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// That world, to go on without the device, as you must once that is lost.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Records what brings the device up to date with your changes, if there are any. Each batch
    /// does that too, so this is only for a shader that reads the poses before one.
    ///
    /// # Errors
    /// If the world has outgrown the device's buffers or memory.
    pub fn update(&mut self, encoder: &mut CommandEncoder) -> Result<(), Error> {
        let Self { world, device, worker, .. } = self;
        let update = || match worker {
            Worker::Gpu(recorder) => recorder.update(device, &world.scene, empty(), encoder),
            Worker::Cpu(on_cpu) => on_cpu.update(device, &world.scene, encoder),
        };
        device.guarded(update).map_err(Error::Gpu)
    }

    fn buffers(&self) -> &Buffers {
        match &self.worker {
            Worker::Gpu(recorder) => &recorder.replica.buffers,
            Worker::Cpu(on_cpu) => &on_cpu.buffers,
        }
    }

    /// Records a new signature for the poses as they are here.
    fn sign_poses(&mut self, encoder: &mut CommandEncoder) -> Result<(), Error> {
        self.signature = self.signature.next(&mut self.recordings);
        let buffers = match &mut self.worker {
            Worker::Gpu(recorder) => &mut recorder.replica.buffers,
            Worker::Cpu(on_cpu) => &mut on_cpu.buffers,
        };
        self.device.guarded(|| self.signature.write(&self.device, buffers)).map_err(Error::Gpu)?;
        buffers.flush(encoder);
        Ok(())
    }

    /// An `array<HullcastPose>` by [`EntityId::index`](crate::EntityId::index), for reading as
    /// storage, as vertices or by a copy. Each batch leaves it up to date.
    pub fn poses(&self) -> &Buffer {
        self.buffers().get(Binding::Poses)
    }

    /// The poses that are in use, with those of removed entities, which are all zero.
    pub fn pose_count(&self) -> u32 {
        self.world.scene.entities.records.len() as u32
    }

    /// A number that changes whenever [`Engine::poses`] is another buffer, so that you know when to
    /// bind it again. Only the first recording after [`Engine::add`] can change it.
    pub fn poses_edition(&self) -> u64 {
        // The buffer is replaced only to grow.
        self.poses().size()
    }

    fn generations(&mut self) -> Arc<[u32]> {
        let present: &[u32] = &self.world.scene.entities.generations;
        Arc::clone(self.generations.get_or_insert_with(|| present.into()))
    }
}

impl Identity {
    fn check(&self, other: &Self, subject: Subject) -> Result<(), Error> {
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { Err(Fault::OtherEngine.of(subject)) }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Engine")
            .field("world", &self.world)
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
