//! The rules of tracing and moving. Each file has a twin in `shaders/motion`.

pub mod glide;
pub mod mover;
pub mod obstacle;
pub mod overlap;
pub mod planes;
pub mod slack;
pub mod sweep;
pub mod trace;
