//! Physics bodies: their shapes, contacts and sweeps.

mod agreement;
mod convex;
pub mod draws;
mod example;
mod pairs;
mod rays;
mod rules;
mod seams;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let modules = [
        agreement::tests,
        convex::tests,
        example::tests,
        pairs::tests,
        rays::tests,
        rules::tests,
        seams::tests,
    ];
    modules.into_iter().flat_map(|tests| tests()).collect()
}
