//! Height fields as the user gives them.

use glam::Vec3;

use super::check;
use super::meshes::about_mesh;
use super::{Mesh, Up};
use crate::limits::{MAX_HEIGHTS, MAX_HEIGHTS_IN_LINE, MAX_TRIANGLES};
use crate::math::{Float3, flush};
use crate::records::WORLD_LIMIT;
use crate::scene::prepared::Prepared;
use crate::{Error, Fault};

/// Stored triangles are faster to search, but take about 400 bytes for each cell.
const MOST_CELLS_AS_TRIANGLES: usize = 1 << 17;

/// Ground as a grid of heights, for [`World::add_heights`](super::World::add_heights).
#[derive(Clone, Debug, PartialEq)]
pub struct Heights {
    heights: Vec<f32>,
    width: usize,
    cell: [f32; 2],
    corner: [f32; 2],
}

impl Heights {
    /// Ground with the height `rows[j][i]` at i·`cell` forward and j·`cell` to the left: along y
    /// with z up, and along −z with y up. Each cell is split from (i, j) to (i + 1, j + 1), and the
    /// two triangles of each are numbered row by row.
    ///
    /// Heights and `cell` are in the world's unit, and `cell` is at least 0.000001. With cells far
    /// smaller than a hull, each move tests many triangles.
    ///
    /// # Errors
    /// If the rows are no grid of at least one cell, there are over 70 million heights or over a
    /// million in a line, or the ground leaves the coordinate range.
    pub fn new(rows: &[impl AsRef<[f32]>], cell: f32) -> Result<Self, Error> {
        Self::on_grid(rows, [cell; 2], [0.0; 2])
    }

    /// As [`Heights::new`], but a cell is `cell[0]` long and `cell[1]` wide, and `rows[0][0]` stands
    /// `corner[0]` forward and `corner[1]` to the left of the origin.
    ///
    /// # Errors
    /// The same, and if a cell is under a millionth of the corner's distance along its axis.
    pub fn on_grid(
        rows: &[impl AsRef<[f32]>],
        cell: [f32; 2],
        corner: [f32; 2],
    ) -> Result<Self, Error> {
        let rows: Vec<&[f32]> = rows.iter().map(AsRef::as_ref).collect();
        Self::checked(&rows, cell, corner).map_err(about_mesh)
    }

    /// The same ground as a mesh, for a level or for drawing.
    ///
    /// A field of over 131,072 cells stays heights inside the mesh and in a level made of it, unless
    /// it is appended to a mesh that has such a field already. Only [`Mesh::triangles`] and
    /// [`World::add_mesh`](super::World::add_mesh) spell its triangles out.
    ///
    /// # Errors
    /// If that makes over 50 million.
    pub fn to_mesh(&self, up: Up) -> Result<Mesh, Error> {
        check::count("triangles", self.triangle_count(), MAX_TRIANGLES).map_err(about_mesh)?;
        Ok(if self.triangle_count() > 2 * MOST_CELLS_AS_TRIANGLES {
            Mesh::of_field(self.clone(), up)
        } else {
            Mesh::unchecked(self.triangles(up).collect())
        })
    }

    pub(super) fn triangle_count(&self) -> usize {
        2 * (self.width - 1) * (self.heights.len() / self.width - 1)
    }

    pub(super) fn triangles(&self, up: Up) -> impl Iterator<Item = [Vec3; 3]> {
        let at = move |i: usize, j: usize| {
            let height = self.heights[j * self.width + i];
            let x = self.corner[0] + i as f32 * self.cell[0];
            let y = self.corner[1] + j as f32 * self.cell[1];
            Up::Z.convert(Vec3::new(x, y, height), up).map(flush)
        };
        (0..self.triangle_count() / 2).flat_map(move |cell| {
            let (i, j): (usize, usize) = (cell % (self.width - 1), cell / (self.width - 1));
            [[at(i, j), at(i + 1, j), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i, j + 1)]]
        })
    }

    pub(super) fn prepared(&self, up: Float3) -> Prepared {
        Prepared::heights(&self.heights, self.width, self.cell, self.corner, up)
    }

    /// Lets a reader refuse a file before it allocates anything.
    pub(crate) fn check_size(width: usize, rows: usize) -> Result<(), Fault> {
        if width < 2 || rows < 2 {
            return Err(Fault::NotAGrid);
        }
        check::count("heights in a line", width.max(rows), MAX_HEIGHTS_IN_LINE)?;
        check::count("heights", width.saturating_mul(rows), MAX_HEIGHTS)
    }

    pub(super) fn checked(
        rows: &[&[f32]],
        cell: [f32; 2],
        corner: [f32; 2],
    ) -> Result<Self, Fault> {
        let width = rows.first().map_or(0, |row| row.len());
        if rows.iter().any(|row| row.len() != width) {
            return Err(Fault::NotAGrid);
        }
        Self::check_size(width, rows.len())?;
        let corner =
            [check_axis(corner[0], cell[0], width)?, check_axis(corner[1], cell[1], rows.len())?];
        let height = |&height: &f32| check::number("a height", height, -WORLD_LIMIT..=WORLD_LIMIT);
        let heights = rows.iter().copied().flatten().map(height).collect::<Result<_, _>>()?;
        Ok(Self { heights, width, cell, corner })
    }
}

/// Checks one side of a grid, and returns where it starts.
fn check_axis(start: f32, cell: f32, points: usize) -> Result<f32, Fault> {
    let start = check::number("the corner", start, -WORLD_LIMIT..=WORLD_LIMIT)?;
    // Far from the origin, the sides of a smaller cell would round to one line.
    check::number("cell", cell, 1e-6 * start.abs().max(1.0)..=WORLD_LIMIT)?;
    let end = start + (points - 1) as f32 * cell;
    check::number("the side of the ground", end, start..=WORLD_LIMIT)?;
    Ok(start)
}
