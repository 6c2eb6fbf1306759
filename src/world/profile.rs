//! Where a GPU's time goes.

use std::time::Duration;

use super::World;
use crate::gpu::Gpu;

/// The sums over some batches that ran on a GPU. Checking the requests and making the results is
/// the CPU's work, and not part of this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuProfile {
    /// Until the requests and the changed entities were on the device.
    pub upload: Duration,
    /// In the shaders, by the device's own clock. `None` if it has none.
    pub kernels: Option<Duration>,
    /// Until the answers were in the CPU's memory.
    pub readback: Duration,
    /// How many times a shader was started.
    pub dispatches: usize,
    /// The bytes that went to the device.
    pub bytes_up: u64,
    /// The bytes that came back.
    pub bytes_down: u64,
}

impl World {
    /// Calls `work`, and measures those of its batches that run on a GPU. They wait between their
    /// parts for that, and so take a little longer. There is no profile if none did.
    pub fn profile<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Option<GpuProfile>) {
        if let Ok(gpu) = &mut self.engines.gpu {
            gpu.start_profile();
        }
        let value: T = work(self);
        let profile: Option<GpuProfile> = self.engines.gpu.as_mut().ok().and_then(Gpu::end_profile);
        (value, profile.filter(|profile: &GpuProfile| profile.dispatches > 0))
    }
}
