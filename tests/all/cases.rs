//! The scenes in `tests/cases`, whose right results were worked out from geometry.
//!
//! `expect` lists partial result lines; `line` says which (by default the last). Numbers match
//! within `tolerance`, `{"min", "max"}` is a range, and null in a list is any value.

use libtest_mimic::Trial;
use serde_json::Value;

use crate::program::{json_lines, succeed};

pub fn tests() -> Vec<Trial> {
    let files = [include_str!("../cases/traces.json"), include_str!("../cases/moves.json")];
    let cases =
        files.into_iter().flat_map(|text| serde_json::from_str::<Vec<Value>>(text).unwrap());
    let trials = |case: Value| {
        let name = case["name"].as_str().unwrap().replace(' ', "_");
        let scene = case["scene"].to_string();
        [
            crate::trial(&format!("cases::cpu::{name}"), move || holds(&case)),
            crate::trial(&format!("cases::gpu::{name}"), move || {
                assert_eq!(run(&scene, "gpu"), run(&scene, "cpu"))
            }),
        ]
    };
    cases.flat_map(trials).collect()
}

fn run(scene: &str, backend: &str) -> String {
    succeed(&["run", "-", "--backend", backend], scene)
}

fn holds(case: &Value) {
    let lines = json_lines(&run(&case["scene"].to_string(), "cpu"));
    for expected in case["expect"].as_array().unwrap() {
        let mut want = expected.clone();
        let line = want.as_object_mut().unwrap().remove("line");
        let got = &lines[line.map_or(lines.len() - 1, |line| line.as_u64().unwrap() as usize)];
        assert!(
            matches(&want, got, case["tolerance"].as_f64().unwrap_or(0.1)),
            "wanted {want}\ngot {got}"
        );
    }
}

fn matches(want: &Value, got: &Value, tolerance: f64) -> bool {
    match (want, got) {
        (Value::Object(range), Value::Number(got)) => {
            (range["min"].as_f64()..=range["max"].as_f64()).contains(&got.as_f64())
        }
        (Value::Object(want), Value::Object(got)) => want.iter().all(|(key, want)| {
            let tolerance = if key == "normal" || key == "bounce" { 0.002 } else { tolerance };
            got.get(key).is_some_and(|got| matches(want, got, tolerance))
        }),
        (Value::Array(want), Value::Array(got)) => {
            want.len() == got.len()
                && want
                    .iter()
                    .zip(got)
                    .all(|(want, got)| want.is_null() || matches(want, got, tolerance))
        }
        (Value::Number(want), Value::Number(got)) => {
            (want.as_f64().unwrap() - got.as_f64().unwrap()).abs() <= tolerance
        }
        _ => want == got,
    }
}
