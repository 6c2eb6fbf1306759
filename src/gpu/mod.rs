//! The GPU back end: WGSL compute shaders through wgpu.
//!
//! The level and each mesh are uploaded once, and the entities stay on the device. A batch uploads
//! its requests and whatever the user changed, runs as one submission, and reads back its results.

mod batches;
pub mod buffers;
pub mod device;
mod entity_tree;
mod events;
mod exact;
mod geometry;
mod kernels;
pub mod shaders;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use device::adapters;

use crate::Adapter;
use crate::answers::Answers;
use crate::operation::Operation;
use crate::records::{EventRecord, TraceOutcome, TraceRecord};
use crate::scene::Scene;
use crate::scene::changes::Changes;
use crate::scene::geometry::Span;
use batches::Batches;
use device::Device;

pub struct Gpu {
    device: Device,
    /// Traces only borrow the world, so they take turns.
    batches: Mutex<Batches>,
}

impl Gpu {
    pub fn open(scene: &Scene, accepts_software: bool) -> Result<Self, String> {
        let device: Device = Device::open(accepts_software)?;
        let batches: Batches = device.guarded(|| Batches::new(&device, scene))?;
        Ok(Self { device, batches: Mutex::new(batches) })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    pub fn changes(&mut self) -> &mut Changes {
        &mut self.batches().tree.changes
    }

    pub fn note_mesh(&mut self, span: &Span) {
        self.batches().geometry.added.push(span.clone());
    }

    pub fn trace(
        &self,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        self.with_batches(|batches: &mut Batches| {
            batches.trace(&self.device, scene, requests, outcomes, events)
        })
    }

    /// Works out the requests, and applies them to the device's entities.
    pub fn run(
        &self,
        scene: &Scene,
        requests: &[impl Operation],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.with_batches(|batches: &mut Batches| {
            batches.run(&self.device, scene, requests, answers)
        })
    }

    pub fn batches(&mut self) -> &mut Batches {
        self.batches.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_batches(
        &self,
        work: impl FnOnce(&mut Batches) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut batches: MutexGuard<Batches> =
            self.batches.lock().unwrap_or_else(PoisonError::into_inner);
        let result: Result<(), String> = self.device.guarded(|| work(&mut batches));
        if result.is_err() {
            self.device.guarded(|| {
                batches.forget_scene(&self.device);
                Ok(())
            })?;
        }
        result
    }
}
