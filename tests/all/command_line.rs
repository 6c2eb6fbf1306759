//! The `hullcast` command, run as a user would.

use std::io::{Read, Write};
use std::process::Output;

use serde_json::{Value, json};

use crate::program::{command, feed, json_lines, scratch_file, succeed};

tests![
    the_crowd_has_its_golden_checksum,
    the_crowd_has_its_golden_checksum_on_the_gpu,
    the_crowd_fills_every_storey_and_says_that_fewer_fit,
    a_level_with_no_room_says_what_to_try,
    pictures_show_the_crowd,
    a_scene_prints_its_lines_in_order,
    a_scenes_files_are_found_beside_it,
    a_bad_scene_names_the_place_and_prints_no_results,
    a_closed_pipe_ends_quietly,
    adapters_lists_the_gpu,
    #[cfg(target_os = "linux")]
    without_a_driver_auto_takes_the_cpu,
];

/// Changes whenever any bit of any move does. Update it only with a change that is meant to.
const GOLDEN: &str = "6d3d992887cf7b5c";

fn crowd(arguments: &[&str]) -> Value {
    let report = json_lines(&succeed(&[&["crowd", "--json"], arguments].concat(), "")).remove(0);
    assert_eq!([&report["inside_level"], &report["through_level"], &report["overlapping"]], [0; 3]);
    report
}

fn golden_crowd(backend: &str, threads: &str) {
    let report = crowd(&[
        "--actors",
        "1000",
        "--steps",
        "400",
        "--seed",
        "1",
        "--backend",
        backend,
        "--threads",
        threads,
    ]);
    assert_eq!([&report["backend"], &report["checksum"]], [backend, GOLDEN]);
    assert_eq!([&report["actors"], &report["steps"]], [1000, 400]);
    assert!(report["ns_per_move"].as_f64().unwrap() > 0.0);
}

fn the_crowd_has_its_golden_checksum() {
    golden_crowd("cpu", "1");
    golden_crowd("cpu", "5");
}

fn the_crowd_has_its_golden_checksum_on_the_gpu() {
    golden_crowd("gpu", "1");
}

/// Square floors, 10 wide and 3 apart, with y up.
fn storeys(count: usize) -> String {
    let storey = |index| {
        let y = 3 * index;
        format!("v 0 {y} 0\nv 0 {y} 10\nv 10 {y} 10\nv 10 {y} 0\nf -4 -3 -2 -1\n")
    };
    (0..count).map(storey).collect()
}

fn the_crowd_fills_every_storey_and_says_that_fewer_fit() {
    let level = scratch_file("storeys.obj", storeys(3));
    let arguments = ["--level", &level, "--scale", "40", "--steps", "100", "--backend", "cpu"];
    assert_eq!(crowd(&arguments)["actors"], 300);
    let output = feed(command(&[&["crowd"], &arguments[..]].concat()), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("Only 300 of 10000 actors fit"));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains("0 inside the level, 0 through it, 0 in each other")
    );
}

#[track_caller]
fn assert_refused(output: &Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    assert!(message.contains(cause), "{message}");
}

fn a_level_with_no_room_says_what_to_try() {
    let level = scratch_file("small.obj", storeys(1));
    assert_refused(
        &feed(command(&["crowd", "--level", &level, "--backend", "cpu"]), ""),
        "try a larger --scale",
    );
}

fn pictures_show_the_crowd() {
    let level = scratch_file("stage.obj", storeys(1));
    let picture = |name: &str, actors: &str| {
        let path = scratch_file(name, "");
        crowd(&[
            "--level",
            &level,
            "--scale",
            "64",
            "--steps",
            "4",
            "--actors",
            actors,
            "--backend",
            "cpu",
            "--picture",
            &path,
        ]);
        std::io::Cursor::new(std::fs::read(path).unwrap())
    };
    let coloured_pixels = |actors| {
        let mut reader = png::Decoder::new(picture("crowd.png", actors)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels.chunks(4).filter(|pixel| pixel[0].abs_diff(pixel[2]) > 80).count()
    };
    assert_eq!(coloured_pixels("0"), 0);
    assert!(coloured_pixels("50") > 20_000);

    let frames: Vec<_> = gif::Decoder::new(picture("crowd.gif", "50"))
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!(frames.len(), 3);
    assert!(
        frames[2].buffer.iter().filter(|&&index| Some(index) != frames[2].transparent).count()
            > 1000
    );
    assert_refused(
        &feed(command(&["crowd", "--actors", "1", "--picture", "crowd.bmp"]), ""),
        ".png or .gif",
    );
}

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
        "entities[0].hull: unknown variant `thin`",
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
            ".move.mode[0]: unknown variant `slide`",
        ),
        (json!({"move": [{"entity": "a", "speed": 1}]}), ".move[0].speed: unknown field"),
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
            ": trace 0: use_box and use_obb need `me`",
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

fn adapters_lists_the_gpu() {
    let first = &hullcast::adapters()[0];
    let text = succeed(&["adapters"], "");
    assert!(
        text.starts_with(&first.kind.to_string())
            && text.lines().next().unwrap().contains(&first.name)
    );
}

#[cfg(target_os = "linux")]
fn without_a_driver_auto_takes_the_cpu() {
    let run = |backend| {
        let mut command = command(&["crowd", "--json", "--actors", "10", "--backend", backend]);
        command
            .env("VK_DRIVER_FILES", "/no/driver.json")
            .env("VK_ICD_FILENAMES", "/no/driver.json");
        feed(command, "")
    };
    let report = json_lines(&String::from_utf8(run("auto").stdout).unwrap()).remove(0);
    assert_eq!(report["backend"], "cpu");
    assert!(report["fallback"].as_str().unwrap().starts_with("no graphics adapter was found"));
    assert_refused(&run("gpu"), "no graphics adapter was found");
}
