//! The choice of back end, batch by batch.

use std::iter::once;
use std::sync::OnceLock;

use super::Settings;
use crate::Error;
use crate::answers::Answers;
use crate::backend::{Backend, BackendInfo};
use crate::cpu::Cpu;
use crate::cpu::workers::Workers;
use crate::gpu::{Gpu, TestHooks};
use crate::operation::Operation;
use crate::query::Query;
use crate::records::{DriveRecord, EventRecord, ManifoldRecord, QueryRecord};
use crate::scene::Scene;

/// [`Backend::Auto`] keeps smaller batches on the CPU, since a GPU's fixed cost would decide them.
/// A thread takes a millisecond for this many rays, the cheapest requests.
const LARGE_BATCH_PER_THREAD: usize = 3000;

/// A GPU, or why [`Backend::Auto`] has none. There is no reason if the CPU was asked for.
pub type Choice<G> = Result<G, Option<String>>;

/// Opens a GPU if `backend` wants one. Only [`Backend::Auto`] goes on without it.
pub fn choose<G>(
    backend: Backend,
    open: impl FnOnce() -> Result<G, String>,
) -> Result<Choice<G>, Error> {
    Ok(match backend {
        Backend::Cpu => Err(None),
        Backend::Auto => open().map_err(Some),
        Backend::Gpu | Backend::Rt => Ok(open().map_err(Error::Unavailable)?),
    })
}

pub struct Engines {
    pub cpu: Cpu,
    pub gpu: Choice<Gpu>,
    /// Batches of at least this size go to the GPU.
    pub gpu_from: usize,
    /// Why [`Backend::Auto`] has left the GPU, which it does for good at the first failure. Other
    /// back ends have `None`.
    failure: Option<OnceLock<String>>,
}

impl Engines {
    pub fn new(settings: &Settings, scene: &Scene, hooks: &TestHooks) -> Result<Self, Error> {
        let workers = Workers::new(settings.threads)
            .map_err(|error| Error::Unavailable(format!("its threads could not start: {error}")))?;
        let gpu = choose(settings.backend, || {
            Gpu::open(scene, settings.backend, settings.adapter, hooks)
        })?;
        let is_auto = settings.backend == Backend::Auto;
        let gpu_from = if is_auto { LARGE_BATCH_PER_THREAD * workers.count() } else { 0 };
        let failure = is_auto.then(OnceLock::new);
        Ok(Self { cpu: Cpu::new(workers, scene), gpu, gpu_from, failure })
    }

    pub fn info(&self, batch_size: usize) -> BackendInfo {
        if let Some(gpu) = self.gpu_for(batch_size) {
            return BackendInfo::on_gpu(gpu.backend(), gpu.adapter());
        }
        let fallback = match (&self.gpu, self.failure()) {
            (Err(reason), _) => reason.clone(),
            (Ok(_), Some(reason)) => Some(Error::Gpu(reason.clone()).to_string()),
            (Ok(_), None) => Some(format!("batches of under {} stay on the CPU", self.gpu_from)),
        };
        BackendInfo {
            backend: Backend::Cpu,
            adapter: None,
            threads: self.cpu.workers.count(),
            fallback,
        }
    }

    pub fn takes_gpu(&self, batch_size: usize) -> bool {
        self.gpu_for(batch_size).is_some()
    }

    pub fn query<Q: Query>(
        &self,
        scene: &Scene,
        requests: &[Q],
        outcomes: &mut [Q::Outcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), Error> {
        if !requests.is_empty()
            && !self.try_gpu(requests.len(), |gpu| gpu.query(scene, requests, outcomes, events))?
        {
            events.clear();
            self.cpu.query(scene, requests, outcomes, events);
        }
        Ok(())
    }

    /// Adds all manifolds to `found`, in any order.
    pub fn find_contacts(
        &self,
        scene: &Scene,
        query: &QueryRecord,
        found: &mut Vec<ManifoldRecord>,
    ) -> Result<(), Error> {
        let bodies = scene.entities.census.bodies;
        if bodies > 0 && !self.try_gpu(bodies, |gpu| gpu.find_contacts(scene, query, found))? {
            found.clear();
            self.cpu.find_contacts(scene, query, found);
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
        if requests.is_empty() {
            answers.events.clear();
        } else if !self.try_gpu(requests.len(), |gpu| gpu.run(scene, requests, answers))? {
            self.cpu.run(scene, requests, answers);
        }
        Ok(())
    }

    /// Works out the drives. The caller applies the arrivals, which the CPU leaves in the scene too.
    pub fn drive(
        &mut self,
        scene: &mut Scene,
        requests: &[DriveRecord],
        answers: &mut Answers,
    ) -> Result<(), Error> {
        if requests.is_empty() {
            answers.prepare(0, 1);
        } else if !self.try_gpu(requests.len(), |gpu| gpu.drive(scene, requests, answers))? {
            self.cpu.drive(scene, requests, answers);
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

    /// Notes who moved in a batch of this size. A GPU already has the poses that it worked out
    /// itself.
    pub fn note_moved(
        &mut self,
        scene: &Scene,
        batch_size: usize,
        entities: impl ExactSizeIterator<Item = u32> + Clone,
        detour: f32,
    ) {
        let news_to_gpu: usize = if self.takes_gpu(batch_size) { 0 } else { entities.len() };
        self.cpu.note_moved(scene, entities.clone(), detour);
        if let Ok(gpu) = &mut self.gpu {
            gpu.changes().note(entities.take(news_to_gpu), scene.entities.records.len(), detour);
        }
    }

    /// Returns whether the GPU has done the work.
    fn try_gpu(
        &self,
        batch_size: usize,
        work: impl FnOnce(&Gpu) -> Result<(), String>,
    ) -> Result<bool, Error> {
        match (self.gpu_for(batch_size).map(work), &self.failure) {
            (None, _) => Ok(false),
            (Some(Ok(())), _) => Ok(true),
            (Some(Err(reason)), None) => Err(Error::Gpu(reason)),
            (Some(Err(reason)), Some(failure)) => {
                failure.get_or_init(|| reason);
                Ok(false)
            }
        }
    }

    fn failure(&self) -> Option<&String> {
        self.failure.as_ref()?.get()
    }

    fn gpu_for(&self, batch_size: usize) -> Option<&Gpu> {
        self.gpu.as_ref().ok().filter(|_| batch_size >= self.gpu_from && self.failure().is_none())
    }
}
