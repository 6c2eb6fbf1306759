//! The front door: checks input, hands batches to a back end, and keeps the state.

mod adapters;
pub(crate) mod batch;
pub(crate) mod check;
mod commit;
mod contact;
mod content;
mod convex;
pub(crate) mod description;
mod drives;
pub(crate) mod engines;
mod entities;
mod entity;
mod event;
mod events;
mod filter;
mod fingerprint;
mod flow_field;
mod goals;
mod heights;
mod hull;
pub(crate) mod labels;
mod manifolds;
mod mesh;
mod meshes;
mod moves;
mod nav_grid;
mod orientation;
mod prepared_mesh;
mod probes;
mod profile;
pub(crate) mod queries;
mod rotations;
mod scans;
mod settings;
mod shape;
mod snapshot;
pub(crate) mod steering;
pub(crate) mod surveys;
mod traces;
mod up;
mod walks;

use std::sync::OnceLock;

use glam::Vec3;

pub use adapters::adapters;
pub use contact::Contact;
pub use content::Content;
pub use convex::{Convex, ConvexId};
pub use drives::{Drive, DriveResult};
pub use entity::{Entity, EntityId, Kind};
pub use event::{Event, EventKind, Events};
pub use filter::Filter;
pub use flow_field::{FlowField, Way};
pub use goals::GoalId;
pub use heights::Heights;
pub use hull::Hull;
#[cfg(feature = "import")]
pub(crate) use hull::scaled;
pub use manifolds::{ContactQuery, ContactResult, Manifold, ManifoldPoint};
pub use mesh::Mesh;
pub use meshes::MeshId;
pub use moves::{Move, MoveResult};
pub use nav_grid::NavGrid;
pub use orientation::Orientation;
pub use prepared_mesh::PreparedMesh;
pub use probes::{Probe, ProbeResult};
pub use rotations::{Rotate, RotateResult};
pub use scans::{Neighbour, Scan, ScanResult};
pub use settings::Settings;
pub use shape::Shape;
pub use snapshot::Snapshot;
pub use steering::{Steer, SteerResult};
pub use traces::{Hit, Trace, TraceResult};
pub use up::Up;
pub use walks::{Ground, Walk, WalkResult};

use crate::backend::{BackendInfo, Operations};
use crate::gpu::TestHooks;
use crate::scene::Scene;
use crate::scene::entities::Entities;
use crate::scene::geometry::Geometry;
use crate::{Error, Subject};
use batch::Scratch;
use description::Description;
use engines::Engines;
use goals::Goals;
use meshes::Meshes;

/// A level and the entities in it.
///
/// Traces, scans, probes and contact queries only borrow it, so many threads can make them at once. After any
/// error it is as it was before the call.
pub struct World {
    settings: Settings,
    pub(crate) scene: Scene,
    pub(crate) engines: Engines,
    pub(crate) descriptions: Vec<Description>,
    meshes: Meshes,
    goals: Goals,
    fingerprint: OnceLock<u64>,
    scratch: Scratch,
}

impl World {
    /// A world with this level and the default [`Settings`].
    ///
    /// # Errors
    /// As for [`World::with_settings`].
    pub fn new(level: &Mesh) -> Result<Self, Error> {
        Self::with_settings(level, Settings::default())
    }

    /// A world with this level. The level never changes.
    ///
    /// # Errors
    /// If a setting is out of range, or the back end that was asked for by name cannot be had.
    pub fn with_settings(level: &Mesh, settings: Settings) -> Result<Self, Error> {
        Self::with_hooks(level, settings, &TestHooks::none())
    }

    pub(crate) fn with_hooks(
        level: &Mesh,
        settings: Settings,
        hooks: &TestHooks,
    ) -> Result<Self, Error> {
        let rules = settings.rules().map_err(|fault| fault.of(Subject::Settings))?;
        let geometry = level.as_level();
        let scene = Scene { geometry, entities: Entities::default(), rules };
        Ok(Self {
            engines: Engines::new(&settings, &scene, hooks)?,
            settings,
            scene,
            descriptions: Vec::new(),
            meshes: Meshes::default(),
            goals: Goals::default(),
            fingerprint: OnceLock::new(),
            scratch: Scratch::default(),
        })
    }

    /// Which back end runs a batch of this many requests, and on what. The answer of
    /// [`Backend::Auto`](crate::Backend::Auto) changes as its GPU gets ready and is timed. It names the
    /// GPU if that wins for any operation.
    pub fn backend_for(&self, batch_size: usize) -> BackendInfo {
        self.engines.info(batch_size)
    }

    /// Opens the GPU and compiles the shaders for these operations, and waits for that. Without this,
    /// a first batch waits for it, or with [`Backend::Auto`](crate::Backend::Auto) the CPU serves
    /// meanwhile.
    ///
    /// Call it after adding the entities, which decide the shaders. It does nothing for batches that
    /// can only go to the CPU.
    ///
    /// # Errors
    /// If a GPU that was asked for by name fails.
    pub fn warm_up(&self, mut operations: Operations) -> Result<(), Error> {
        if operations.contains(Operations::STEERING) {
            operations |= Operations::ROTATIONS | Operations::WALKS;
        }
        self.engines.gpus.warm_up(&self.scene, operations).map_err(Error::Gpu)
    }

    /// Shuffles the serial order of later batches. With one seed the same actors always win a race
    /// for a spot; changing it at each step is fairer. It starts as zero.
    pub fn set_seed(&mut self, seed: u32) {
        self.scene.rules.seed = seed;
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Geometry { level, field, .. } = &self.scene.geometry;
        out.debug_struct("World")
            .field("triangles", &(level.slots.len() + field.triangle_count as usize))
            .field("entities", &self.entity_count())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

fn vector(any: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(any.into())
}
