//! Graphics adapters, described without wgpu's types so that builds with no GPU have them too.

use crate::Error;

/// A graphics adapter that [`Backend::Gpu`](crate::Backend::Gpu) could run on.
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
    /// It has ray queries, which [`Backend::Rt`](crate::Backend::Rt) needs.
    pub has_ray_queries: bool,
}

impl Adapter {
    /// Opens it and runs the test that a world runs before it trusts an adapter, with that of the
    /// ray queries if it has them.
    ///
    /// # Errors
    /// If it cannot be opened, or gives a wrong answer.
    pub fn self_test(&self) -> Result<Exactness, Error> {
        crate::gpu::test_adapter(self).map_err(Error::Unavailable)
    }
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

/// The adapters on this machine, with the one that a world would take first.
///
/// wgpu's `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the list, and `WGPU_POWER_PREF=low` puts an
/// integrated GPU before a discrete one. Without the `gpu` feature the list is empty.
pub fn adapters() -> Vec<Adapter> {
    crate::gpu::adapters()
}
