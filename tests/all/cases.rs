//! The scenes in `tests/cases`, whose right results were worked out from geometry.
//!
//! `expect` lists partial result lines; `line` says which (by default the last), or "all". Numbers
//! match within `tolerance`, `{"min", "max"}` is a range, null in a list is any value, `{"each": x}`
//! is a list of one or more that match x, and events match as a set.

use std::collections::BTreeSet;

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::program::{json_lines, succeed};

const FILES: [&str; 11] = [
    include_str!("../cases/traces.json"),
    include_str!("../cases/moves.json"),
    include_str!("../cases/entities.json"),
    include_str!("../cases/rotations.json"),
    include_str!("../cases/walks.json"),
    include_str!("../cases/bodies.json"),
    include_str!("../cases/walkers.json"),
    include_str!("../cases/platforms.json"),
    include_str!("../cases/seams.json"),
    include_str!("../cases/queries.json"),
    include_str!("../cases/snapshots.json"),
];

pub fn tests() -> Vec<Trial> {
    let cases =
        FILES.into_iter().flat_map(|text| serde_json::from_str::<Vec<Value>>(text).unwrap());
    let trials = |case: Value| {
        let name = case["name"].as_str().unwrap().replace(' ', "_");
        let checks = [
            ("cpu", holds as fn(&Value)),
            ("y_up_metres", holds_in_y_up_metres),
            ("gpu", |case| agrees_on("gpu", case)),
            ("rt", |case| agrees_on("rt", case)),
        ];
        checks.map(|(group, check)| {
            let case = case.clone();
            crate::trial(&format!("cases::{group}::{name}"), move || check(&case))
        })
    };
    cases.flat_map(trials).collect()
}

fn run(scene: &Value, backend: &str) -> String {
    succeed(&["run", "-", "--backend", backend], &scene.to_string())
}

fn holds(case: &Value) {
    assert_expected(case, &json_lines(&run(&case["scene"], "cpu")));
}

fn agrees_on(backend: &str, case: &Value) {
    assert_eq!(run(&case["scene"], backend), run(&case["scene"], "cpu"));
}

fn holds_in_y_up_metres(case: &Value) {
    let mut scene = case["scene"].clone();
    convert(&mut scene, "", 1.0 / 32.0, |[x, y, z]| [x, z, -y]);
    scene["settings"] = json!({"preset": "y_up_metres"});
    let mut lines = json_lines(&run(&scene, "cpu"));
    lines.iter_mut().for_each(|line| convert(line, "", 32.0, |[x, y, z]| [x, -z, y]));
    assert_expected(case, &lines);
}

/// Rewrites a scene or a result line in another unit and with another axis up.
fn convert(value: &mut Value, key: &str, factor: f64, turn: fn([f64; 3]) -> [f64; 3]) {
    let lengths = [
        "heights",
        "cell",
        "fall",
        "step_height",
        "trigger_range",
        "distance",
        "depth",
        "depths",
        "sphere",
        "radius",
        "half_length",
        "margin",
        "range",
    ];
    let vector = serde_json::from_value::<[f64; 3]>(value.clone());
    match (key, vector, value) {
        ("angles" | "by" | "ignore_groups" | "ids", ..) => {}
        ("scale", Ok([x, y, z]), value) => *value = json!([x, z, y]),
        ("box", Ok([x, y, z]), value) => *value = json!([x, z, y].map(|part| part * factor)),
        ("normal" | "bounce" | "ground_normal", Ok(vector), value) => *value = json!(turn(vector)),
        (_, Ok(vector), value) if !lengths.contains(&key) => {
            *value = json!(turn(vector).map(|part| part * factor))
        }
        (.., Value::Number(number)) if lengths.contains(&key) => {
            *number = serde_json::Number::from_f64(number.as_f64().unwrap() * factor).unwrap();
        }
        (.., Value::Array(items)) => {
            items.iter_mut().for_each(|item| convert(item, key, factor, turn))
        }
        (.., Value::Object(fields)) => {
            fields.iter_mut().for_each(|(key, field)| convert(field, key, factor, turn));
            // The axis that was mirrored swaps its ends.
            if let Some(low) = fields.get("min").map(|min| min[2].clone()) {
                fields["min"][2] = std::mem::replace(&mut fields["max"][2], low);
            }
        }
        _ => {}
    }
}

fn assert_expected(case: &Value, lines: &[Value]) {
    for expected in case["expect"].as_array().unwrap() {
        let mut want = expected.clone();
        let chosen =
            match want.as_object_mut().unwrap().remove("line").unwrap_or(json!(-1)).as_i64() {
                Some(line) => &lines[line.rem_euclid(lines.len() as i64) as usize..][..1],
                None => lines,
            };
        assert!(!chosen.is_empty());
        for got in chosen {
            let tolerance = case["tolerance"].as_f64().unwrap_or(0.1);
            assert!(matches(&want, got, tolerance), "wanted {want}\ngot {got}");
        }
    }
}

fn event_set(events: &Value) -> BTreeSet<[Option<&str>; 3]> {
    let events = events.as_array().unwrap().iter();
    events.map(|event| ["event", "to", "from"].map(|key| event[key].as_str())).collect()
}

fn matches(want: &Value, got: &Value, tolerance: f64) -> bool {
    match (want, got) {
        (Value::Object(_), Value::Number(got)) => {
            let range =
                want["min"].as_f64().unwrap_or(f64::MIN)..=want["max"].as_f64().unwrap_or(f64::MAX);
            range.contains(&got.as_f64().unwrap())
        }
        (Value::Object(want), Value::Array(got)) => {
            !got.is_empty() && got.iter().all(|got| matches(&want["each"], got, tolerance))
        }
        (Value::Object(want), Value::Object(got)) => want.iter().all(|(key, want)| {
            got.get(key).is_some_and(|got| match key.as_str() {
                "events" => event_set(want) == event_set(got),
                "normal" | "bounce" | "ground_normal" => matches(want, got, 0.002),
                _ => matches(want, got, tolerance),
            })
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
