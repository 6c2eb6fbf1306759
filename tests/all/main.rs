//! All integration tests. Those with `gpu` in their name need an adapter: without one they fail if
//! `CI` is set, and are ignored otherwise.

/// Lists test functions. One that is left out is reported as dead code.
macro_rules! tests {
    ($($(#[$condition:meta])* $test:ident),* $(,)?) => {
        pub fn tests() -> Vec<libtest_mimic::Trial> {
            vec![$($(#[$condition])* crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
        }
    };
}

mod bad_input;
mod batches;
mod cases;
mod command_line;
mod events;
mod extremes;
mod filters;
mod glide_controls;
mod gpu_agreement;
mod gpu_twins;
mod guarantees;
mod hulls;
mod import;
mod meshes;
mod model;
mod moves;
mod probe_kernel;
mod program;
mod queries;
mod reference;
mod rotations;
mod scene_files;
mod scenes;
mod shaders;
mod walks;

use libtest_mimic::{Arguments, Trial};

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.trim_start_matches("all::"), || {
        test();
        Ok(())
    })
}

fn main() {
    let skips_gpu = std::env::var_os("CI").is_none() && hullcast::adapters().is_empty();
    let modules = [
        bad_input::tests,
        batches::tests,
        cases::tests,
        command_line::tests,
        events::tests,
        filters::tests,
        glide_controls::tests,
        gpu_agreement::tests,
        gpu_twins::tests,
        guarantees::tests,
        hulls::tests,
        import::tests,
        meshes::tests,
        model::tests,
        moves::tests,
        queries::tests,
        rotations::tests,
        scene_files::tests,
        shaders::tests,
        walks::tests,
    ];
    let trials = modules.into_iter().flat_map(|tests| tests()).map(|trial| {
        let is_ignored = trial.has_ignored_flag() || (skips_gpu && trial.name().contains("gpu"));
        trial.with_ignored_flag(is_ignored)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
