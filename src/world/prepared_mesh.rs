//! Meshes whose BVH is built before they meet a world.

use super::meshes::about_mesh;
use super::{Heights, Mesh, Up};
use crate::scene::prepared::Prepared;
use crate::shapes::aabb::Aabb;
use crate::{Error, Fault};

/// A mesh or a height field with its BVH, for [`World::add_prepared`](super::World::add_prepared).
///
/// Building the BVH is most of the cost of adding a mesh. It needs no world, so another thread can
/// do it while the game runs.
///
/// ```
/// # use hullcast::*;
/// # let mut world = World::with_settings(&Mesh::new(), Settings::on(Backend::Cpu))?;
/// let tower = Mesh::cuboid([0.0; 3], [64.0, 64.0, 512.0])?;
/// let loader = std::thread::spawn(move || PreparedMesh::new(&tower));
/// // Some frames later:
/// let mesh = world.add_prepared(&loader.join().unwrap())?;
/// world.add(Entity::new(Kind::Map, mesh, [0.0; 3]))?;
/// # Ok::<(), Error>(())
/// ```
pub struct PreparedMesh {
    pub(super) geometry: Prepared,
    /// The bounds of each frame.
    pub(crate) frames: Vec<Aabb>,
    /// The up axis of a height field. Triangles suit any world.
    pub(super) up: Option<Up>,
}

impl PreparedMesh {
    /// Does the work of [`World::add_mesh`](super::World::add_mesh).
    pub fn new(mesh: &Mesh) -> Self {
        Self { geometry: mesh.as_mesh(), frames: vec![mesh.bounds()], up: None }
    }

    /// Does the work of [`World::add_frames`](super::World::add_frames).
    ///
    /// # Errors
    /// If there is no frame.
    pub fn from_frames(frames: &[Mesh]) -> Result<Self, Error> {
        let none = about_mesh(Fault::NoSuchFrame { frame: 0, count: 0 });
        let (hit, others) = frames.split_first().ok_or(none)?;
        let mut prepared = Self::new(hit);
        prepared.frames.extend(others.iter().map(Mesh::bounds));
        Ok(prepared)
    }

    /// Does the work of [`World::add_heights`](super::World::add_heights), for worlds with this axis
    /// up.
    pub fn from_heights(heights: &Heights, up: Up) -> Self {
        let geometry = heights.prepared(up.axis());
        Self { frames: vec![geometry.nodes[0].bounds()], geometry, up: Some(up) }
    }
}

impl std::fmt::Debug for PreparedMesh {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("PreparedMesh").field("frames", &self.frames.len()).finish_non_exhaustive()
    }
}
