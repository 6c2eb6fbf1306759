//! The choices made once for a world.

use glam::Vec3;

use super::check::{self, MAX_THREADS};
use crate::Fault;

/// Which processor runs the batches. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU for large batches if there is one, and the CPU otherwise.
    #[default]
    Auto,
    /// SIMD on all cores. It needs no GPU and no driver.
    Cpu,
    /// Compute shaders, on the adapter that wgpu's environment variables choose. That may be a
    /// software driver. If there is none, making the world is an error.
    Gpu,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        })
    }
}

/// Settings of a [`World`](crate::World). Start from the default and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Which processor runs the batches.
    pub backend: Backend,
    /// CPU threads, up to 1,024. Zero, the default, uses rayon's global pool: one for each core.
    pub threads: usize,
    /// The lowest and the highest corner of [`Hull::Narrow`](crate::Hull::Narrow).
    pub narrow: [Vec3; 2],
    /// The lowest and the highest corner of [`Hull::Fat`](crate::Hull::Fat).
    pub fat: [Vec3; 2],
    /// How far one gliding move may push a hull out of overlaps, as a share of its smallest radius:
    /// 0.1 to 4, by default 0.25. With less, leaving a deep overlap takes many moves. With more,
    /// every mover reaches further, so more of a crowd must wait for each other.
    pub push_out: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            threads: 0,
            narrow: [Vec3::splat(-16.0), Vec3::splat(16.0)],
            fat: [Vec3::new(-32.0, -32.0, -16.0), Vec3::splat(32.0)],
            push_out: 0.25,
        }
    }
}

impl Settings {
    /// The default settings on the given back end.
    pub fn on(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        check::count("threads", self.threads, MAX_THREADS)?;
        check::corners(self.narrow[0], self.narrow[1])?;
        check::corners(self.fat[0], self.fat[1])?;
        check::number("push_out", self.push_out, 0.1..=4.0).map(drop)
    }
}
