//! How a device is set up beyond a world's settings. Tests change this to act out other hardware.

use std::time::Duration;

use wgpu::Limits;

use crate::backend::Exactness;

#[derive(Clone, Copy)]
pub struct TestHooks {
    /// Opens a device that nobody shares, as all of the hooks below need.
    pub is_private: bool,
    /// Uses only what WebGPU has everywhere: fences, and no subgroups.
    pub is_portable: bool,
    /// `Backend::Auto` takes a software driver as it would a card, and any ray queries too.
    pub trusts_software: bool,
    /// Changes how long a submission may take, once the self-test is over.
    pub patience: fn(Duration) -> Duration,
    pub limit: fn(&mut Limits),
    /// Rewrites the source of the self-test, given how it is made exact.
    pub tamper: fn(String, Exactness) -> String,
    /// Rewrites the source of all else, to count what it does.
    pub instrument: fn(String) -> String,
}

impl Default for TestHooks {
    fn default() -> Self {
        Self {
            is_private: true,
            is_portable: std::env::var_os("HULLCAST_PORTABLE").is_some_and(|value| value != "0"),
            trusts_software: false,
            patience: |usual: Duration| usual,
            limit: |_: &mut Limits| {},
            tamper: |source: String, _: Exactness| source,
            instrument: |source: String| source,
        }
    }
}

impl TestHooks {
    /// What a user's world has.
    pub fn none() -> Self {
        Self { is_private: false, ..Self::default() }
    }
}
