//! Convex hulls, and those that a world stores for its bodies to share.

use std::num::NonZeroU64;

use super::check;
use super::meshes::{Handle, StoredMesh};
use super::snapshot::Asset;
use super::{Mesh, World, vector};
use crate::limits::{MAX_CONVEX_FACES, MAX_CONVEX_POINTS};
use crate::math::Float3;
use crate::scene::polyhedron::{Flaw, Polyhedron};
use crate::scene::prepared::Prepared;
use crate::{Error, Fault, Subject};

/// The convex hull of some points, with up to 256 faces. Triangles in one plane count as one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex(Polyhedron);

/// A handle to a [`Convex`] in a world. Once that is removed, using it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConvexId(pub(super) NonZeroU64);

impl std::fmt::Display for ConvexId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "convex hull {}", self.0)
    }
}

impl Convex {
    /// The hull of these points, which are given from the origin of the body that will have it.
    ///
    /// # Errors
    /// If a point is out of range, there are over a million, they lie in one plane, or their hull
    /// has over 256 faces.
    pub fn from_points(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
    ) -> Result<Self, Error> {
        let mut checked: Vec<Float3> = Vec::new();
        for point in points {
            check::count("points", checked.len() + 1, MAX_CONVEX_POINTS).map_err(about_convex)?;
            checked.push(check::point("a point", vector(point)).map_err(about_convex)?);
        }
        match Polyhedron::around(&checked, MAX_CONVEX_FACES) {
            Ok(polyhedron) => Ok(Self(polyhedron)),
            Err(Flaw::Flat) => Err(about_convex(Fault::FlatConvex)),
            Err(Flaw::TooManyFaces) => Err(about_convex(Fault::TooManyFaces)),
        }
    }

    /// The hull of the corners of a mesh's triangles.
    ///
    /// # Errors
    /// As for [`Convex::from_points`].
    pub fn from_mesh(mesh: &Mesh) -> Result<Self, Error> {
        Self::from_points(mesh.triangles().iter().flatten().copied())
    }

    /// Its surface, anticlockwise from outside. Use it to draw the hull.
    pub fn to_mesh(&self) -> Mesh {
        let Polyhedron { vertices, faces } = &self.0;
        let corner = |vertex: u32| vertices[vertex as usize].as_vec3();
        let fans = faces.iter().flat_map(|face| {
            face[1..].windows(2).map(|side| [face[0], side[0], side[1]].map(corner))
        });
        Mesh::unchecked(fans.collect())
    }
}

impl World {
    /// Stores a convex hull, for any number of bodies to share as [`Shape::Convex`](super::Shape).
    ///
    /// # Errors
    /// As for [`World::add_mesh`], where each face counts as about three triangles.
    pub fn add_convex(&mut self, convex: &Convex) -> Result<ConvexId, Error> {
        let prepared = Prepared::convex(&convex.0);
        let key = self.store_geometry(&prepared).map_err(about_convex)?;
        let (id, asset) = (ConvexId(self.meshes.next_number()), Asset::of_convex(&convex.0));
        let stored = StoredMesh::new(&self.scene.geometry, key, Vec::new(), asset.into());
        self.meshes.stored.insert(Handle::Convex(id), stored);
        Ok(id)
    }

    /// Frees a convex hull.
    ///
    /// # Errors
    /// If `id` is stale, or a body still has it.
    pub fn remove_convex(&mut self, id: ConvexId) -> Result<(), Error> {
        self.free_geometry(Handle::Convex(id)).map_err(about_convex)
    }
}

fn about_convex(fault: Fault) -> Error {
    fault.of(Subject::Convex)
}
