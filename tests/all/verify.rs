//! `hullcast verify` passes a sound device, and its trials catch one that is not.

use hullcast::demo::trials::{Course, Subject, Trial, difference};
use hullcast::internals::{TestHooks, world_with_hooks};
use hullcast::{Backend, Operations, Settings, World};

use crate::program::{assert_refused, command, feed, succeed};
use crate::scenes::cpu_world;

tests![
    the_trials_meet_what_they_should,
    a_gpu_that_is_off_by_one_bit_is_caught_in_that_trial_alone,
    every_way_to_use_the_gpu_is_reported,
    #[cfg(target_os = "linux")]
    no_adapter_is_no_success,
];

fn lines_of(world: World, trials: &[Trial]) -> Vec<Vec<String>> {
    let mut course = Course::new(Subject::World(world)).unwrap();
    let run = |&trial| {
        course.populate(trial).unwrap();
        course.run(trial).unwrap()
    };
    trials.iter().map(run).collect()
}

fn the_trials_meet_what_they_should() {
    let operations = Trial::ALL.iter().map(|trial| trial.operation).collect::<Operations>();
    assert_eq!(operations, Operations::all());
    let traced = ["hit: None", "entity: None", "entity: Some", "Entered", "kind: Trigger"];
    let moved = ["kind: Block", "kind: Entity", "kind: Impact"];
    let all = lines_of(cpu_world(&Course::level().unwrap()), &Trial::ALL);
    for (trial, lines) in Trial::ALL.iter().zip(all) {
        let signs: &[&str] = match trial.name {
            "contacts" => &["b: None", "b: Some", "kind: Friction"],
            "scans" => &["found: []", "}, Neighbour"],
            "probes" => &["hits: []", "}, Hit", "entity: None"],
            "probes of shapes" => &["}, Hit", "entity: None"],
            "moves" => &moved,
            "moves among meshes" => &["Inside", "kind: Trigger"],
            "moves that push" => &["kind: Push"],
            "walks" | "walks among meshes" => &["ground: Some", "ground: None", "kind: Impact"],
            "rotations" | "rotations among meshes" => &["turned: true", "turned: false"],
            "steering" => &["way: None", "way: Some", "ground: Some", "kind: Impact"],
            "drives" => &["contact: None", "kind: Impact"],
            _ => &traced,
        };
        for sign in signs {
            let count = lines.iter().filter(|line| line.contains(sign)).count();
            assert!(count >= 5, "{}: {count} with `{sign}`", trial.name);
        }
    }
}

fn a_gpu_that_is_off_by_one_bit_is_caught_in_that_trial_alone() {
    let instrument = |source: String| {
        let right = "entities[entity].position = answers[id.x].outcome.position;";
        let off = "bitcast<vec3f>(bitcast<vec3u>(answers[id.x].outcome.position) ^ vec3u(u32(id.x == 9u)))";
        source.replace(right, &format!("entities[entity].position = {off};"))
    };
    let (level, hooks) =
        (Course::level().unwrap(), TestHooks { instrument, ..TestHooks::default() });
    let trials =
        ["moves", "boxes"].map(|name| *Trial::ALL.iter().find(|one| one.name == name).unwrap());
    let got =
        lines_of(world_with_hooks(&level, Settings::on(Backend::Gpu), &hooks).unwrap(), &trials);
    let want = lines_of(cpu_world(&level), &trials);
    let fault = difference(&want[0], &got[0]).unwrap();
    assert!(fault.contains("cpu: MoveResult") && fault.contains("gpu: MoveResult"), "{fault}");
    assert_eq!(difference(&want[1], &got[1]), None);
    assert!(difference(&want[1], &got[1][..5]).unwrap().contains("from number 5 on"));
}

fn every_way_to_use_the_gpu_is_reported() {
    let (report, adapters) = (succeed(&["verify"], ""), hullcast::adapters());
    let ways: usize =
        adapters.iter().map(|adapter| if adapter.has_ray_queries { 4 } else { 2 }).sum();
    assert_eq!(report.matches("same").count(), ways * Trial::ALL.len(), "{report}");
    assert!(adapters.iter().all(|adapter| report.contains(&adapter.driver)), "{report}");
    assert!(report.contains("gpu, encoder") && report.ends_with("the CPU's bits.\n"), "{report}");
}

#[cfg(target_os = "linux")]
fn no_adapter_is_no_success() {
    let mut command = command(&["verify"]);
    command.env("VK_DRIVER_FILES", "/no/driver.json").env("VK_ICD_FILENAMES", "/no/driver.json");
    assert_refused(&feed(command, ""), "no graphics adapter was found");
}
