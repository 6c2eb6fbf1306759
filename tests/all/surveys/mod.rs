//! Scans and probes, against brute force and on each back end.

mod agreement;
mod probes;
mod scans;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    [agreement::tests(), probes::tests(), scans::tests()].into_iter().flatten().collect()
}
