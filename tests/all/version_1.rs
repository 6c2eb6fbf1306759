//! What scripts rely on: a scene of version 1 prints the same bytes for good, and a crowd's report
//! keeps its keys. After adding steps to the scene, renew its output, and see that no old line changed:
//!
//! `cargo run -- run tests/version_1/scene.json > tests/version_1/output.jsonl`

use crate::program::{json_lines, succeed};

tests![a_scene_prints_what_it_always_has, so_it_does_on_the_gpu, a_crowds_report_keeps_its_keys];

const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version_1/scene.json");
const OUTPUT: &str = include_str!("../version_1/output.jsonl");

fn prints_its_output(backend: &str) {
    let got = succeed(&["run", SCENE, "--backend", backend], "");
    // Git may have given the file other line ends.
    let want = OUTPUT.replace("\r\n", "\n");
    for (got, want) in got.lines().zip(want.lines()) {
        assert_eq!(got, want);
    }
    assert_eq!(got.len(), want.len());
}

fn a_scene_prints_what_it_always_has() {
    prints_its_output("cpu");
}

fn so_it_does_on_the_gpu() {
    prints_its_output("gpu");
}

fn a_crowds_report_keeps_its_keys() {
    let arguments = ["crowd", "--json", "--actors", "9", "--steps", "1", "--backend", "cpu"];
    let report = json_lines(&succeed(&arguments, "")).remove(0);
    let keys = "backend threads adapter software fallback triangles actors steps ms_per_step \
                ns_per_move ns_per_turn checksum inside_level overlapping through_level stuck \
                climbed passed_door rode_lift waded";
    let missing: Vec<_> = keys.split(' ').filter(|&key| report.get(key).is_none()).collect();
    assert_eq!(missing, [""; 0]);
}
