//! Collision for crowds: ellipsoids swept against polygons, oriented boxes against each other, and
//! rays, in batches, with the same bits on the GPU and the CPU.
//!
//! Build a [`World`] from a [`Mesh`], add each [`Entity`], and hand it batches of [`Move`]s and
//! [`Trace`]s. Space is right-handed, with z up and x forward.
//!
//! ```
#![doc = include_str!("../examples/first_steps.rs")]
//! ```
#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]

mod adapter;
mod cpu;
mod error;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod math;
mod motion;
mod records;
mod scene;
mod shapes;
mod world;

pub use adapter::{Adapter, AdapterKind, adapters};
pub use error::{Error, Fault, Subject};
pub use glam;
pub use world::{
    Backend, BackendInfo, Contact, Entity, EntityId, Hit, Hull, Mesh, Move, MoveResult,
    Orientation, Settings, Trace, TraceResult, World,
};
