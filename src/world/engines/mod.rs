//! Hands each batch to the CPU or to a GPU, and keeps both informed.

mod auto;
mod candidates;
pub mod race;
mod route;

use std::iter::once;

pub use route::Gpus;

use super::Settings;
use crate::Error;
use crate::answers::Answers;
use crate::backend::{Backend, BackendInfo, Operations};
use crate::cpu::Cpu;
use crate::cpu::workers::Workers;
use crate::gpu::{Gpu, TestHooks};
use crate::operation::{Operation, RequestKind};
use crate::query::Query;
use crate::records::{
    Course, DriveRecord, EventRecord, Finding, ManifoldRecord, QueryRecord, SteerRecord,
};
use crate::scene::Scene;
use crate::survey::Survey;

pub struct Engines {
    pub cpu: Cpu,
    pub gpus: Gpus,
    /// The last batch that moved entities ran on the GPU, which therefore has their poses.
    has_gpu_moved: bool,
}

#[cfg(feature = "gpu")]
impl super::World {
    /// Lets go of any GPU. The CPU always knows the whole state.
    pub(crate) fn keep_to_cpu(&mut self) {
        (self.settings.backend, self.engines.gpus) = (Backend::Cpu, Gpus::NONE);
    }
}

impl Engines {
    pub fn new(settings: &Settings, scene: &Scene, hooks: &TestHooks) -> Result<Self, Error> {
        let workers = Workers::new(settings.threads)
            .map_err(|error| Error::Unavailable(format!("its threads could not start: {error}")))?;
        let gpus =
            Gpus::new(settings, workers.count(), scene, hooks).map_err(Error::Unavailable)?;
        Ok(Self { cpu: Cpu::new(workers, scene), gpus, has_gpu_moved: false })
    }

    pub fn info(&self, batch_size: usize) -> BackendInfo {
        match self.gpus.forecast(batch_size) {
            Ok(gpu) => BackendInfo::on_gpu(gpu.backend(), gpu.adapter()),
            Err(fallback) => BackendInfo {
                backend: Backend::Cpu,
                adapter: None,
                threads: self.cpu.workers.count(),
                fallback,
            },
        }
    }

    /// Answers the queries where the caller's route has led.
    pub fn query<Q: Query>(
        &self,
        gpu: Option<&Gpu>,
        scene: &Scene,
        requests: &[Q],
        outcomes: &mut [Q::Outcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), Error> {
        match gpu {
            Some(gpu) => gpu.query(scene, requests, outcomes, events).map_err(Error::Gpu)?,
            None => self.cpu.query(scene, requests, outcomes, events),
        }
        Ok(())
    }

    /// Shows `read` the findings of each request, with its result.
    pub fn survey<S: Survey, T: Send>(
        &self,
        scene: &Scene,
        requests: &[S],
        results: &mut [T],
        read: impl Fn(&[Finding], &mut T) + Sync,
    ) -> Result<(), Error> {
        if requests.is_empty() {
            return Ok(());
        }
        self.gpus.route(scene, S::KIND.operation(), requests.len()).follow(|gpu| {
            match gpu {
                Some(gpu) => {
                    let read = |number: usize, found: &[Finding]| read(found, &mut results[number]);
                    gpu.survey(scene, requests, read).map_err(Error::Gpu)?;
                }
                None => self.cpu.survey(scene, requests, results, &read),
            }
            Ok(())
        })
    }

    /// Chooses the actors' courses, and moves nobody.
    pub fn steer(
        &mut self,
        scene: &Scene,
        requests: &[SteerRecord],
        courses: &mut [Course],
    ) -> Result<(), Error> {
        if requests.is_empty() {
            return Ok(());
        }
        self.gpus.route(scene, Operations::STEERING, requests.len()).follow(|gpu| {
            match gpu {
                Some(gpu) => gpu.steer(scene, requests, courses).map_err(Error::Gpu)?,
                None => self.cpu.steer(scene, requests, courses),
            }
            Ok(())
        })
    }

    /// All manifolds, in any order.
    pub fn find_contacts(
        &self,
        scene: &Scene,
        query: &QueryRecord,
    ) -> Result<Vec<ManifoldRecord>, Error> {
        let (mut found, bodies) = (Vec::new(), scene.entities.census.bodies);
        if bodies > 0 {
            self.gpus.route(scene, Operations::CONTACTS, bodies).follow(|gpu| {
                found.clear();
                match gpu {
                    Some(gpu) => gpu.find_contacts(scene, query, &mut found).map_err(Error::Gpu)?,
                    None => self.cpu.find_contacts(scene, query, &mut found),
                }
                Ok(())
            })?;
        }
        Ok(found)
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
            return Ok(());
        }
        self.gpus.route(scene, O::KIND.operation(), requests.len()).follow(|gpu| {
            self.has_gpu_moved = gpu.is_some();
            match gpu {
                Some(gpu) => gpu.run(scene, requests, answers).map_err(Error::Gpu)?,
                None => self.cpu.run(scene, requests, answers),
            }
            Ok(())
        })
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
            return Ok(());
        }
        self.gpus.route(scene, RequestKind::Drive.operation(), requests.len()).follow(|gpu| {
            self.has_gpu_moved = gpu.is_some();
            match gpu {
                Some(gpu) => gpu.drive(scene, requests, answers).map_err(Error::Gpu)?,
                None => self.cpu.drive(scene, requests, answers),
            }
            Ok(())
        })
    }

    /// `traits` are all that the entity had before the change or has after it.
    pub fn note_changed(&mut self, entity: u32, traits: u32, entity_count: usize, detour: f32) {
        self.cpu.note_changed(entity, traits, entity_count, detour);
        if let Some(gpu) = self.gpus.current() {
            gpu.note(|changes| changes.note(once(entity), entity_count, detour));
        }
    }

    /// Notes who moved in the last batch.
    pub fn note_moved(
        &mut self,
        scene: &Scene,
        entities: impl ExactSizeIterator<Item = u32> + Clone,
        detour: f32,
    ) {
        self.cpu.note_moved(scene, entities.clone(), detour);
        if let Some(gpu) = self.gpus.current() {
            let news: usize = if self.has_gpu_moved { 0 } else { entities.len() };
            gpu.note(|changes| {
                changes.note(entities.take(news), scene.entities.records.len(), detour)
            });
        }
    }
}
