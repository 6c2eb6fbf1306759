//! `hullcast run`, as a user would call it.

use std::io::{Read, Write};

use png::{BitDepth, ColorType};
use serde_json::json;

use crate::import::heights::picture;
use crate::program::{assert_refused, command, feed, json_lines, scratch_file, storeys, succeed};

tests![
    a_scene_prints_its_lines_in_order,
    a_scenes_files_are_found_beside_it,
    a_scenes_terrain_can_be_a_picture,
    each_mode_of_a_scene_has_its_effect,
    a_bad_scene_names_the_place_and_prints_no_results,
    a_closed_pipe_ends_quietly,
];

fn a_scene_prints_its_lines_in_order() {
    let scene = json!({
        "version": 1,
        "level": [{"box": {"min": [-64, -64, -8], "max": [64, 64, 0]}}],
        "entities": [{"name": "a", "position": [0, 0, 16]}, {"name": "b", "position": [0, 40, 16]}],
        "steps": [
            {"move": [{"entity": "b", "absolute": [0, 0.1, 0]}, {"entity": "a", "relative": [1, 0, 0]}], "repeat": 2},
            {"set": {"entity": "a", "position": [8, -8, 16], "angles": [90, 0, 0], "hull": "fat"}},
            {"remove": {"entity": "b"}},
            {"move": {"entity": "a", "relative": [3, 0, -4]}, "repeat": 9, "print": "last"},
            {"trace": {"from": [0, 40, 50], "to": [0, 40, -50]}},
        ],
    });
    let text = succeed(&["run", "-", "--backend", "cpu"], &scene.to_string());
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(
        json_lines(&text)
            .iter()
            .map(|line| line["entity"].as_str().unwrap_or("-"))
            .collect::<String>(),
        "babaa-"
    );
    assert_eq!(json_lines(&text)[2]["position"][1].as_f64().unwrap() as f32, 40.0_f32 + 0.1 + 0.1);
    assert_eq!(
        lines[4..],
        [
            r#"{"step":3,"entity":"a","turn":0,"position":[8.0,-8.0,16.0],"distance":0.0,"contacts":[{"point":[8.0,-8.0,0.0],"normal":[0.0,0.0,1.0],"entity":null,"triangle":10}],"bounce":[0.0,0.6,0.8],"at_boundary":false,"in_passable":false,"on_passable":false,"passable_entity":null,"events":[{"event":"block","to":"a","from":null,"point":[8.0,-8.0,0.0],"normal":[0.0,0.0,1.0]}]}"#,
            r#"{"step":4,"hit":{"distance":50.0,"depth":0.0,"point":[0.0,40.0,0.0],"normal":[0.0,0.0,1.0],"entity":null,"triangle":11},"in_passable":false,"on_passable":false,"passable_entity":null,"events":[]}"#,
        ]
    );
}

fn a_scenes_files_are_found_beside_it() {
    scratch_file("beside.obj", storeys(2));
    let scene = json!({"level": [{"file": "beside.obj", "scale": 2}], "steps": [{"trace": {"from": [5, -5, 10], "to": [5, -5, 0]}}]});
    let lines = json_lines(&succeed(
        &["run", &scratch_file("beside.json", scene.to_string()), "--backend", "cpu"],
        "",
    ));
    assert_eq!(lines[0]["hit"]["point"], json!([5.0, -5.0, 6.0]));
}

fn a_scenes_terrain_can_be_a_picture() {
    let file = picture("terrain.png", ColorType::Grayscale, BitDepth::Eight, &[255, 255, 0, 0]);
    let scene = json!({
        "settings": {"preset": "y_up_metres"},
        "entities": [{"name": "hill", "kind": "terrain", "mesh": {"file": file, "cell": 8, "height": 4}}],
        "steps": [{"trace": {"from": [1, 9, -6], "to": [1, -9, -6]}}],
    });
    let hit =
        &json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()))[0]["hit"];
    assert_eq!([&hit["point"], &hit["entity"]], [&json!([1.0, 3.0, -6.0]), &json!("hill")]);
}

fn each_mode_of_a_scene_has_its_effect() {
    let at = |name: &str, x: u32| json!({"name": name, "kind": name, "position": [x, 0, 0]});
    let ray = |mode: &[&str]| json!({"from": [0, 0, 0], "to": [999, 0, 0], "mode": mode});
    let all = ["ignore_models", "ignore_sprites", "ignore_terrain", "ignore_level", "ignore_map"];
    let scene = json!({
        "level": [{"box": {"min": [400, -9, -9], "max": [410, 9, 9]}}],
        "entities": [
            at("model", 100), at("sprite", 200), at("terrain", 300), at("map", 500),
            {"name": "smoke", "position": [30, 0, 0], "flags": ["passable"]},
            {"name": "water", "kind": "map", "position": [60, 0, 0], "flags": ["passable"]},
        ],
        "steps": [
            {"trace": ([0, 1, 2, 3, 4, 5].map(|count| ray(&all[..count])))},
            {"trace": [ray(&[all[0], all[1], all[2], all[4]]), ray(&["ignore_passents"]), ray(&["ignore_content"])]},
        ],
    });
    let lines = json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()));
    let distances: Vec<_> =
        lines[..7].iter().map(|line| line["hit"]["distance"].as_f64().map(f64::round)).collect();
    assert_eq!(
        distances,
        [Some(84.0), Some(184.0), Some(284.0), Some(400.0), Some(484.0), None, None]
    );
    assert_eq!(
        [6, 7, 8].map(|line| lines[line]["passable_entity"].as_str()),
        [Some("smoke"), Some("water"), None]
    );
}

fn a_bad_scene_names_the_place_and_prints_no_results() {
    let refused = |scene: &str, cause: &str| {
        let output = feed(command(&["run", "-", "--backend", "cpu"]), scene);
        assert_refused(&output, &format!("standard input: {cause}"));
        assert_eq!(output.stderr.iter().filter(|&&byte| byte == b'\n').count(), 1);
    };
    refused("", "EOF while parsing");
    refused("{}", "missing field `steps`");
    refused(r#"{"steps": []} x"#, "trailing characters at line 1");
    refused(r#"{"version": 2, "steps": []}"#, "version: it is 2");
    refused(r#"{"level": [{}], "steps": []}"#, "level[0]: geometry needs exactly one");
    refused(r#"{"level": [{"file": "gone.obj"}], "steps": []}"#, "level[0]: gone.obj");
    refused(
        r#"{"entities": [{"name": "a"}, {"name": "a"}], "steps": []}"#,
        "entities[1]: the name \"a\" is used twice",
    );
    refused(
        r#"{"entities": [{"hull": "thin"}], "steps": []}"#,
        "entities[0].hull: unknown hull \"thin\" (choose from narrow, fat, mesh, shape)",
    );
    refused(
        r#"{"entities": [{"position": [0, 2e6, 0]}], "steps": []}"#,
        "entities[0]: entity: position has the value 2000000",
    );
    for (step, cause) in [
        (json!({}), ": a step needs exactly one"),
        (json!({"move": {"entity": "a"}, "repeat": 0}), ".repeat: invalid value"),
        (
            json!({"move": {"entity": "a", "mode": ["slide"]}}),
            ".move.mode[0]: unknown mode \"slide\"",
        ),
        (json!({"move": [{"entity": "a", "speed": 1}]}), ".move[0].speed: unknown key"),
        (
            json!({"move": [{"entity": "a"}, {"entity": "b"}]}),
            ": move 1: there is no entity named \"b\"",
        ),
        (
            json!({"move": [{"entity": "a"}, {"entity": "a"}]}),
            ": move 1: its entity is already moved by request 0",
        ),
        (
            json!({"trace": {"from": [0, 0, 0], "to": [1, 0, 0], "mode": ["use_box"]}}),
            ": trace 0: use_box, use_obb and use_shape need `me`",
        ),
        (
            json!({"set": {"entity": "a", "hull": {"min": [1, 1, 1], "max": [0, 0, 0]}}}),
            ": set 0: entity: the box is inverted",
        ),
    ] {
        let scene =
            json!({"entities": [{"name": "a"}], "steps": [{"move": {"entity": "a"}}, step]});
        refused(&scene.to_string(), &format!("steps[1]{cause}"));
    }
}

fn a_closed_pipe_ends_quietly() {
    let scene = json!({"entities": [{"name": "a"}], "steps": [{"move": {"entity": "a"}, "repeat": u64::MAX}]});
    let mut child = command(&["run", "-", "--backend", "cpu"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(scene.to_string().as_bytes()).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
