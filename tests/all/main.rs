//! All integration tests. Some need more than Rust, and say so by a word in their name. Without it they
//! fail if `CI` is set, and are ignored otherwise.

/// Lists test functions. One that is left out is reported as dead code.
macro_rules! tests {
    ($($(#[$condition:meta])* $test:ident),* $(,)?) => {
        pub fn tests() -> Vec<libtest_mimic::Trial> {
            vec![$($(#[$condition])* crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
        }
    };
}

mod agreement;
mod auto;
mod bad_input;
mod batches;
mod bodies;
mod cases;
mod characters;
mod command_line;
mod compare;
mod drives;
mod embedding;
mod evacuations;
mod events;
mod extremes;
mod filters;
mod fuzz;
mod glide_controls;
mod gpu_bit_casts;
mod gpu_faults;
mod gpu_self_test;
mod gpu_twins;
mod guarantees;
mod hulls;
mod import;
mod large;
mod layers;
mod level_fields;
mod lines;
mod long_moves;
mod loop_cap;
mod memory;
mod meshes;
mod model;
mod moves;
mod program;
mod public_api;
mod queries;
mod ray_queries;
mod reference;
mod rotations;
mod round;
mod scene_files;
mod scene_files_as_typed;
mod scenes;
mod shaders;
mod snapshots;
mod sources;
mod steering;
mod surveys;
mod tint;
mod translation;
mod twins;
mod validation;
mod verify;
mod version_1;
mod walks;

use std::process::Command;

use libtest_mimic::{Arguments, Trial};

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.trim_start_matches("all::"), move || {
        test();
        validation::verdict()
    })
}

/// Most of a run on lavapipe would go to LLVM's optimizer. Mesa's own, which is what reorders float
/// operations, still runs. `GALLIVM_PERF=` keeps both.
fn spare_llvm() {
    if std::env::var_os("GALLIVM_PERF").is_none() {
        // SAFETY: This runs first in `main`, when there is no other thread to read the environment.
        unsafe { std::env::set_var("GALLIVM_PERF", "nopt") };
    }
}

fn main() {
    spare_llvm();
    validation::listen();
    let adapter = hullcast::adapters().into_iter().next();
    let needs = [
        ("gpu", adapter.is_some()),
        ("rt", adapter.is_some_and(|adapter| adapter.has_ray_queries)),
        ("chromium", Command::new("chromium").arg("--version").output().is_ok()),
        ("spirv", Command::new("spirv-val").arg("--version").output().is_ok()),
    ];
    let lacks = |word: &str| std::env::var_os("CI").is_none() && needs.contains(&(word, false));
    let modules = [
        agreement::tests,
        auto::tests,
        bad_input::tests,
        batches::tests,
        bodies::tests,
        cases::tests,
        characters::tests,
        command_line::tests,
        compare::tests,
        drives::tests,
        embedding::tests,
        evacuations::tests,
        events::tests,
        filters::tests,
        fuzz::tests,
        glide_controls::tests,
        gpu_bit_casts::tests,
        gpu_faults::tests,
        gpu_self_test::tests,
        gpu_twins::tests,
        guarantees::tests,
        hulls::tests,
        import::tests,
        large::tests,
        layers::tests,
        level_fields::tests,
        lines::tests,
        long_moves::tests,
        memory::tests,
        meshes::tests,
        model::fine_meshes::tests,
        model::grazes::tests,
        model::wide::tests,
        model::tests,
        moves::tests,
        public_api::tests,
        queries::tests,
        ray_queries::tests,
        rotations::tests,
        round::tests,
        scene_files::tests,
        scene_files_as_typed::tests,
        shaders::tests,
        snapshots::tests,
        steering::tests,
        surveys::tests,
        tint::tests,
        translation::tests,
        twins::tests,
        validation::tests,
        verify::tests,
        version_1::tests,
        walks::tests,
    ];
    let trials = modules.into_iter().flat_map(|tests| tests()).map(|trial| {
        let is_ignored = trial.has_ignored_flag() || trial.name().split([':', '_']).any(lacks);
        trial.with_ignored_flag(is_ignored)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
