//! Arguments as people pass them: arrays of any type and layout, lists, or one value for all rows.

use bytemuck::Pod;
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyUntypedArray};
use pyo3::intern;
use pyo3::prelude::*;

use crate::error::{Error, Result};

pub type Array<'py> = Bound<'py, PyAny>;
pub type Vector = [f32; 3];

pub trait Number: Element + Pod {
    /// The codes of the `dtype.kind`s that convert to it, and what people call those.
    const KINDS: (&[u8], &str);
}

impl Number for f32 {
    const KINDS: (&[u8], &str) = (b"fiu", "numbers");
}

impl Number for i64 {
    const KINDS: (&[u8], &str) = (b"iu", "integers");
}

/// What an argument has for each request: a number, or nested arrays of numbers.
pub trait Row: Pod {
    type Number: Number;

    fn shape() -> Vec<usize>;
}

impl<T: Number> Row for T {
    type Number = T;

    fn shape() -> Vec<usize> {
        Vec::new()
    }
}

macro_rules! array_rows {
    ($($row:ty: $number:ty, $shape:expr;)*) => {$(
        impl Row for $row {
            type Number = $number;

            fn shape() -> Vec<usize> {
                $shape.to_vec()
            }
        }
    )*};
}

array_rows! {
    [i64; 3]: i64, [3];
    Vector: f32, [3];
    [f32; 4]: f32, [4];
    [Vector; 2]: f32, [2, 3];
    [Vector; 3]: f32, [3, 3];
}

/// The numbers of anything that NumPy takes for an array, in row-major order, and their shape.
pub fn numbers<T: Number>(name: &str, argument: &Array) -> Result<(Vec<T>, Vec<usize>)> {
    let py = argument.py();
    let array =
        (py.import(intern!(py, "numpy"))?.call_method1(intern!(py, "asarray"), (argument,)))
            .map_err(|error| Error::value(format!("{name} is no array: {}", error.value(py))))?
            .cast_into::<PyUntypedArray>()
            .map_err(PyErr::from)?;
    let (dtype, (kinds, wanted)) = (array.dtype(), T::KINDS);
    // An empty list has a float's dtype, but is as good as any other empty array.
    if !kinds.contains(&dtype.kind()) && !array.is_empty() {
        return Err(Error::type_(format!("{name} must hold {wanted}, but its dtype is {dtype}")));
    }
    let packed = array.call_method1(intern!(py, "astype"), (T::get_dtype(py), intern!(py, "C")))?;
    let packed = packed.cast_into::<PyArrayDyn<T>>().map_err(PyErr::from)?;
    Ok((packed.to_vec().map_err(PyErr::from)?, array.shape().to_vec()))
}

/// The rows of an argument, which may also be a single row with no axis for them.
pub fn rows<T: Row>(name: &str, argument: &Array) -> Result<Vec<T>> {
    let ((numbers, shape), row) = (numbers::<T::Number>(name, argument)?, T::shape());
    if shape == row || shape.get(1..) == Some(&row) || shape == [0] {
        return Ok(bytemuck::cast_slice(&numbers).to_vec());
    }
    let (one, many, given) = (spell(None, &row), spell(Some("n"), &row), spell(None, &shape));
    Err(Error::value(format!("{name} must have the shape {one} or {many}, but has {given}")))
}

/// One id, which may be in an array, as `add` returns it.
pub fn one_id(name: &str, argument: &Array) -> Result<i64> {
    match rows(name, argument)?[..] {
        [id] => Ok(id),
        ref ids => Err(Error::value(format!("{name} must be one id, but has {}", ids.len()))),
    }
}

/// A shape as Python writes it.
pub fn spell(first: Option<&str>, rest: &[usize]) -> String {
    let axes: Vec<String> =
        first.map(str::to_owned).into_iter().chain(rest.iter().map(usize::to_string)).collect();
    format!("({}{})", axes.join(", "), if axes.len() == 1 { "," } else { "" })
}

/// One argument of a batch: a row for each request, one for all, or none if it was left out.
pub struct Column<T>(Vec<T>);

impl<T: Copy> Column<T> {
    pub fn is_given(&self) -> bool {
        !self.0.is_empty()
    }

    /// The value for each request, round and round.
    pub fn each(&self) -> impl Iterator<Item = T> {
        self.0.iter().copied().cycle()
    }

    pub fn each_or(&self, usual: T) -> impl Iterator<Item = T> {
        self.each().chain(std::iter::repeat(usual))
    }

    /// Passes each request and its value through a builder method, if the argument was given.
    pub fn apply<R: Copy>(&self, requests: &mut [R], with: impl Fn(R, T) -> R) {
        for (request, value) in requests.iter_mut().zip(self.each()) {
            *request = with(*request, value);
        }
    }

    pub fn try_map<U>(&self, convert: impl Fn(T) -> Result<U>) -> Result<Column<U>> {
        let mut converted: Vec<U> = Vec::with_capacity(self.0.len());
        for &value in &self.0 {
            converted.push(convert(value)?);
        }
        Ok(Column(converted))
    }
}

/// Reads the arguments of one call, whose lengths broadcast as in NumPy.
#[derive(Default)]
pub struct Batch {
    /// The first argument that has other than one row, and how many it has.
    sized_by: Option<(&'static str, usize)>,
}

impl Batch {
    pub fn read<'a, 'py: 'a, T: Row>(
        &mut self,
        name: &'static str,
        argument: impl Into<Option<&'a Array<'py>>>,
    ) -> Result<Column<T>> {
        let Some(argument) = argument.into() else { return Ok(Column(Vec::new())) };
        let rows: Vec<T> = rows(name, argument)?;
        if rows.len() != 1 {
            let (first, size) = *self.sized_by.get_or_insert((name, rows.len()));
            if size != rows.len() {
                let message = format!("{name} has {} rows, but {first} has {size}", rows.len());
                return Err(Error::value(message));
            }
        }
        Ok(Column(rows))
    }

    pub fn size(&self) -> usize {
        self.sized_by.map_or(1, |(_, size)| size)
    }

    /// The batch's requests, from an iterator over its columns.
    pub fn collect<R>(&self, requests: impl Iterator<Item = R>) -> Vec<R> {
        let mut all: Vec<R> = Vec::with_capacity(self.size());
        all.extend(requests.take(self.size()));
        all
    }
}
