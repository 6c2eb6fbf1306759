//! The meshes and convex hulls that entities share.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::OnceLock;

use super::check;
use super::snapshot::Asset;
use super::{ConvexId, Heights, Mesh, PreparedMesh, Shape, World};
use crate::limits::MAX_TRIANGLES;
use crate::scene::geometry::Geometry;
use crate::scene::prepared::Prepared;
use crate::shapes::aabb::Aabb;
use crate::{Error, Fault, Subject};

/// A handle to a mesh or a height field in a world. Once that is removed, using it is an error.
///
/// It belongs to the world that gave it. In another, it may name another mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(super) NonZeroU64);

impl std::fmt::Display for MeshId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "mesh {}", self.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Handle {
    Mesh(MeshId),
    Convex(ConvexId),
}

/// The mesh and the convex hull that an entity has.
pub type Handles = [Option<Handle>; 2];

impl Handle {
    pub fn all_of(mesh: Option<MeshId>, shape: Option<Shape>) -> Handles {
        let convex = match shape {
            Some(Shape::Convex(id)) => Some(id),
            _ => None,
        };
        [mesh.map(Self::Mesh), convex.map(Self::Convex)]
    }

    pub fn number(self) -> u64 {
        let (Self::Mesh(MeshId(number)) | Self::Convex(ConvexId(number))) = self;
        number.get()
    }
}

#[derive(Clone)]
pub struct StoredMesh {
    /// Its key in the geometry, and the place of its header in the pool.
    pub key: u64,
    pub header: u32,
    /// The bounds of each frame. Only the first has its triangles kept.
    pub frames: Vec<Aabb>,
    pub users: usize,
    /// A convex hull has this from the start, and a mesh from the first snapshot on.
    pub asset: OnceLock<Asset>,
}

impl StoredMesh {
    pub fn new(geometry: &Geometry, key: u64, frames: Vec<Aabb>, asset: OnceLock<Asset>) -> Self {
        Self { key, header: geometry.slot_of(key), frames, users: 0, asset }
    }

    pub fn asset(&self, geometry: &Geometry) -> &Asset {
        self.asset.get_or_init(|| Asset::of_mesh(geometry.slots_of(self.key), &self.frames))
    }
}

#[derive(Default)]
pub struct Meshes {
    pub stored: HashMap<Handle, StoredMesh>,
    pub handles_given: u64,
}

impl Meshes {
    pub fn get(&self, handle: Handle) -> Result<&StoredMesh, Fault> {
        self.stored.get(&handle).ok_or(match handle {
            Handle::Mesh(id) => Fault::StaleMesh(id),
            Handle::Convex(id) => Fault::StaleConvex(id),
        })
    }

    pub fn next_number(&mut self) -> NonZeroU64 {
        self.handles_given += 1;
        NonZeroU64::MIN.saturating_add(self.handles_given - 1)
    }

    /// Notes that an entity has given up some handles for others.
    pub fn change_user(&mut self, old: Handles, new: Handles) {
        if old == new {
            return;
        }
        for (handles, change) in [(old, -1), (new, 1)] {
            for handle in handles.into_iter().flatten() {
                self.stored.entry(handle).and_modify(|mesh| {
                    mesh.users = mesh.users.wrapping_add_signed(change);
                });
            }
        }
    }
}

impl World {
    /// Stores a mesh, for any number of entities to share. Its BVH is built once, here; to build
    /// it on another thread, see [`PreparedMesh`].
    ///
    /// # Errors
    /// If the level and the meshes would have over 50 million triangles.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId, Error> {
        self.add_prepared(&PreparedMesh::new(mesh))
    }

    /// Stores an animated mesh. Frame 0 is the one that is hit; the others are there for
    /// [`Hull::Frame`](super::Hull::Frame).
    ///
    /// # Errors
    /// If there is no frame, and as for [`World::add_mesh`].
    pub fn add_frames(&mut self, frames: &[Mesh]) -> Result<MeshId, Error> {
        self.add_prepared(&PreparedMesh::from_frames(frames)?)
    }

    /// Stores a height field, for terrain. It stays heights: about 7 bytes for each cell.
    ///
    /// # Errors
    /// As for [`World::add_mesh`], where 16 heights count as one triangle.
    pub fn add_heights(&mut self, heights: &Heights) -> Result<MeshId, Error> {
        self.add_prepared(&PreparedMesh::from_heights(heights, self.settings.up()))
    }

    /// Stores a mesh or a height field whose BVH is built already, at the cost of copying it.
    ///
    /// # Errors
    /// If it is a height field for another up axis, and as for [`World::add_mesh`].
    pub fn add_prepared(&mut self, prepared: &PreparedMesh) -> Result<MeshId, Error> {
        if prepared.up.is_some_and(|up| up != self.settings.up()) {
            return Err(about_mesh(Fault::OtherWorld));
        }
        let key = self.store_geometry(&prepared.geometry).map_err(about_mesh)?;
        let id = MeshId(self.meshes.next_number());
        let frames = prepared.frames.clone();
        let mesh = StoredMesh::new(&self.scene.geometry, key, frames, OnceLock::new());
        self.meshes.stored.insert(Handle::Mesh(id), mesh);
        Ok(id)
    }

    /// Frees a mesh or a height field.
    ///
    /// # Errors
    /// If `id` is stale, or an entity still has it.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        self.free_geometry(Handle::Mesh(id)).map_err(about_mesh)
    }

    pub(super) fn store_geometry(&mut self, prepared: &Prepared) -> Result<u64, Fault> {
        let count = self.scene.geometry.slots_in_use + prepared.slots.len();
        check::count("triangles", count, MAX_TRIANGLES)?;
        let no_gap = Fault::TooMany { what: "triangles", count, limit: MAX_TRIANGLES };
        self.scene.geometry.insert(prepared).ok_or(no_gap)
    }

    pub(super) fn free_geometry(&mut self, handle: Handle) -> Result<(), Fault> {
        let &StoredMesh { key, users, .. } = self.meshes.get(handle)?;
        if users > 0 {
            return Err(Fault::InUse(users));
        }
        self.scene.geometry.remove(key);
        self.meshes.stored.remove(&handle);
        Ok(())
    }
}

pub fn about_mesh(fault: Fault) -> Error {
    fault.of(Subject::Mesh)
}
