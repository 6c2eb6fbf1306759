//! The contacts and sweeps of physics shapes. Each file has a twin in `shaders/bodies`.

pub mod clip;
pub mod contacts;
pub mod core;
pub mod features;
pub mod internal_edges;
pub mod manifolds;
pub mod nearness;
pub mod outline;
pub mod shape_sweep;
mod wide_features;
