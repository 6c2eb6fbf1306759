//! The step `steer` of a scene.

use serde_json::{Value, json};

use crate::program::{json_lines, succeed};

tests![
    actors_arrive_and_leave_or_are_told_that_they_cannot,
    a_door_that_a_step_shuts_is_gone_round
];

fn run(walls: &[[f32; 2]], entities: &Value, steps: &Value) -> Vec<Value> {
    let wall = |&[from, to]: &[f32; 2]| json!({"box": {"min": [0, from, 0], "max": [8, to, 99]}});
    let mut level: Vec<_> = walls.iter().map(wall).collect();
    level.push(json!({"box": {"min": [-400, -400, -8], "max": [400, 400, 0]}}));
    let scene = json!({"level": level, "entities": entities, "steps": steps});
    json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()))
}

fn actor(name: &str, x: f32, y: f32) -> Value {
    json!({"name": name, "position": [x, y, 16], "flags": ["round"]})
}

fn steer(name: &str, to: [f32; 3]) -> Value {
    json!({"entity": name, "to": to, "speed": 50, "seconds": 0.1, "fall": 4, "within": 12, "leave": true})
}

fn actors_arrive_and_leave_or_are_told_that_they_cannot() {
    let (near, beyond, void) = ([-100.0, 200.0, 16.0], [200.0, 0.0, 16.0], [-900.0, 0.0, 16.0]);
    let entities = json!([
        actor("a", -100.0, 100.0),
        actor("b", -100.0, 0.0),
        actor("c", -300.0, 0.0),
        actor("d", -300.0, 99.0)
    ]);
    let batch = [steer("a", near), steer("b", near), steer("c", beyond), steer("d", void)];
    let lines = run(
        &[[-450.0, 450.0]],
        &entities,
        &json!([{"steer": batch, "repeat": 60, "print": "last"}]),
    );
    assert_eq!((&lines[0]["arrived"], &lines[0]["reachable"]), (&json!(17), &json!(true)));
    assert!(
        (lines[0]["angles"][0].as_f64().unwrap() - 90.0).abs() < 2.0
            && lines[0]["grounded"] == true
    );
    assert!((37..45).contains(&lines[1]["arrived"].as_u64().unwrap()), "{}", lines[1]);
    for line in &lines[2..] {
        assert!(
            line["reachable"] == false
                && line["arrived"].is_null()
                && line["position"][0] == -300.0,
            "{line}"
        );
    }
}

fn a_door_that_a_step_shuts_is_gone_round() {
    let leaf = json!({"box": {"min": [2, -40, 0], "max": [6, 40, 90]}});
    let entities = json!([actor("a", -200.0, 0.0), {"name": "door", "kind": "map", "mesh": leaf, "position": [0, 0, 200]}]);
    let go = |repeat: u32| json!({"steer": steer("a", [200.0, 0.0, 16.0]), "repeat": repeat, "print": "last"});
    let steps = json!([go(10), {"set": {"entity": "door", "position": [0, 0, 0]}}, go(200)]);
    let lines = run(&[[-450.0, -40.0], [40.0, 300.0]], &entities, &steps);
    assert!(lines[0]["position"][1].as_f64().unwrap().abs() < 1.0);
    assert!((135..165).contains(&lines[1]["arrived"].as_u64().unwrap()), "{}", lines[1]);
}
