//! The scenes that the command, the examples and the benchmarks share. This is no part of the API,
//! and may change in any release.
#![allow(missing_debug_implementations)]

mod advice;
pub mod camera;
pub mod crowd;
pub mod debris;
pub mod drills;
mod figure;
pub mod fixtures;
pub mod level;
pub mod options;
pub mod placement;
mod scene;
pub mod terrain;
pub mod town;
#[cfg(feature = "gpu")]
pub mod trials;

use glam::Vec3;

pub use crate::limits::{MAX_ENTITIES, MAX_THREADS, MAX_TRIANGLES};
pub use figure::{Figure, METRE};
pub use scene::DemoScene;

use crate::Trace;
use crate::records::WORLD_LIMIT;

/// The radius of the narrow hull, which actors have unless they are people.
pub const RADIUS: f32 = 16.0;

/// The nearest point that the engine accepts.
fn in_range(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-WORLD_LIMIT), Vec3::splat(WORLD_LIMIT))
}

/// A ray between the nearest points that the engine accepts.
pub fn ray_in_range(from: Vec3, to: Vec3) -> Trace {
    Trace::ray(in_range(from), in_range(to))
}
