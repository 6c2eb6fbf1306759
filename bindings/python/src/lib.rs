//! The native half of the Python package `hullcast`.
//!
//! Each call copies its arrays, releases the GIL, runs one batch, and hands the results to NumPy
//! as columns. The doc comments of classes and methods are their docstrings.
#![forbid(unsafe_code)]
#![expect(clippy::too_many_arguments, reason = "Python passes them by keyword")]

mod error;
mod filter;
mod ids;
mod input;
mod mesh;
mod names;
mod properties;
mod results;
mod shape;
mod snapshot;
mod table;
mod world;

#[pyo3::pymodule]
mod _hullcast {
    #[pymodule_export]
    use crate::{
        filter::Filter,
        mesh::{Mesh, MeshId},
        shape::Shape,
        snapshot::Snapshot,
        world::World,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "the name is Python's")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
