//! The choice of back end, batch by batch.

use std::iter::once;

use super::{Backend, Settings};
use crate::answers::Answers;
use crate::cpu::Cpu;
use crate::cpu::workers::Workers;
use crate::gpu::Gpu;
use crate::operation::Operation;
use crate::records::{EventRecord, TraceOutcome, TraceRecord};
use crate::scene::Scene;
use crate::scene::changes::movers;
use crate::scene::geometry::Span;
use crate::{Adapter, Error};

/// [`Backend::Auto`] keeps smaller batches on the CPU, since a GPU's fixed cost would decide them.
/// It is an estimate, not a measurement.
const LARGE_BATCH: usize = 20_000;

/// Where a batch runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BackendInfo {
    /// The back end; never [`Backend::Auto`].
    pub backend: Backend,
    /// The graphics adapter, if the back end uses one.
    pub adapter: Option<Adapter>,
    /// The CPU's threads, if the back end uses them, and otherwise zero.
    pub threads: usize,
    /// Why [`Backend::Auto`] took the CPU.
    pub fallback: Option<String>,
}

pub struct Engines {
    pub cpu: Cpu,
    /// The GPU, or why [`Backend::Auto`] has none.
    pub gpu: Result<Gpu, Option<String>>,
    /// Batches of at least this size go to the GPU.
    pub gpu_from: usize,
}

impl Engines {
    pub fn new(settings: &Settings, scene: &Scene) -> Result<Self, Error> {
        let workers: Workers =
            Workers::new(settings.threads).map_err(|error: rayon::ThreadPoolBuildError| {
                Error::Unavailable(format!("its threads could not start: {error}"))
            })?;
        let (gpu, gpu_from): (Result<Gpu, Option<String>>, usize) = match settings.backend {
            Backend::Cpu => (Err(None), 0),
            Backend::Gpu => (Ok(Gpu::open(scene, true).map_err(Error::Unavailable)?), 0),
            Backend::Auto => (Gpu::open(scene, false).map_err(Some), LARGE_BATCH),
        };
        Ok(Self { cpu: Cpu::new(workers), gpu, gpu_from })
    }

    pub fn info(&self, batch_size: usize) -> BackendInfo {
        if let Some(gpu) = self.gpu_for(batch_size) {
            let adapter: Option<Adapter> = Some(gpu.adapter().clone());
            return BackendInfo { backend: Backend::Gpu, adapter, threads: 0, fallback: None };
        }
        let fallback: Option<String> = match &self.gpu {
            Ok(_) => Some(format!("batches of under {} stay on the CPU", self.gpu_from)),
            Err(reason) => reason.clone(),
        };
        BackendInfo {
            backend: Backend::Cpu,
            adapter: None,
            threads: self.cpu.workers.count(),
            fallback,
        }
    }

    pub fn trace(
        &self,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), Error> {
        match self.gpu_for(requests.len()) {
            _ if requests.is_empty() => {}
            Some(gpu) => gpu.trace(scene, requests, outcomes, events).map_err(Error::Gpu)?,
            None => self.cpu.trace(scene, requests, outcomes, events),
        }
        Ok(())
    }

    /// Works out the requests. The scene is the caller's to change.
    pub fn run<O: Operation>(
        &mut self,
        scene: &Scene,
        requests: &[O],
        answers: &mut Answers,
    ) -> Result<(), Error> {
        match self.gpu_for(requests.len()) {
            _ if requests.is_empty() => answers.events.clear(),
            Some(gpu) => gpu.run(scene, requests, answers).map_err(Error::Gpu)?,
            None => self.cpu.run(scene, requests, answers),
        }
        Ok(())
    }

    /// `traits` are all that the entity had before the change or has after it.
    pub fn note_changed(&mut self, entity: u32, traits: u32, entity_count: usize, detour: f32) {
        self.cpu.note_changed(entity, traits, entity_count, detour);
        if let Ok(gpu) = &mut self.gpu {
            gpu.changes().note(once(entity), entity_count, detour);
        }
    }

    /// After [`Self::run`]. A GPU already has the poses that it worked out itself.
    pub fn note_moved<O: Operation>(&mut self, scene: &Scene, requests: &[O], detour: f32) {
        let news_to_gpu: &[O] = if self.gpu_for(requests.len()).is_some() { &[] } else { requests };
        self.cpu.note_moved(scene, requests, detour);
        if let Ok(gpu) = &mut self.gpu {
            gpu.changes().note(movers(news_to_gpu), scene.entities.records.len(), detour);
        }
    }

    pub fn note_mesh(&mut self, span: &Span) {
        if let Ok(gpu) = &mut self.gpu {
            gpu.note_mesh(span);
        }
    }

    fn gpu_for(&self, batch_size: usize) -> Option<&Gpu> {
        self.gpu.as_ref().ok().filter(|_: &&Gpu| batch_size >= self.gpu_from)
    }
}
