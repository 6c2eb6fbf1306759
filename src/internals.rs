//! Private items, opened to this crate's tests so that they can compare each twin function.

pub use fearless_simd::Level as SimdLevel;

pub use crate::math::*;
pub use crate::motion::*;
pub use crate::records::*;
pub use crate::scene::entities::turned_hull;
pub use crate::scene::level::triangle_record;
pub use crate::shapes::*;

#[cfg(feature = "gpu")]
pub use crate::gpu::{buffers, device::Device, shaders};

use crate::World;

pub fn set_simd(world: &mut World, level: SimdLevel) {
    world.engines.cpu.simd = level;
}

/// Keeps smaller batches on the CPU, as `Backend::Auto` does beside a hardware GPU.
pub fn set_least_gpu_batch(world: &mut World, size: usize) {
    world.engines.gpu_from = size;
}
