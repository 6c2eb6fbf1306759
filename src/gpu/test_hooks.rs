//! How a device is set up beyond a world's settings. Tests change this to act out other hardware.

use wgpu::Limits;

use crate::backend::Exactness;

pub struct TestHooks {
    /// Uses only what WebGPU has everywhere: fences, and no subgroups.
    pub is_portable: bool,
    /// `Backend::Auto` takes a software driver as it would a card, and any ray queries too.
    pub trusts_software: bool,
    pub limit: fn(&mut Limits),
    /// Rewrites the source of the self-test, given how it is made exact.
    pub tamper: fn(String, Exactness) -> String,
    /// Rewrites the source of all else, to count what it does.
    pub instrument: fn(String) -> String,
}

impl Default for TestHooks {
    fn default() -> Self {
        Self {
            is_portable: std::env::var_os("HULLCAST_PORTABLE").is_some_and(|value| value != "0"),
            trusts_software: false,
            limit: |_: &mut Limits| {},
            tamper: |source: String, _: Exactness| source,
            instrument: |source: String| source,
        }
    }
}
