//! Scene files as people type and save them, with their slips, and at their limits.

use std::process::Output;

use serde_json::{Value, json};

use crate::program::{
    assert_refused, command, encodings, feed, hollow_file, json_lines, scratch_file, succeed,
};

tests![
    each_whole_number_may_have_a_point,
    each_encoding_gives_the_same_lines,
    other_encodings_are_refused_with_their_line,
    words_may_be_in_any_case,
    a_typo_names_its_place_and_the_right_word,
    slips_of_syntax_name_their_place,
    names_stay_text,
    a_scene_past_a_limit_is_refused,
];

fn scene() -> Value {
    json!({
        "settings": {"preset": "y_up_metres", "up": "z"},
        "level": [{"box": {"min": [-64, -64, -8], "max": [64, 64, 0]}}],
        "entities": [
            {"name": "Wächter", "position": [0, 0, 3], "hull": "fat"},
            {"name": "smoke", "kind": "sprite", "flags": ["passable"], "position": [0, 0, 3]},
        ],
        "steps": [{
            "move": {"entity": "Wächter", "absolute": [4, 0, -9], "mode": ["glide", "ignore_models"]},
            "repeat": 2,
            "print": "last",
        }],
    })
}

fn run(name: &str, contents: impl AsRef<[u8]>) -> Output {
    feed(command(&["run", &scratch_file(name, contents), "--backend", "cpu"]), "")
}

fn clean_lines() -> String {
    let lines = succeed(&["run", "-", "--backend", "cpu"], &scene().to_string());
    assert_eq!(json_lines(&lines)[0]["position"][0], 8.0);
    lines
}

fn each_encoding_gives_the_same_lines() {
    let clean = clean_lines();
    for bytes in encodings(&format!("{:#}\n", scene())) {
        assert_eq!(String::from_utf8(run("encoded.json", bytes).stdout).unwrap(), clean);
    }
}

fn other_encodings_are_refused_with_their_line() {
    let latin = b"{\"steps\": [],\n\"entities\": [{\"name\": \"W\xe4chter\"}]}";
    assert_refused(&run("latin.json", latin), "line 2 is not UTF-8 text; save the file as UTF-8");
    assert_refused(&run("unmarked.json", b"{\0}\0"), "line 1 is not UTF-8 text");
}

fn words_may_be_in_any_case() {
    let words = ["Y_up_Metres", "Z", "FAT", "Sprite", "PASSABLE", "Glide", "IGNORE_MODELS", "Last"];
    let text = words.iter().fold(scene().to_string(), |text, word| {
        let lower = format!("{:?}", word.to_lowercase());
        assert!(text.contains(&lower));
        text.replace(&lower, &format!("{word:?}"))
    });
    assert_eq!(succeed(&["run", "-", "--backend", "CPU"], &text), clean_lines());
}

fn a_typo_names_its_place_and_the_right_word() {
    let text = format!("{:#}", scene());
    for (right, typed, place) in [
        ("steps", "Steps", "Steps: unknown key"),
        ("position", "pos", "entities[0].pos: unknown key"),
        ("absolute", "absolut", "steps[0].move.absolut: unknown key"),
        ("move", "mvoe", "steps[0].mvoe: unknown key"),
        ("max", "mx", "level[0].box.mx: unknown key"),
        ("glide", "GLID", "steps[0].move.mode[0]: unknown mode"),
        ("ignore_models", "ignore-model", "steps[0].move.mode[1]: unknown mode"),
        ("passable", "passible", "entities[1].flags[0]: unknown flag"),
        ("sprite", "spirte", "entities[1].kind: unknown kind"),
        ("fat", "fatt", "entities[0].hull: unknown hull"),
        ("last", "lats", "steps[0].print: unknown choice"),
        ("y_up_metres", "y_up_meters", "settings.preset: unknown preset"),
    ] {
        let quoted = format!("{right:?}");
        let line = 1 + text.lines().position(|line| line.contains(&quoted)).unwrap();
        let output = run("typo.json", text.replacen(&quoted, &format!("{typed:?}"), 1));
        assert_refused(&output, &format!("typo.json: {place} {typed:?} (did you mean {quoted}?)"));
        assert_refused(&output, &format!("?) at line {line} column"));
    }
    for (step, cause) in [
        (json!({"set": {"entity": "wachter"}}), "named \"wachter\" (did you mean \"Wächter\"?)"),
        (json!({"walk": {"entity": "smoke", "you": "Smoke"}}), "(did you mean \"smoke\"?)"),
        (json!({"set": {"entity": "dragon"}}), "set 0: there is no entity named \"dragon\"\n"),
        (json!({"remove": [{"entity": "smoke"}, {"entity": "smoke"}]}), "has been removed"),
        (json!({"remove": {"name": "smoke"}}), "unknown key \"name\" (choose from entity)"),
    ] {
        let mut scene = scene();
        scene["steps"][0] = step;
        assert_refused(&run("typo.json", scene.to_string()), cause);
    }
}

fn slips_of_syntax_name_their_place() {
    for (entity, cause) in [
        (r#"{"position": [0,5, 0, 0]}"#, "entities[0].position: the list must end after three"),
        (r#"{"position": [0, 0]}"#, "entities[0].position: invalid length 2"),
        ("// a guard", "expected value (JSON has no comments, NaN or single quotes) at line 2"),
        (r#"{"name": "a",}"#, "entities[0]: trailing comma at line 2"),
        (r#"{"group": 1, "group": 2}"#, "entities[0]: duplicate field `group` at line 2"),
    ] {
        let text = format!("{{\"steps\": [],\n\"entities\": [{entity}]}}");
        assert_refused(&run("syntax.json", text), cause);
    }
}

fn names_stay_text() {
    let names = ["007", "null", "1e3", "", "a\"b\\c", "two\nlines\0", "<b>&", "守卫🙂"];
    let scene = json!({
        "entities": names.map(|name| json!({"name": name})),
        "steps": [{"move": names.map(|name| json!({"entity": name}))}],
    });
    let lines = json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()));
    assert_eq!(
        lines.iter().map(|line| line["entity"].as_str().unwrap()).collect::<Vec<_>>(),
        names
    );
}

fn a_scene_past_a_limit_is_refused() {
    let large = hollow_file("large.json", (1 << 30) + 1);
    assert_refused(&feed(command(&["run", &large]), ""), "larger than the limit of 1 GiB");
    std::fs::remove_file(large).unwrap();

    let crowded = format!(r#"{{"entities": [{}{{}}], "steps": []}}"#, "{},".repeat(4_000_000));
    assert_refused(&run("limit.json", crowded), "entities: the list passes the limit of 4000000");

    let nested = format!(r#"{{"level": [{}"#, r#"{"frames": ["#.repeat(100_000));
    assert_refused(&run("limit.json", nested), "nesting passes the limit of 127");

    let endless = json!({"move": {"entity": "#0"}, "repeat": u64::MAX});
    let held = json!({"entities": [{}], "steps": [endless, {"remove": {"entity": "#0"}}]});
    assert_refused(
        &run("limit.json", held.to_string()),
        "steps[0]: results wait for the last step",
    );
}

fn each_whole_number_may_have_a_point() {
    let scene = r#"{"version": 1#, "settings": {"max_collisions": 2#},
        "entities": [{"name": "a", "group": 3#, "hull": {"frame": 1#}, "mesh": {"frames": [
            {"box": {"min": [-1, -1, -1], "max": [1, 1, 1]}},
            {"box": {"min": [-5, -5, -5], "max": [5, 5, 5]}}]}},
            {"name": "b", "position": [-50, 0, 0]}],
        "steps": [{"move": {"entity": "b", "absolute": [20, 0, 0]}, "repeat": 2#, "print": "last"},
            {"move": {"entity": "b", "absolute": [9, 0, 0], "ignore_groups": [0#, 3#]}},
            {"scan": {"from": [0, 0, 0], "range": 99, "nearest": 1#}}]}"#;
    let run = |end| feed(command(&["run", "-", "--backend", "cpu"]), &scene.replace('#', end));
    let plain = String::from_utf8(run("").stdout).unwrap();
    let lines = json_lines(&plain);
    let stops = [0, 1].map(|line| lines[line]["position"][0].as_f64().unwrap().round());
    assert_eq!((stops, lines[2]["found"].as_array().unwrap().len()), ([-21.0, -12.0], 1));
    for end in [".0", ".000", "e0"] {
        assert_eq!(run(end).stdout, plain.as_bytes());
    }
    assert_refused(&run(".5"), "version: 1.5 is no whole number from zero up at line 1");
}
