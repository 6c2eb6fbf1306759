//! `hullcast crowd --exit` and `--trajectories`, run as a user would.

use hullcast::glam::Vec3;
use serde_json::Value;

use crate::program::{assert_refused, command, feed, json_lines, scratch_file, succeed};

tests![
    the_town_empties_by_stairs_and_doors,
    each_takes_the_nearest_exit_and_those_with_no_way_stay,
    an_evacuation_is_the_same_on_the_gpu,
    a_film_shows_the_whole_run,
    bad_exits_and_files_are_named,
];

/// In metres with y up: a floor of 20 by 5, and an island of 5 by 5.
const FLOORS: &str = "v -10 0 0\nv 10 0 0\nv 10 0 -5\nv -10 0 -5\nf 1 2 3 4\n\
                      v 0 0 -10\nv 5 0 -10\nv 5 0 -15\nv 0 0 -15\nf 5 6 7 8\n";

fn crowd(arguments: &[&str]) -> Value {
    let report = json_lines(&succeed(&[&["crowd", "--json"], arguments].concat(), "")).remove(0);
    assert_eq!(
        ["inside_level", "through_level", "overlapping", "stuck"].map(|key| &report[key]),
        [0; 4]
    );
    report
}

fn on_floors(name: &str, arguments: &[&str]) -> Value {
    let level = scratch_file(&format!("{name}.obj"), FLOORS);
    crowd(
        &[
            &["--level", &level, "--scale", "32", "--exit", "-288,80,0", "--exit=288,80,50"],
            arguments,
        ]
        .concat(),
    )
}

fn the_town_empties_by_stairs_and_doors() {
    let report = crowd(&["--exit", "1920,640,99", "--actors", "400", "--backend", "cpu"]);
    let count = |key: &str| report[key].as_u64().unwrap();
    assert_eq!(
        (count("left") + count("unreachable"), count("steps_to_empty")),
        (400, count("steps"))
    );
    assert!(
        count("unreachable") == 0 && count("passed_door") > 5 && count("climbed") > 300,
        "{report}"
    );
}

fn each_takes_the_nearest_exit_and_those_with_no_way_stay() {
    let path = scratch_file("exits.txt", "");
    let report = on_floors("exits", &["--trajectories", &path, "--backend", "cpu"]);
    assert_eq!([&report["actors"], &report["left"], &report["unreachable"]], [80, 64, 16]);

    let text = std::fs::read_to_string(path).unwrap();
    let body = text.strip_prefix("# framerate: 20\n# id\tframe\tx/m\ty/m\tz/m\n").unwrap();
    let mut tracks: Vec<Vec<Vec3>> = vec![Vec::new(); 80];
    for line in body.lines() {
        let numbers: Vec<f32> = line.split('\t').map(|word| word.parse().unwrap()).collect();
        let track = &mut tracks[numbers[0] as usize - 1];
        assert_eq!(numbers[1] as usize, track.len());
        track.push(Vec3::from_slice(&numbers[2..]));
    }
    for track in tracks {
        let (first, last) = (track[0], track[track.len() - 1]);
        assert!(
            track
                .windows(2)
                .all(|ends| ends[0].distance(ends[1]) < 1.33 / 20.0 && ends[1].z == 0.0)
        );
        let exit = Vec3::new(9.0_f32.copysign(first.x), 2.5, 0.0);
        assert!(
            if first.y > 9.0 { last == first } else { last.distance(exit) < 1.2 },
            "{first} {last}"
        );
    }

    let early = on_floors("exits", &["--steps", "40"]);
    assert!(
        early["steps_to_empty"].is_null() && early["steps"] == 40 && early["left"] != 0,
        "{early}"
    );
}

fn an_evacuation_is_the_same_on_the_gpu() {
    let [cpu, gpu] = ["cpu", "gpu"].map(|backend| on_floors("same", &["--backend", backend]));
    assert_eq!(
        [&gpu["backend"], &gpu["checksum"], &gpu["steps_to_empty"]],
        [&"gpu".into(), &cpu["checksum"], &cpu["steps"]]
    );
}

fn a_film_shows_the_whole_run() {
    let path = scratch_file("exits.gif", "");
    let report = on_floors("film", &["--picture", &path, "--actors", "20"]);
    let frames = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap().into_iter().count();
    assert_eq!(frames as u64, report["steps"].as_u64().unwrap() / 2 + 1);
}

fn bad_exits_and_files_are_named() {
    let level = scratch_file("bad_exits.obj", FLOORS);
    for (arguments, cause) in [
        (["--exit", "0,80"], "three numbers"),
        (["--exit", "0,nan,0"], "--exit 0,NaN,0: the point has the value NaN"),
        (["--exit", "0,-99,0"], "--exit 0,-99,0: there is no ground at or below it"),
        (["--exit", "0,-99,0"], "try --exit -20,20,29"),
        (["--trajectories", "no/such/folder.txt"], "no/such/folder.txt"),
    ] {
        let all =
            [&["crowd", "--level", &level, "--scale", "32", "--actors", "80"], &arguments[..]]
                .concat();
        assert_refused(&feed(command(&all), ""), cause);
    }
}
