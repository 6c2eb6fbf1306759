//! Collision for crowds: ellipsoids swept against polygons, oriented boxes against each other, and
//! rays, in batches, with the same bits on the GPU and the CPU.
//!
//! Build a [`World`] from a [`Mesh`], add each [`Entity`], and hand it batches of [`Move`]s,
//! [`Walk`]s, [`Rotate`]s and [`Trace`]s. [`Scan`]s and [`Probe`]s list what is near, and a [`Steer`]
//! takes an actor toward a goal. Entities with a [`Shape`] are bodies, whose contacts a
//! [`ContactQuery`] finds for your solver. A [`Snapshot`] saves it all.
//!
//! Space is right-handed, with x forward and z up. Angles are in degrees. Lengths are in the
//! *world's unit*, which is yours to choose: by default an actor is 32 wide, and with
//! [`Settings::y_up_metres`] it is 1 wide and y is up.
//!
//! ```
#![doc = include_str!("../examples/first_steps.rs")]
//! ```
//!
//! Any vector that converts to `[f32; 3]` will do as input. Results use the [`glam`] that is
//! re-exported here.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `gpu` | yes | the GPU back ends, and `embed`, which runs batches on a renderer's own device |
//! | `import` | by `cli` | `import`, which reads level files and height maps |
//! | `cli` | yes | the `hullcast` command |
#![deny(unsafe_code)]
#![cfg_attr(not(feature = "internals"), warn(missing_docs, missing_debug_implementations))]

mod answers;
mod backend;
mod bodies;
mod cpu;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod demo;
mod drives;
#[cfg(feature = "gpu")]
pub mod embed;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod limits;
pub mod lines;
mod math;
mod motion;
mod navigation;
#[cfg(not(feature = "gpu"))]
mod no_gpu;
mod operation;
mod prefetch;
mod query;
mod records;
mod scene;
mod shapes;
mod steering;
mod survey;
mod surveys;
mod world;

#[cfg(not(feature = "gpu"))]
use no_gpu as gpu;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/bodies.md")]
struct BodiesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
struct QueriesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/snapshots.md")]
struct SnapshotsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/drives.md")]
struct DrivesPage;

#[cfg(all(doctest, feature = "import"))]
#[doc = include_str!("../docs/level-files.md")]
struct LevelFilesPage;

#[cfg(all(doctest, feature = "import"))]
#[doc = include_str!("../docs/gamestudio.md")]
struct GamestudioPage;

pub use backend::{Adapter, AdapterKind, Backend, BackendInfo, Exactness, GpuProfile, Operations};
pub use error::{Error, Fault, Subject};
pub use glam;
#[cfg(feature = "gpu")]
pub use wgpu;
pub use world::{
    Contact, ContactQuery, ContactResult, Content, Convex, ConvexId, Drive, DriveResult, Entity,
    EntityId, Event, EventKind, Events, Filter, FlowField, GoalId, Ground, Heights, Hit, Hull,
    Kind, Manifold, ManifoldPoint, Mesh, MeshId, Move, MoveResult, NavGrid, Neighbour, Orientation,
    PreparedMesh, Probe, ProbeResult, Rotate, RotateResult, Scan, ScanResult, Settings, Shape,
    Snapshot, Steer, SteerResult, Trace, TraceResult, Up, Walk, WalkResult, Way, World, adapters,
};
