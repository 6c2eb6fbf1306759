//! Plain data that both processors read. Each file has a twin in `shaders`.

mod bodies;
mod entity;
mod geometry;
#[cfg(feature = "gpu")]
mod hosted;
mod outcomes;
mod requests;
mod steering;
mod surveys;

pub use bodies::*;
pub use entity::*;
pub use geometry::*;
#[cfg(feature = "gpu")]
pub use hosted::*;
pub use outcomes::*;
pub use requests::*;
pub use steering::*;
pub use surveys::*;
