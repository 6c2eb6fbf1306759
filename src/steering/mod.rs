//! The rules of steering, which choose a turn and a walk. Each file has a twin in `shaders`.
//!
//! First every actor takes its *bearing* from its goal's flow field. Then each gives way to the
//! bearings around it. Nothing is kept from step to step.

pub mod bearing;
pub mod course;
pub mod flow;
pub mod giving_way;
