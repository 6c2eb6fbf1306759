//! The engine's errors as Python's exceptions.

use hullcast::import::ImportError;
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};

pub type Result<T> = std::result::Result<T, Error>;

/// An exception that `?` can make of the engine's errors. Making one needs no GIL.
pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    pub fn type_(message: impl ToString) -> Self {
        Self(PyTypeError::new_err(message.to_string()))
    }

    pub fn runtime(message: impl ToString) -> Self {
        Self(PyRuntimeError::new_err(message.to_string()))
    }
}

impl From<hullcast::Error> for Error {
    fn from(error: hullcast::Error) -> Self {
        match error {
            hullcast::Error::Input { .. } => Self::value(error),
            _ => Self::runtime(error),
        }
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        Self::value(error)
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for PyErr {
    fn from(Error(error): Error) -> Self {
        error
    }
}
