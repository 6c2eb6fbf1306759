//! The GPU back end: WGSL compute shaders through wgpu.
//!
//! The level is uploaded once and the entities stay on the device. A batch uploads its requests and
//! whatever the user changed, runs as one submission, and reads back its results.

mod batches;
pub mod buffers;
pub mod device;
mod entity_tree;
mod exact;
mod kernels;
pub mod shaders;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use device::adapters;

use crate::Adapter;
use crate::records::{MoveOutcome, MoveRecord, TraceOutcome, TraceRecord};
use crate::scene::Scene;
use crate::scene::changes::Changes;
use batches::Batches;
use device::Device;

pub struct Gpu {
    device: Device,
    /// Traces only borrow the world, so they take turns.
    batches: Mutex<Batches>,
    outcomes: Vec<MoveOutcome>,
}

impl Gpu {
    pub fn open(scene: &Scene, accepts_software: bool) -> Result<Self, String> {
        let device: Device = Device::open(accepts_software)?;
        let batches: Batches = device.guarded(|| Batches::new(&device, scene))?;
        Ok(Self { device, batches: Mutex::new(batches), outcomes: Vec::new() })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    pub fn changes(&mut self) -> &mut Changes {
        &mut self.batches.get_mut().unwrap_or_else(PoisonError::into_inner).tree.changes
    }

    pub fn trace(
        &self,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
    ) -> Result<(), String> {
        self.run(|batches: &mut Batches| batches.trace(&self.device, scene, requests, outcomes))
    }

    /// Works out the moves, for [`Self::outcome`], and applies them to the device's entities.
    pub fn run_moves(&mut self, scene: &Scene, requests: &[MoveRecord]) -> Result<(), String> {
        let mut outcomes: Vec<MoveOutcome> = std::mem::take(&mut self.outcomes);
        outcomes.resize(requests.len(), MoveOutcome::default());
        self.run(|batches: &mut Batches| {
            batches.run_moves(&self.device, scene, requests, &mut outcomes)
        })?;
        self.outcomes = outcomes;
        Ok(())
    }

    #[inline]
    pub fn outcome(&self, request: usize) -> &MoveOutcome {
        &self.outcomes[request]
    }

    fn run(&self, work: impl FnOnce(&mut Batches) -> Result<(), String>) -> Result<(), String> {
        let mut batches: MutexGuard<Batches> =
            self.batches.lock().unwrap_or_else(PoisonError::into_inner);
        let result: Result<(), String> = self.device.guarded(|| work(&mut batches));
        if result.is_err() {
            self.device.guarded(|| {
                batches.forget_entities(&self.device);
                Ok(())
            })?;
        }
        result
    }
}
