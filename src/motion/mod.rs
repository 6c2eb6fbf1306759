//! The rules of tracing, moving, walking and rotating. Each file has a twin in `shaders/motion`.

pub mod conflict;
pub mod escape;
pub mod filter;
pub mod footing;
pub mod gait;
pub mod glide;
pub mod ground;
pub mod journey;
pub mod mover;
pub mod obstacle;
pub mod overlap;
pub mod passage;
pub mod planes;
pub mod reach;
pub mod rotate;
pub mod sensors;
pub mod slack;
pub mod stride;
pub mod summary;
pub mod sweep;
pub mod touchdown;
pub mod trace;
pub mod tread;
pub mod walk;
pub mod walker;
