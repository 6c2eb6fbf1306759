//! Triangles as the user gives them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::check;
use super::labels::{Label, Labels};
use super::{Heights, Up, vector};
use crate::limits::MAX_TRIANGLES;
use crate::math::Float3;
use crate::records::Triangle;
use crate::scene::bvh::bounds_of_points;
use crate::scene::geometry::Geometry;
use crate::scene::prepared::{Prepared, triangle_record};
use crate::shapes::aabb::Aabb;
use crate::{Error, Fault, Subject};

/// A list of triangles. They block from both sides, and hits name them by their place in the list.
///
/// One from a file also has the names of its objects and materials, which `==` ignores.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// All triangles but those of the height field.
    triangles: Vec<[Vec3; 3]>,
    /// The ranges of them that are no obstacle, in order.
    passable: Vec<Range<usize>>,
    field: Option<Field>,
    labels: Labels,
    /// The same mesh with its height field spelled out as triangles, once that was needed.
    spelled_out: OnceLock<Arc<Mesh>>,
}

/// A large height field among a mesh's triangles.
#[derive(Clone, Debug)]
struct Field {
    heights: Arc<Heights>,
    up: Up,
    /// How many triangles come before the field.
    first: usize,
    is_passable: bool,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.spelled_out(), other.spelled_out());
        ours.triangles == theirs.triangles && ours.passable == theirs.passable
    }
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
        triangles.into_iter().try_for_each(|corners| mesh.push(corners.map(vector)))?;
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
            let corner = |index: u32| {
                let missing = Fault::NoSuchVertex { index, count: vertices.len() };
                let vertex = vertices.get(index as usize);
                vertex.map(|&at| vector(at)).ok_or(missing.of(Subject::Triangle(number)))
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
        let ends = [vector(min), vector(max)];
        check::corners(ends[0], ends[1]).map_err(|fault| fault.of(Subject::Mesh))?;
        let corners: [[f32; 3]; 8] = std::array::from_fn(|bits| {
            [ends[bits & 1].x, ends[(bits >> 1) & 1].y, ends[bits >> 2].z]
        });
        let triangles = FACES.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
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
        self.field.iter_mut().for_each(|field| field.is_passable = true);
        self.spelled_out.take();
        self
    }

    /// Adds the triangles of `other` after this mesh's own.
    ///
    /// # Errors
    /// If that makes over 50 million.
    pub fn append(&mut self, other: &Self) -> Result<(), Error> {
        self.check_room(other.triangle_count())?;
        self.labels.append(self.triangle_count(), &other.labels);
        let other = if self.field.is_some() { other.spelled_out() } else { other };
        let first = self.triangles.len();
        if let Some(field) = &other.field {
            self.field = Some(Field { first: first + field.first, ..field.clone() });
        }
        self.spelled_out.take();
        let shifted = |range: &Range<usize>| first + range.start..first + range.end;
        self.passable.extend(other.passable.iter().map(shifted));
        self.triangles.extend(&other.triangles);
        Ok(())
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.spelled_out().triangles
    }

    /// The name of the object that a [triangle](super::Contact::triangle) is part of, if its file
    /// gave one. Names follow their triangles through [`Mesh::append`], but a world does not keep them.
    pub fn object_name(&self, triangle: u32) -> Option<&str> {
        self.label(triangle)?.object.as_deref()
    }

    /// As [`Mesh::object_name`], for the triangle's material.
    pub fn material_name(&self, triangle: u32) -> Option<&str> {
        self.label(triangle)?.material.as_deref()
    }

    /// With what a file says of its triangles. The `passable` ranges are in order.
    #[cfg(feature = "import")]
    pub(crate) fn described(self, labels: Labels, passable: Vec<Range<usize>>) -> Self {
        Self { labels, passable, ..self }
    }

    /// The same obstacles without the passable triangles, and so with other numbers.
    #[cfg(feature = "cli")]
    pub(crate) fn into_obstacles(self) -> Self {
        if self.passable.is_empty() && !self.field.as_ref().is_some_and(|field| field.is_passable) {
            return self;
        }
        let Self { triangles, passable, .. } = self.spelled_out();
        let starts = std::iter::once(0).chain(passable.iter().map(|range| range.end));
        let ends = passable.iter().map(|range| range.start).chain([triangles.len()]);
        Self::unchecked(
            starts.zip(ends).flat_map(|(start, end)| &triangles[start..end]).copied().collect(),
        )
    }

    pub(super) fn unchecked(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { triangles, ..Self::default() }
    }

    pub(super) fn of_field(heights: Heights, up: Up) -> Self {
        let field = Field { heights: Arc::new(heights), up, first: 0, is_passable: false };
        Self { field: Some(field), ..Self::default() }
    }

    pub(super) fn as_level(&self) -> Geometry {
        let mut geometry = Geometry::new(Prepared::level(self.records(), &self.passable));
        if let Some(Field { heights, up, first, is_passable }) = &self.field {
            geometry.field.first_triangle = *first as u32;
            geometry.field.triangle_count = heights.triangle_count() as u32;
            if !is_passable {
                geometry.add_field(&heights.prepared(up.axis()));
            }
        }
        geometry
    }

    pub(super) fn as_mesh(&self) -> Prepared {
        let plain = self.spelled_out();
        Prepared::mesh(plain.records(), &plain.passable, &plain.bounds())
    }

    /// The mesh's AABB. That of an empty mesh is its origin.
    pub(super) fn bounds(&self) -> Aabb {
        if self.triangles().is_empty() {
            return Aabb { low: Float3::ZERO, high: Float3::ZERO };
        }
        bounds_of_points(self.triangles().iter().flatten().map(|at| at.to_array().into()))
    }

    pub(crate) fn triangle_count(&self) -> usize {
        let of_field = self.field.as_ref().map_or(0, |field| field.heights.triangle_count());
        self.triangles.len() + of_field
    }

    fn label(&self, triangle: u32) -> Option<&Label> {
        self.labels.at(triangle as usize).filter(|_| (triangle as usize) < self.triangle_count())
    }

    fn spelled_out(&self) -> &Self {
        let Some(Field { heights, up, first, is_passable }) = &self.field else { return self };
        self.spelled_out.get_or_init(|| {
            let (before, after) = self.triangles.split_at(*first);
            let all =
                before.iter().copied().chain(heights.triangles(*up)).chain(after.iter().copied());
            let count = heights.triangle_count();
            let early = self.passable.iter().map(|range| range.start..range.end.min(*first));
            let late = self
                .passable
                .iter()
                .map(|range| range.start.max(*first) + count..range.end + count);
            let ranges = early.chain(is_passable.then_some(*first..first + count)).chain(late);
            let passable = ranges.filter(|range| !range.is_empty()).collect();
            Arc::new(Self { passable, ..Self::unchecked(all.collect()) })
        })
    }

    fn records(&self) -> Vec<Triangle> {
        let record = |corners: &[Vec3; 3]| -> Triangle {
            triangle_record(corners.map(|corner| corner.to_array().into()))
        };
        self.triangles.iter().map(record).collect()
    }

    fn push(&mut self, mut corners: [Vec3; 3]) -> Result<(), Error> {
        self.check_room(1)?;
        for corner in &mut corners {
            let checked = check::point("a corner", *corner)
                .map_err(|fault| fault.of(Subject::Triangle(self.triangles.len())))?;
            *corner = checked.to_array().into();
        }
        self.triangles.push(corners);
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<(), Error> {
        check::count("triangles", self.triangle_count() + more, MAX_TRIANGLES)
            .map_err(|fault| fault.of(Subject::Mesh))
    }
}
