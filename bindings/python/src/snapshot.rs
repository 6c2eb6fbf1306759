//! Saved states.

use pyo3::prelude::*;

use crate::error::Result;

/// All of a world that can change, from `World.save`. It has neither the level nor the settings.
///
/// `bytes(snapshot)` and `Snapshot(data)` write and read the Rust library's format. It pickles too.
#[pyclass(frozen, module = "hullcast")]
pub struct Snapshot(pub hullcast::Snapshot);

#[pymethods]
impl Snapshot {
    #[new]
    fn new(py: Python, data: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| hullcast::Snapshot::from_bytes(data))?))
    }

    /// The `World.checksum` of the world that it was taken of.
    fn checksum(&self, py: Python) -> u64 {
        py.detach(|| self.0.checksum())
    }

    fn __bytes__(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<u8>,) {
        (self.__bytes__(py),)
    }
}
