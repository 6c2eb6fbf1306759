//! The engine on a host's device, in the host's encoders and buffers.

mod bodies;
mod examples;
mod frames;
mod game;
mod gpu_faults;
pub mod host;
mod layouts;
mod setup;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let modules = [
        bodies::tests,
        examples::tests,
        frames::tests,
        game::tests,
        gpu_faults::tests,
        layouts::tests,
        setup::tests,
    ];
    modules.into_iter().flat_map(|tests| tests()).collect()
}
