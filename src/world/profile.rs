//! Where a GPU's time goes.

use super::World;
use crate::backend::GpuProfile;
use crate::gpu::Gpu;

impl World {
    /// Calls `work`, and measures those of its batches that run on a GPU. They wait between their
    /// parts for that, and so take a little longer. There is no profile if none did.
    pub fn profile<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Option<GpuProfile>) {
        if let Some(gpu) = self.engines.gpus.current() {
            gpu.start_profile();
        }
        let value = work(self);
        let profile = self.engines.gpus.current().and_then(Gpu::end_profile);
        (value, profile.filter(|profile| profile.dispatches > 0))
    }
}
