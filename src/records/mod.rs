//! Plain data that both processors read. Each file has a twin in `shaders/records`.

mod entity;
mod geometry;
mod outcomes;
mod requests;

pub use entity::*;
pub use geometry::*;
pub use outcomes::*;
pub use requests::*;
