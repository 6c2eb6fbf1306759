//! The GPU back ends: WGSL compute shaders through wgpu, with or without ray queries.
//!
//! The level and each mesh are uploaded once, and the entities stay on the device. A batch uploads
//! its requests and whatever the user changed, runs as a rule in one submission, and reads back its
//! results.

mod adapters;
pub mod batches;
#[cfg(target_family = "wasm")]
mod browser;
pub mod buffers;
mod choice;
pub mod compile;
pub mod contacts;
pub mod device;
pub mod drives;
mod entity_bvh;
pub mod exact;
pub mod features;
mod geometry;
mod kernels;
mod lists;
mod parts;
mod pipelines;
mod planner;
mod profiler;
pub mod rays;
mod readback;
pub mod receipt;
pub mod recorded;
mod repertoire;
mod replica;
mod self_test;
pub mod serials;
pub mod shaders;
mod spirv;
pub mod staging;
mod surveys;
mod test_hooks;
mod workload;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use adapters::adapters;
pub use choice::{backends_for_auto, borrow_device, open_device, test_adapter};
pub use pipelines::KernelName;
pub use repertoire::kernels_for;
pub use test_hooks::TestHooks;

use crate::answers::Answers;
use crate::backend::{Adapter, Backend, GpuProfile};
use crate::operation::Operation;
use crate::query::Query;
use crate::records::{
    Course, DriveRecord, EventRecord, Finding, ManifoldRecord, QueryRecord, SteerRecord,
};
use crate::scene::Scene;
use crate::scene::changes::Changes;
use crate::survey::Survey;
use batches::Batches;
use device::Device;
use profiler::Profiler;

pub struct Gpu {
    pub device: Device,
    /// The batches' state. Queries only borrow the world, so they wait for each other here.
    batches: Mutex<Batches>,
}

impl Gpu {
    pub fn open(backend: Backend, place: usize, hooks: &TestHooks) -> Result<Self, String> {
        let device = open_device(backend, place, hooks)?;
        let batches = device.guarded(|| Ok(Batches::new(&device)))?;
        Ok(Self { device, batches: Mutex::new(batches) })
    }

    /// Each batch does this too, if it is still to be done.
    pub fn upload_geometry(&self, scene: &Scene) -> Result<(), String> {
        self.with_batches(|batches| batches.replica.upload_geometry(&self.device, scene))
    }

    pub fn has_compiled(&self, kernel: KernelName) -> bool {
        self.device.pipelines.find(kernel).is_some()
    }

    pub fn compile(&self, kernel: KernelName) -> Result<(), String> {
        self.device.pipelines.find_or_compile(&self.device, kernel).map(drop)
    }

    pub fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    pub fn note(&self, note: impl FnOnce(&mut Changes)) {
        note(&mut self.batches().replica.bvh.changes);
    }

    pub fn backend(&self) -> Backend {
        self.device.backend()
    }

    pub fn query<Q: Query>(
        &self,
        scene: &Scene,
        requests: &[Q],
        outcomes: &mut [Q::Outcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.query(&self.device, scene, requests, outcomes, events))
    }

    pub fn survey(
        &self,
        scene: &Scene,
        requests: &[impl Survey],
        read: impl FnMut(usize, &[Finding]),
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.survey(&self.device, scene, requests, read))
    }

    pub fn steer(
        &self,
        scene: &Scene,
        requests: &[SteerRecord],
        courses: &mut [Course],
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.steer(&self.device, scene, requests, courses))
    }

    pub fn find_contacts(
        &self,
        scene: &Scene,
        query: &QueryRecord,
        found: &mut Vec<ManifoldRecord>,
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.find_contacts(&self.device, scene, query, found))
    }

    /// Works out the requests, and applies them to the device's entities.
    pub fn run(
        &self,
        scene: &Scene,
        requests: &[impl Operation],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.run(&self.device, scene, requests, answers))
    }

    /// Makes the drives on the device's entities.
    pub fn drive(
        &self,
        scene: &Scene,
        requests: &[DriveRecord],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.with_batches(|batches| batches.drive(&self.device, scene, requests, answers))
    }

    pub fn start_profile(&self) {
        let profiler = Profiler::new(&self.device);
        self.batches().set_profiler(Some(profiler));
    }

    pub fn end_profile(&self) -> Option<GpuProfile> {
        Some(self.batches().set_profiler(None)?.profile)
    }

    pub fn batches(&self) -> MutexGuard<'_, Batches> {
        self.batches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_batches(
        &self,
        work: impl FnOnce(&mut Batches) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut batches = self.batches();
        let result = self.device.guarded(|| work(&mut batches));
        if result.is_err() {
            // If this fails too, so will the next batch.
            _ = self.device.guarded(|| {
                batches.forget_scene(&self.device);
                Ok(())
            });
        }
        result
    }
}

impl Drop for Gpu {
    /// The device lives on, and an upload that waits for a submission would keep its buffers.
    fn drop(&mut self) {
        _ = self.device.guarded(|| {
            self.device.queue.submit([]);
            self.device.wait()
        });
    }
}
