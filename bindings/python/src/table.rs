//! Results as columns, which are filled without the GIL and become arrays without a copy.

use hullcast::glam::{Quat, Vec3};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// The fields of one of the dataclasses in `hullcast.results`.
pub struct Table {
    class: &'static str,
    fields: Vec<(&'static str, Field)>,
}

pub enum Field {
    Flags(Vec<bool>),
    Integers(Vec<i64>),
    Floats(Vec<f32>),
    /// With the number in each row.
    Vectors(Vec<f32>, usize),
    Table(Table),
}

/// What a column can hold.
pub trait Cell: Sized {
    fn field(cells: impl Iterator<Item = Self>) -> Field;
}

impl Cell for bool {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Field::Flags(cells.collect())
    }
}

impl Cell for i64 {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Field::Integers(cells.collect())
    }
}

impl Cell for f32 {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Field::Floats(cells.collect())
    }
}

impl<const N: usize> Cell for [f32; N] {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Field::Vectors(cells.collect::<Vec<Self>>().into_flattened(), N)
    }
}

impl Cell for Vec3 {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Cell::field(cells.map(|cell| cell.to_array()))
    }
}

impl Cell for Quat {
    fn field(cells: impl Iterator<Item = Self>) -> Field {
        Cell::field(cells.map(|cell| cell.to_array()))
    }
}

impl Table {
    pub fn new(class: &'static str) -> Self {
        Self { class, fields: Vec::new() }
    }

    pub fn column<R, C: Cell>(
        mut self,
        name: &'static str,
        rows: &[R],
        cell: impl Fn(&R) -> C,
    ) -> Self {
        self.fields.push((name, C::field(rows.iter().map(cell))));
        self
    }

    pub fn nested(mut self, name: &'static str, table: Self) -> Self {
        self.fields.push((name, Field::Table(table)));
        self
    }
}

impl<'py> IntoPyObject<'py> for Table {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let fields = PyDict::new(py);
        for (name, field) in self.fields {
            match field {
                Field::Flags(cells) => fields.set_item(name, cells.into_pyarray(py)),
                Field::Integers(cells) => fields.set_item(name, cells.into_pyarray(py)),
                Field::Floats(cells) => fields.set_item(name, cells.into_pyarray(py)),
                Field::Vectors(cells, width) => {
                    let shape = [cells.len() / width, width];
                    fields.set_item(name, cells.into_pyarray(py).reshape(shape)?)
                }
                Field::Table(table) => fields.set_item(name, table),
            }?;
        }
        py.import("hullcast.results")?.call_method(self.class, (), Some(&fields))
    }
}
