//! The meshes that entities share.

use std::collections::HashMap;
use std::num::NonZeroU64;

use super::check::{self, MAX_TRIANGLES};
use super::{Heights, Mesh, World};
use crate::scene::prepared::Prepared;
use crate::shapes::bounds::Bounds;
use crate::{Error, Fault, Subject};

/// A handle to a mesh or a height field in a world. Once that is removed, using it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(NonZeroU64);

impl std::fmt::Display for MeshId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "mesh {}", self.0)
    }
}

pub struct StoredMesh {
    /// The place of its header in the pool.
    pub header: u32,
    /// The bounds of each frame. Only the first has its triangles kept.
    pub frames: Vec<Bounds>,
    users: usize,
}

#[derive(Default)]
pub struct Meshes {
    stored: HashMap<MeshId, StoredMesh>,
}

impl Meshes {
    pub fn get(&self, id: MeshId) -> Result<&StoredMesh, Fault> {
        self.stored.get(&id).ok_or(Fault::StaleMesh(id))
    }

    /// An entity gives up one mesh for another.
    pub fn change_user(&mut self, old: Option<MeshId>, new: Option<MeshId>) {
        if old == new {
            return;
        }
        if let Some(mesh) = old.and_then(|id: MeshId| self.stored.get_mut(&id)) {
            mesh.users -= 1;
        }
        if let Some(mesh) = new.and_then(|id: MeshId| self.stored.get_mut(&id)) {
            mesh.users += 1;
        }
    }
}

impl World {
    /// Stores a mesh, for any number of entities to share. Its tree is built once, here.
    ///
    /// # Errors
    /// If the level and the meshes would have over 50 million triangles.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId, Error> {
        self.add_frames(std::slice::from_ref(mesh))
    }

    /// Stores an animated mesh. Frame 0 is the one that is hit; the others are there for
    /// [`Hull::Frame`](super::Hull::Frame).
    ///
    /// # Errors
    /// If there is no frame, and as for [`World::add_mesh`].
    pub fn add_frames(&mut self, frames: &[Mesh]) -> Result<MeshId, Error> {
        let hit: &Mesh =
            frames.first().ok_or(about_mesh(Fault::NoSuchFrame { frame: 0, count: 0 }))?;
        self.store_mesh(&hit.as_mesh(), frames.iter().map(Mesh::bounds).collect())
    }

    /// Stores a height field, for terrain. It stays heights: about 7 bytes for each cell.
    ///
    /// # Errors
    /// As for [`World::add_mesh`], where 16 heights count as one triangle.
    pub fn add_heights(&mut self, heights: &Heights) -> Result<MeshId, Error> {
        let prepared: Prepared = heights.prepared(self.scene.rules.up);
        self.store_mesh(&prepared, vec![prepared.nodes[0].bounds()])
    }

    /// Frees a mesh or a height field.
    ///
    /// # Errors
    /// If `id` is stale, or an entity still has it.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        let mesh: &StoredMesh = self.meshes.get(id).map_err(about_mesh)?;
        if mesh.users > 0 {
            return Err(about_mesh(Fault::MeshInUse(mesh.users)));
        }
        self.scene.geometry.remove(id.0.get());
        self.meshes.stored.remove(&id);
        Ok(())
    }

    fn store_mesh(&mut self, prepared: &Prepared, frames: Vec<Bounds>) -> Result<MeshId, Error> {
        let count: usize = self.scene.geometry.slots_in_use + prepared.slots.len();
        check::count("triangles", count, MAX_TRIANGLES).map_err(about_mesh)?;
        let no_gap: Fault = Fault::TooMany { what: "triangles", count, limit: MAX_TRIANGLES };
        let id: MeshId = MeshId(
            self.scene
                .geometry
                .insert(prepared)
                .and_then(NonZeroU64::new)
                .ok_or(about_mesh(no_gap))?,
        );
        let header: u32 = self.scene.geometry.meshes[&id.0.get()].slots.start as u32;
        self.meshes.stored.insert(id, StoredMesh { header, frames, users: 0 });
        Ok(id)
    }
}

pub fn about_mesh(fault: Fault) -> Error {
    fault.of(Subject::Mesh)
}
