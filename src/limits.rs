//! The limits on input, for the API, the shaders that check a host's requests, and the command.
//! The range of coordinates is [`WORLD_LIMIT`](crate::records::WORLD_LIMIT), which the rules use too.

/// The most triangles in a level and all meshes together.
pub const MAX_TRIANGLES: usize = 50_000_000;
pub const MAX_HEIGHTS: usize = 70_000_000;
pub const MAX_HEIGHTS_IN_LINE: usize = 1_000_000;
/// The most entities in a world.
pub const MAX_ENTITIES: usize = 4_000_000;
pub const MAX_REQUESTS: usize = MAX_ENTITIES;
pub const MAX_CONVEX_POINTS: usize = 1_000_000;
pub const MAX_CONVEX_FACES: usize = 256;
/// The most cells of ground in a navigation grid.
pub const MAX_NAV_CELLS: usize = 32_000_000;
pub const MAX_GOALS: usize = 65_536;
/// The most threads that the CPU back end takes.
pub const MAX_THREADS: usize = 1024;

/// Far beyond the coordinate range, since a move may aim past it; its square is still finite.
pub const MAX_DISPLACEMENT: f32 = 1e12;

pub const MIN_SCALE: f32 = 1e-6;

/// The largest angle, in degrees, and the largest part of a quaternion.
pub const MAX_ANGLE: f32 = 1e12;

/// Angles beyond this lose their whole turns, since the sine's range ends somewhere.
pub const LARGE_ANGLE: f32 = 1e6;

// The capacities of a recorded batch.
#[cfg(feature = "gpu")]
pub const MAX_EVENTS: usize = 16_000_000;
#[cfg(feature = "gpu")]
pub const MAX_MANIFOLDS: usize = 8_000_000;
#[cfg(feature = "gpu")]
pub const MAX_RECORDED_ROUNDS: usize = 4096;
