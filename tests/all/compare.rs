//! `hullcast compare`, and the profile that it rests on.

use hullcast::glam::Vec3;
use hullcast::{Backend, Entity, Move, Settings, World};

use crate::program::{assert_refused, command, feed, json_lines, scratch_file, succeed};
use crate::scenes::{cpu_world, floor, world_on};

tests![
    without_an_adapter_the_threads_are_compared,
    a_level_file_takes_the_actors_that_fit,
    every_gpu_is_timed_in_parts_and_judged,
    walking_crowds_have_the_same_bits_on_every_gpu,
    bad_options_are_refused_before_any_work,
    a_gpu_profile_counts_what_was_sent,
];

fn without_an_adapter_the_threads_are_compared() {
    let chart = scratch_file("compare.svg", []);
    let mut compare = command(&["compare", "--actors", "3000,50", "--chart", &chart]);
    compare.env("WGPU_ADAPTER_NAME", "no such adapter");
    let output = feed(compare, "");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert_eq!(table.matches("cpu, 1 thread").count(), 20, "{table}");
    assert!(
        table.ends_with("No graphics adapter was found.\nAll bits are identical.\n"),
        "{table}"
    );

    let chart = std::fs::read_to_string(chart).unwrap();
    for part in [
        "<svg",
        "rays",
        "ellipsoids",
        "boxes",
        "crowd",
        "walks",
        "jam",
        "steered",
        "resident",
        "shapes",
        "contacts",
        "cpu, 1 thread",
        "<circle",
        "</svg>",
    ] {
        assert!(chart.contains(part), "{part}");
    }
}

fn a_level_file_takes_the_actors_that_fit() {
    let level = scratch_file("yard.obj", "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4\n");
    let mut compare = command(&[
        "compare",
        "--level",
        &level,
        "--scale",
        "40",
        "--actors",
        "30,500,900",
        "--json",
    ]);
    compare.env("WGPU_ADAPTER_NAME", "no such adapter");
    let output = feed(compare, "");
    assert!(String::from_utf8(output.stderr).unwrap().contains("Only 100 actors fit"));
    let lines = json_lines(&String::from_utf8(output.stdout).unwrap());
    let rays = lines.iter().filter(|line| line["workload"] == "rays" && line["threads"] == 1);
    assert_eq!(rays.map(|line| &line["count"]).collect::<Vec<_>>(), [30, 100]);
    for line in &lines {
        assert_eq!(line.get("adapter"), Some(&serde_json::Value::Null));
        assert!(line["backend"] == "cpu" && line["software"] == false && line["identical"] == true);
        assert!(line["ns_per_query"].as_f64().unwrap() > 0.0);
    }
}

fn every_gpu_is_timed_in_parts_and_judged() {
    let options =
        ["compare", "--actors", "200,2500", "--workloads", "crowd,rays,contacts,shapes", "--json"];
    let lines = json_lines(&succeed(&options, ""));
    for (index, adapter) in hullcast::adapters().into_iter().enumerate() {
        let times: Vec<_> = lines.iter().filter(|line| line["adapter_index"] == index).collect();
        assert_eq!(times.len(), 8 * (1 + usize::from(adapter.has_ray_queries)));
        for line in times {
            assert_eq!(
                (&line["adapter"], &line["driver"]),
                (&adapter.name[..].into(), &adapter.driver[..].into())
            );
            assert_eq!(line["software"], adapter.kind == hullcast::AdapterKind::Software);
            assert_eq!(line["identical"], true);
            assert!(line.get("wins_from").is_some());
            for part in ["median_ms", "upload_ms", "readback_ms", "dispatches"] {
                assert!(line[part].as_f64().unwrap() > 0.0, "{part} of {line}");
            }
        }
    }
    assert!(lines.iter().any(|line| line["backend"] == "gpu"));
}

fn walking_crowds_have_the_same_bits_on_every_gpu() {
    let options =
        ["compare", "--actors", "300", "--workloads", "walks,jam,steered,resident", "--json"];
    let lines = json_lines(&succeed(&options, ""));
    assert!(lines.iter().all(|line| line["identical"] == true));
    let on_gpu = lines.iter().filter(|line| line["backend"] == "gpu" && line["adapter_index"] == 0);
    let uploads: Vec<_> = on_gpu
        .map(|line| (line["workload"].as_str().unwrap(), line.get("bytes_up").is_some()))
        .collect();
    assert_eq!(uploads, [("walks", true), ("jam", true), ("steered", true), ("resident", false)]);
}

fn bad_options_are_refused_before_any_work() {
    for (option, value, cause) in [
        ("--actors", "0", "not in 1..=4000000"),
        ("--workloads", "ray", "rays"),
        ("--chart", "no/such/folder.svg", "no/such/folder.svg"),
    ] {
        assert_refused(&feed(command(&["compare", option, value]), ""), cause);
    }
}

fn a_gpu_profile_counts_what_was_sent() {
    let profile = |mut world: World| {
        let add = |n| world.add(Entity::at([40.0 * n as f32, 0.0, 20.0])).unwrap();
        let moves: Vec<_> = (0..100).map(add).map(|id| Move::new(id).absolute(-Vec3::Z)).collect();
        world.move_batch(&moves).unwrap();
        assert_eq!(world.profile(|_| ()).1, None);
        world.profile(|world| world.move_batch(&moves).unwrap())
    };
    let (gpu, cpu) = (profile(world_on(Backend::Gpu, &floor())), profile(cpu_world(&floor())));
    assert_eq!((gpu.0, None), cpu);
    // The entities stay on the device.
    let sent = gpu.1.unwrap();
    assert_eq!((sent.bytes_up, sent.bytes_down), (100 * 48 + 104, 100 * 128 + 272));

    let mut settings = Settings::on(Backend::Gpu);
    settings.adapter = hullcast::adapters().len();
    let error = World::with_settings(&floor(), settings).unwrap_err().to_string();
    assert!(error.contains("there is no adapter"), "{error}");
}
