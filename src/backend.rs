//! Describes back ends and adapters without wgpu's types, so that builds with no GPU have them too.

use std::time::Duration;

/// A browser has neither threads nor `Instant`, and its GPU answers only once control is back with it.
pub const CAN_WAIT: bool = !cfg!(target_family = "wasm");

pub const WORLD_CANNOT_WAIT: &str =
    "a `World` waits for its GPU, which a browser forbids; use `embed::Engine` there";

/// Which processor runs the batches. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU, and for large batches a hardware GPU if that proves faster, with its ray-tracing cores
    /// if they are NVIDIA's. The CPU serves until the GPU is ready, and if that fails, from that very
    /// batch on.
    #[default]
    Auto,
    /// SIMD on all cores. It needs no GPU and no driver.
    Cpu,
    /// Compute shaders, on the adapter that [`Settings::adapter`](crate::Settings::adapter) names. That may be a
    /// software driver. If there is none, making the world is an error.
    Gpu,
    /// [`Backend::Gpu`], with ray queries finding the polygons to test. It needs them from Vulkan.
    Rt,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Rt => "rt",
        })
    }
}

bitflags::bitflags! {
    /// Kinds of batches, for [`World::warm_up`](crate::World::warm_up).
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Operations: u32 {
        /// Batches of [`Trace`](crate::Trace)s.
        const TRACES = 1 << 0;
        /// Batches of [`Move`](crate::Move)s.
        const MOVES = 1 << 1;
        /// Batches of [`Walk`](crate::Walk)s.
        const WALKS = 1 << 2;
        /// Batches of [`Rotate`](crate::Rotate)s.
        const ROTATIONS = 1 << 3;
        /// Batches of [`Drive`](crate::Drive)s.
        const DRIVES = 1 << 4;
        /// [`ContactQuery`](crate::ContactQuery)s.
        const CONTACTS = 1 << 5;
        /// Batches of [`Scan`](crate::Scan)s.
        const SCANS = 1 << 6;
        /// Batches of [`Probe`](crate::Probe)s.
        const PROBES = 1 << 7;
        /// Batches of [`Steer`](crate::Steer)s, with their rotations and walks.
        const STEERING = 1 << 8;
    }
}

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
    /// Why [`Backend::Auto`] took the CPU: the batch is small, there is no GPU, or that is not ready,
    /// is slower or has failed.
    pub fallback: Option<String>,
}

impl BackendInfo {
    pub(crate) fn on_gpu(backend: Backend, adapter: &Adapter) -> Self {
        Self { backend, adapter: Some(adapter.clone()), threads: 0, fallback: None }
    }
}

/// A graphics adapter that [`Backend::Gpu`] could run on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The name that its driver gives it.
    pub name: String,
    /// What kind of processor it is.
    pub kind: AdapterKind,
    /// The graphics API, such as `vulkan`, `metal` or `dx12`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// The most bytes that a shader can use in one buffer, which limits triangles and entities.
    pub max_buffer_size: u64,
    /// It has ray queries, which [`Backend::Rt`] needs.
    pub has_ray_queries: bool,
}

/// How a driver is kept from fusing and reordering float operations. Both ways give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exactness {
    /// Each operation is marked with SPIR-V's `NoContraction`. That is cheap, but needs Vulkan.
    NoContraction,
    /// Each result is hidden from the compiler. That works anywhere, with more instructions.
    Fences,
}

impl std::fmt::Display for Exactness {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::NoContraction => "NoContraction",
            Self::Fences => "fences",
        })
    }
}

/// The kinds of [`Adapter`], from the most to the least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AdapterKind {
    /// A graphics card with memory of its own.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// A driver that runs shaders on the CPU. It proves results, but its times are not a GPU's.
    Software,
}

impl std::fmt::Display for AdapterKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

/// The sums over some batches that ran on a GPU. Checking the requests and making the results is
/// the CPU's work, and not part of this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuProfile {
    /// The time until the requests and the changed entities were on the device.
    pub upload: Duration,
    /// The time in the shaders, by the device's own clock. `None` if it has none.
    pub kernels: Option<Duration>,
    /// The time until the answers were in the CPU's memory.
    pub readback: Duration,
    /// How many times a shader was started.
    pub dispatches: usize,
    /// The bytes that went to the device.
    pub bytes_up: u64,
    /// The bytes that came back.
    pub bytes_down: u64,
}
