//! Lists and tests the graphics adapters.

use crate::Error;
use crate::backend::{Adapter, Exactness};

impl Adapter {
    /// Opens the adapter and runs the test that a world runs before it trusts an adapter, with that
    /// of the ray queries if it has them.
    ///
    /// # Errors
    /// If it cannot be opened, or gives a wrong answer.
    pub fn self_test(&self) -> Result<Exactness, Error> {
        crate::gpu::test_adapter(self).map_err(Error::Unavailable)
    }
}

/// The adapters on this machine, with the one that a world would take first.
///
/// wgpu's `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the list, and `WGPU_POWER_PREF=low` puts an
/// integrated GPU before a discrete one. Without the `gpu` feature, and in a browser, the list
/// is empty.
pub fn adapters() -> Vec<Adapter> {
    crate::gpu::adapters()
}
