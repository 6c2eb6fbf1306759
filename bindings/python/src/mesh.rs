//! Triangles, from arrays and from files.

use std::path::{Path, PathBuf};

use hullcast::{Heights, import};
use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::input::{self, Array, Batch, Vector};
use crate::names;

/// Triangles, which block from both sides.
///
/// `faces` has three indices into `vertices` for each. `a + b` has the triangles of both meshes.
#[pyclass(frozen, module = "hullcast")]
pub struct Mesh(pub hullcast::Mesh);

/// A mesh that a world has stored for its entities. It means nothing to another world.
#[pyclass(frozen, module = "hullcast")]
pub struct MeshId(pub hullcast::MeshId);

#[pymethods]
impl Mesh {
    #[new]
    fn new(vertices: &Array, faces: &Array) -> Result<Self> {
        let vertices: Vec<Vector> = input::rows("vertices", vertices)?;
        let index = |index: i64| {
            let count = vertices.len();
            u32::try_from(index).map_err(|_| {
                Error::value(format!("vertex index {index} is out of range for {count} vertices"))
            })
        };
        let face = |[a, b, c]: [i64; 3]| Ok([index(a)?, index(b)?, index(c)?]);
        let faces: Result<Vec<[u32; 3]>> =
            input::rows("faces", faces)?.into_iter().map(face).collect();
        Ok(Self(hullcast::Mesh::from_indexed(&vertices, &faces?)?))
    }

    /// Separate triangles, of the shape (n, 3, 3).
    #[staticmethod]
    fn from_triangles(triangles: &Array) -> Result<Self> {
        let triangles: Vec<[Vector; 3]> = input::rows("triangles", triangles)?;
        Ok(Self(hullcast::Mesh::from_triangles(triangles)?))
    }

    /// A box, or many, from the lowest and the highest corner.
    #[staticmethod]
    fn cuboid(low: &Array, high: &Array) -> Result<Self> {
        let mut batch = Batch::default();
        let low = batch.read::<Vector>("low", low)?;
        let high = batch.read::<Vector>("high", high)?;
        let mut mesh = hullcast::Mesh::new();
        for (low, high) in low.each().zip(high.each()).take(batch.size()) {
            mesh.append(&hullcast::Mesh::cuboid(low, high)?)?;
        }
        Ok(Self(mesh))
    }

    /// Ground from a grid of heights, `cell` apart. With z up, `heights[j, i]` is at x = i * cell
    /// and y = j * cell.
    #[staticmethod]
    #[pyo3(signature = (heights, cell, *, up = "z"))]
    fn from_heights(heights: &Array, cell: f32, up: &str) -> Result<Self> {
        let (heights, shape) = input::numbers::<f32>("heights", heights)?;
        let [_, width @ (1..)] = shape[..] else {
            let given = input::spell(None, &shape);
            return Err(Error::value(format!(
                "heights must be a grid, but have the shape {given}"
            )));
        };
        let rows: Vec<&[f32]> = heights.chunks(width).collect();
        Ok(Self(Heights::new(&rows, cell)?.to_mesh(names::up("up", up)?)?))
    }

    /// Reads an OBJ, glTF, GLB, STL or Gamestudio file, scales it, and turns it to the world's `up`.
    ///
    /// `file_up` is by default "z" for Gamestudio's files, and "y" for all others. A glTF file may
    /// name only files below its own folder, or below `buffers_within`.
    #[staticmethod]
    #[pyo3(signature = (path, *, scale = 1.0, file_up = None, up = "z", buffers_within = None))]
    fn load(
        py: Python,
        path: PathBuf,
        scale: f32,
        file_up: Option<&str>,
        up: &str,
        buffers_within: Option<PathBuf>,
    ) -> Result<Self> {
        let file_up = file_up.map_or(Ok(import::usual_up(&path)), |it| names::up("file_up", it))?;
        let up = names::up("up", up)?;
        check_exists(py, &path)?;
        let wider = buffers_within.as_deref();
        Ok(Self(py.detach(|| import::load_within(wider, &path, file_up, up, scale))?))
    }

    /// Reads a grey PNG as ground seen from above: pixels are `cell` apart, black is at zero, and
    /// white at `height`.
    #[staticmethod]
    #[pyo3(signature = (path, cell, height, *, up = "z"))]
    fn load_heights(py: Python, path: PathBuf, cell: f32, height: f32, up: &str) -> Result<Self> {
        let up = names::up("up", up)?;
        check_exists(py, &path)?;
        py.detach(|| Ok(Self(import::load_heights(&path, cell, height)?.to_mesh(up)?)))
    }

    /// A copy of the corners, of the shape (n, 3, 3). Hits name a triangle by its place here.
    #[getter]
    fn triangles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let triangles = self.0.triangles();
        let numbers: Vec<f32> = triangles.iter().flatten().flat_map(|at| at.to_array()).collect();
        numbers.into_pyarray(py).reshape([triangles.len(), 3, 3])
    }

    fn __add__(&self, other: &Self) -> Result<Self> {
        let mut both = self.0.clone();
        both.append(&other.0)?;
        Ok(Self(both))
    }
}

/// Leaves a missing file to Python, whose `FileNotFoundError` is what callers catch.
fn check_exists(py: Python, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}
