//! Snapshots: rollback, saved games, and bytes that are neither.

mod bytes;
mod game;
mod rollback;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    [bytes::tests, rollback::tests].into_iter().flat_map(|tests| tests()).collect()
}
