//! The choice of processor, batch by batch, as the settings ask for it.

use super::auto::{Auto, Lap};
use crate::backend::{Backend, CAN_WAIT, Operations, WORLD_CANNOT_WAIT};
use crate::gpu::{Gpu, TestHooks, kernels_for};
use crate::scene::Scene;
use crate::{Error, Settings};

/// [`Backend::Auto`] keeps smaller batches on the CPU, since a GPU's fixed cost would decide them.
/// A thread takes a millisecond for this many rays, the cheapest requests.
const LARGE_BATCH_PER_THREAD: usize = 3000;

pub struct Gpus {
    policy: Policy,
    /// Smaller batches stay on the CPU.
    pub least_batch: usize,
}

enum Policy {
    /// With the reason, if that was not asked for.
    Never(Option<&'static str>),
    Always(Box<Gpu>),
    IfFaster(Auto),
}

/// Where one batch goes.
pub enum Route<'a> {
    Fixed(Option<&'a Gpu>),
    Timed(Lap<'a>),
}

impl Gpus {
    pub const NONE: Self = Self { policy: Policy::Never(None), least_batch: 0 };

    pub fn new(
        settings: &Settings,
        threads: usize,
        scene: &Scene,
        hooks: &TestHooks,
    ) -> Result<Self, String> {
        let (policy, least_batch): (Policy, usize) = match settings.backend {
            Backend::Cpu => return Ok(Self::NONE),
            Backend::Auto if !CAN_WAIT => (Policy::Never(Some(WORLD_CANNOT_WAIT)), 0),
            _ if !CAN_WAIT => return Err(WORLD_CANNOT_WAIT.to_owned()),
            Backend::Auto => {
                let auto = Auto::new(settings.adapter, hooks);
                (Policy::IfFaster(auto), LARGE_BATCH_PER_THREAD * threads)
            }
            Backend::Gpu | Backend::Rt => {
                let gpu = Gpu::open(settings.backend, settings.adapter, hooks)?;
                gpu.upload_geometry(scene)?;
                (Policy::Always(Box::new(gpu)), 0)
            }
        };
        Ok(Self { policy, least_batch })
    }

    /// The GPU that batches may go to, which has to learn of every change.
    pub fn current(&self) -> Option<&Gpu> {
        match &self.policy {
            Policy::Never(_) => None,
            Policy::Always(gpu) => Some(gpu),
            Policy::IfFaster(auto) => auto.candidates.current(),
        }
    }

    #[inline]
    pub fn route(&self, scene: &Scene, operation: Operations, size: usize) -> Route<'_> {
        match &self.policy {
            _ if size < self.least_batch => Route::Fixed(None),
            Policy::IfFaster(auto) => Route::Timed(auto.next_lap(scene, operation, size)),
            _ => Route::Fixed(self.current()),
        }
    }

    /// The GPU for batches of this size, or why [`Backend::Auto`] has none. There is no reason if the
    /// CPU was asked for.
    pub fn forecast(&self, size: usize) -> Result<&Gpu, Option<String>> {
        match &self.policy {
            Policy::Never(reason) => Err(reason.map(str::to_owned)),
            _ if size < self.least_batch => {
                Err(Some(format!("batches of under {} stay on the CPU", self.least_batch)))
            }
            Policy::Always(gpu) => Ok(gpu),
            Policy::IfFaster(auto) => auto.forecast(size).map_err(Some),
        }
    }

    pub fn warm_up(&self, scene: &Scene, mut operations: Operations) -> Result<(), String> {
        // Only queries can outnumber the entities.
        if scene.entities.count() < self.least_batch {
            operations &= Operations::TRACES | Operations::SCANS | Operations::PROBES;
        }
        match &self.policy {
            _ if operations.is_empty() => Ok(()),
            Policy::Never(_) => Ok(()),
            Policy::Always(gpu) => kernels_for(scene, operations)
                .into_iter()
                .try_for_each(|kernel| gpu.compile(kernel)),
            Policy::IfFaster(auto) => {
                auto.warm_up(scene, operations);
                Ok(())
            }
        }
    }
}

impl Route<'_> {
    /// Calls `work` with the GPU, or with `None` for the CPU. If the GPU fails under
    /// [`Backend::Auto`], it is called again.
    #[inline]
    pub fn follow(
        self,
        mut work: impl FnMut(Option<&Gpu>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self {
            Self::Fixed(gpu) => work(gpu),
            Self::Timed(lap) => lap.run(&mut work),
        }
    }
}
