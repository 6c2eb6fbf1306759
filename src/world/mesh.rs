//! Triangles as the user gives them.

use std::ops::Range;

use glam::Vec3;

use super::check::{self, MAX_TRIANGLES};
use super::vector;
use crate::math::Float3;
use crate::records::Triangle;
use crate::scene::prepared::{Prepared, triangle_record};
use crate::scene::tree::bounds_of_points;
use crate::shapes::bounds::Bounds;
use crate::{Error, Fault, Subject};

/// A list of triangles. They block from both sides, and hits name them by their place in the list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    /// The triangles that are no obstacle, in order.
    passable: Vec<Range<usize>>,
}

impl Mesh {
    /// A mesh with no triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// A mesh of separate triangles.
    ///
    /// # Errors
    /// If a corner is not finite or lies outside ±1,000,000, or there are over 50 million.
    pub fn from_triangles<P: Into<[f32; 3]>>(
        triangles: impl IntoIterator<Item = [P; 3]>,
    ) -> Result<Self, Error> {
        let mut mesh: Self = Self::new();
        triangles.into_iter().try_for_each(|corners: [P; 3]| mesh.push(corners.map(vector)))?;
        Ok(mesh)
    }

    /// A mesh whose triangles are indices into `vertices`.
    ///
    /// # Errors
    /// If an index is out of range, and as for [`Mesh::from_triangles`].
    pub fn from_indexed<P: Copy + Into<[f32; 3]>>(
        vertices: &[P],
        triangles: &[[u32; 3]],
    ) -> Result<Self, Error> {
        let mut mesh: Self = Self::new();
        for (number, &[a, b, c]) in triangles.iter().enumerate() {
            let corner = |index: u32| -> Result<Vec3, Error> {
                let missing: Fault = Fault::NoSuchVertex { index, count: vertices.len() };
                let vertex: Option<&P> = vertices.get(index as usize);
                vertex.map(|&at: &P| vector(at)).ok_or(missing.of(Subject::Triangle(number)))
            };
            mesh.push([corner(a)?, corner(b)?, corner(c)?])?;
        }
        Ok(mesh)
    }

    /// The 12 triangles of a box.
    ///
    /// # Errors
    /// If the box is inverted or out of range.
    pub fn cuboid(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Result<Self, Error> {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let ends: [Vec3; 2] = [vector(min), vector(max)];
        check::corners(ends[0], ends[1]).map_err(|fault: Fault| fault.of(Subject::Mesh))?;
        let corners: [[f32; 3]; 8] = std::array::from_fn(|bits: usize| {
            [ends[bits & 1].x, ends[(bits >> 1) & 1].y, ends[bits >> 2].z]
        });
        let triangles: [[[u32; 3]; 2]; 6] =
            FACES.map(|[a, b, c, d]: [u32; 4]| [[a, b, c], [a, c, d]]);
        Self::from_indexed(&corners, triangles.as_flattened())
    }

    /// The two triangles of a quad, such as a sprite's, from its corners in order around it.
    ///
    /// # Errors
    /// If a corner is out of range.
    pub fn quad(corners: [impl Into<[f32; 3]>; 4]) -> Result<Self, Error> {
        Self::from_indexed(&corners.map(Into::into), &[[0, 1, 2], [0, 2, 3]])
    }

    /// The same triangles as no obstacle, for detail and passable blocks. They stay so when they
    /// are appended to another mesh, and still count when triangles are numbered.
    #[must_use]
    pub fn passable(mut self) -> Self {
        self.passable.clear();
        self.passable.push(0..self.triangles.len());
        self
    }

    /// Adds the triangles of `other` after this mesh's own.
    ///
    /// # Errors
    /// If that makes over 50 million.
    pub fn append(&mut self, other: &Self) -> Result<(), Error> {
        self.check_room(other.triangles.len())?;
        let first: usize = self.triangles.len();
        let shifted =
            |range: &Range<usize>| -> Range<usize> { first + range.start..first + range.end };
        self.passable.extend(other.passable.iter().map(shifted));
        self.triangles.extend(&other.triangles);
        Ok(())
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    pub(super) fn unchecked(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { triangles, passable: Vec::new() }
    }

    pub(super) fn as_level(&self) -> Prepared {
        Prepared::level(self.records(), &self.passable)
    }

    pub(super) fn as_mesh(&self) -> Prepared {
        Prepared::mesh(self.records(), &self.passable, &self.bounds())
    }

    /// Those of an empty mesh are its origin.
    pub(super) fn bounds(&self) -> Bounds {
        if self.triangles.is_empty() {
            return Bounds { low: Float3::ZERO, high: Float3::ZERO };
        }
        bounds_of_points(self.triangles.iter().flatten().map(|at: &Vec3| at.to_array().into()))
    }

    fn records(&self) -> Vec<Triangle> {
        let record = |corners: &[Vec3; 3]| -> Triangle {
            triangle_record(corners.map(|corner: Vec3| corner.to_array().into()))
        };
        self.triangles.iter().map(record).collect()
    }

    fn push(&mut self, mut corners: [Vec3; 3]) -> Result<(), Error> {
        self.check_room(1)?;
        for corner in &mut corners {
            let checked: Float3 = check::point("a corner", *corner)
                .map_err(|fault: Fault| fault.of(Subject::Triangle(self.triangles.len())))?;
            *corner = checked.to_array().into();
        }
        self.triangles.push(corners);
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<(), Error> {
        check::count("triangles", self.triangles.len() + more, MAX_TRIANGLES)
            .map_err(|fault: Fault| fault.of(Subject::Mesh))
    }
}
