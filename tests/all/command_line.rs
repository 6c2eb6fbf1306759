//! `hullcast crowd` and `hullcast adapters`, run as a user would.

use serde_json::Value;

use crate::program::{assert_refused, command, feed, json_lines, scratch_file, storeys, succeed};

tests![
    the_crowd_has_its_golden_checksum,
    the_crowd_has_its_golden_checksum_on_the_gpu,
    the_crowd_has_its_golden_checksum_on_rt,
    the_crowd_fills_every_storey_and_says_that_fewer_fit,
    a_level_with_no_room_says_what_to_try,
    a_vast_level_with_little_room_is_not_taken_for_one_with_none,
    pictures_show_the_crowd,
    adapters_lists_the_gpu,
    #[cfg(target_os = "linux")]
    without_a_driver_auto_takes_the_cpu,
    #[cfg(target_os = "linux")]
    auto_loads_a_gpu_driver_only_for_a_large_crowd,
];

/// Changes whenever any bit of any move does. Update it only with a change that is meant to.
const GOLDEN: &str = "e7a66a1ff76faa6f";

fn crowd(arguments: &[&str]) -> Value {
    let report = json_lines(&succeed(&[&["crowd", "--json"], arguments].concat(), "")).remove(0);
    assert_eq!(
        ["inside_level", "through_level", "overlapping", "stuck"].map(|key| &report[key]),
        [0; 4]
    );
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
    for key in ["ns_per_move", "climbed", "passed_door", "rode_lift", "waded"] {
        assert!(report[key].as_f64().unwrap() > 5.0, "{report}");
    }
}

fn the_crowd_has_its_golden_checksum() {
    golden_crowd("cpu", "1");
    golden_crowd("cpu", "5");
}

fn the_crowd_has_its_golden_checksum_on_the_gpu() {
    golden_crowd("gpu", "1");
}

fn the_crowd_has_its_golden_checksum_on_rt() {
    golden_crowd("rt", "1");
}

fn the_crowd_fills_every_storey_and_says_that_fewer_fit() {
    let level = scratch_file("storeys.obj", storeys(3));
    let arguments = ["--level", &level, "--scale", "40", "--steps", "100", "--backend", "cpu"];
    assert_eq!(crowd(&arguments)["actors"], 300);
    let output = feed(command(&[&["crowd"], &arguments[..]].concat()), "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("Only 300 of 10000 actors fit") && message.contains("larger --scale"));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains("0 inside the level, 0 through it, 0 in each other")
    );
}

fn a_level_with_no_room_says_what_to_try() {
    let z_up = "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\nf 1 2 3 4\n";
    let wall = "v 0 0 0\nv 0 10 0\nv 0 0 10\nf 1 2 3\n";
    for (text, scale, advice) in [
        (&*storeys(1), "1", "of 10.0 by 10.0 that is 0.0 high; try --scale 32 --up y"),
        (z_up, "1", "try --scale 32 --up z"),
        (z_up, "50", "try --scale 50 --up z"),
        (wall, "1", "try another --scale, or the other --up"),
        (z_up, "1e6", "use a smaller scale"),
    ] {
        let level = scratch_file("small.obj", text);
        let arguments = ["crowd", "--level", &level, "--scale", scale, "--backend", "cpu"];
        assert_refused(&feed(command(&arguments), ""), advice);
    }
}

/// Most of its floor lies just under a roof, so even the finest grid that is tried finds few spots.
fn a_vast_level_with_little_room_is_not_taken_for_one_with_none() {
    let floor = "v 0 0 0\nv 0 0 1e5\nv 1e5 0 1e5\nv 1e5 0 0\nf 1 2 3 4\n";
    let roof = "v 3e3 9 0\nv 3e3 9 1e5\nv 1e5 9 1e5\nv 1e5 9 0\nf 8 7 6 5\n";
    let cover = "v 0 9 3e3\nv 0 9 1e5\nv 3e3 9 1e5\nv 3e3 9 3e3\nf 12 11 10 9\n";
    let level = scratch_file("vast.obj", [floor, roof, cover].concat());
    let report = crowd(&["--level", &level, "--actors", "256", "--steps", "0", "--backend", "cpu"]);
    assert_eq!(report["actors"], 64);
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

fn adapters_lists_the_gpu() {
    let first = &hullcast::adapters()[0];
    let text = succeed(&["adapters"], "");
    assert!(
        text.starts_with(&first.kind.to_string())
            && text.lines().next().unwrap().contains(&first.name)
    );
    assert!(
        text.contains("self-test    passed")
            && text.contains("ray queries")
            && text.contains("MiB"),
        "{text}"
    );
}

#[cfg(target_os = "linux")]
fn without_a_driver_auto_takes_the_cpu() {
    let run = |backend| {
        let mut command = command(&["crowd", "--json", "--actors", "3000", "--steps", "1"]);
        command.args(["--threads", "1", "--backend", backend]);
        command
            .env("VK_DRIVER_FILES", "/no/driver.json")
            .env("VK_ICD_FILENAMES", "/no/driver.json");
        feed(command, "")
    };
    let report = json_lines(&String::from_utf8(run("auto").stdout).unwrap()).remove(0);
    assert_eq!(report["backend"], "cpu");
    assert!(report["fallback"].as_str().unwrap().starts_with("no graphics adapter was found"));
    assert_refused(&run("gpu"), "no graphics adapter was found");
    assert_refused(&run("rt"), "no graphics adapter was found");
}

#[cfg(target_os = "linux")]
fn auto_loads_a_gpu_driver_only_for_a_large_crowd() {
    let asks_the_loader = |actors| {
        let mut command = command(&["crowd", "--actors", actors, "--steps", "9", "--threads", "1"]);
        command.env("VK_LOADER_DEBUG", "driver");
        let output = feed(command, "");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stderr).contains("DRIVER")
    };
    assert_eq!(["100", "3000"].map(asks_the_loader), [false, true]);
}
