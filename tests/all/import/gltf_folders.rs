//! A glTF file reads only from its own folder, and from one that the caller names.

use std::path::{Path, PathBuf};

use hullcast::Up;
use hullcast::import::{load_frames_within, load_within};

use super::model::Model;
use super::{corners, square};
use crate::program::{assert_refused, command, feed};

tests![
    a_name_that_leads_out_needs_a_wider_folder,
    a_name_may_wander_within_the_folder,
    #[cfg(unix)]
    links_are_judged_by_where_they_lead,
    the_commands_take_a_wider_folder,
];

const LEADS_OUT: &str = "leads out of the model's folder";

/// A fresh folder, with the square's data in it and in `level`, `level/parts` and `level 2`.
fn tree(name: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&root);
    for folder in ["", "level", "level/parts", "level 2"] {
        std::fs::create_dir_all(root.join(folder)).unwrap();
        std::fs::write(root.join(folder).join("data.bin"), Model::square().data).unwrap();
    }
    root
}

/// Loads a square from `level` that names this URI.
fn load(root: &Path, uri: &str, wider: Option<&Path>) -> Result<(), String> {
    let path = root.join("level/model.gltf");
    std::fs::write(&path, Model::square().with_uri(uri)).unwrap();
    let frames = load_frames_within(wider, &path, Up::Z, Up::Z, 1.0);
    let mesh = load_within(wider, &path, Up::Z, Up::Z, 1.0);
    assert_eq!(frames.is_ok(), mesh.is_ok());
    mesh.map(|mesh| assert_eq!(corners(&mesh), square())).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_leads_out(outcome: Result<(), String>) {
    let message = outcome.unwrap_err();
    assert!(message.contains(LEADS_OUT) && message.contains("--buffers-within"), "{message}");
}

fn a_name_that_leads_out_needs_a_wider_folder() {
    let root = tree("leading-out");
    for uri in [
        "../data.bin",
        "%2e%2e%2fdata.bin",
        "..\\data.bin",
        "parts/../../data.bin",
        "../level%202/data.bin",
        root.join("data.bin").to_str().unwrap(),
    ] {
        assert_leads_out(load(&root, uri, None));
        assert_leads_out(load(&root, uri, Some(&root.join("level/parts"))));
        load(&root, uri, Some(&root.join("level/.."))).unwrap();
    }
    // The error does not tell whether the file is there.
    for uri in ["../gone.bin", "//host.invalid/share/a.bin", "\\\\host.invalid\\share\\a.bin"] {
        assert_leads_out(load(&root, uri, None));
    }
}

fn a_name_may_wander_within_the_folder() {
    let root = tree("wandering");
    let absolute = root.join("level/data.bin");
    for uri in
        ["parts/data.bin", "parts/../data.bin", "../level/data.bin", absolute.to_str().unwrap()]
    {
        load(&root, uri, None).unwrap();
        load(&root, uri, Some(&root.join("level 2"))).unwrap();
    }
}

#[cfg(unix)]
fn links_are_judged_by_where_they_lead() {
    let root = tree("links");
    for (link, target) in [("in.bin", "data.bin"), ("out.bin", "../data.bin"), ("up", "..")] {
        std::os::unix::fs::symlink(target, root.join("level").join(link)).unwrap();
    }
    load(&root, "in.bin", None).unwrap();
    // The way to the model may itself go through a link.
    load(&root.join("level/up"), "data.bin", None).unwrap();
    // After a link, `..` is the parent of its target.
    std::os::unix::fs::symlink("level", root.join("alias")).unwrap();
    std::os::unix::fs::symlink("../level", root.join("level 2/alias")).unwrap();
    load(&root.join("level 2/alias/.."), "parts/data.bin", None).unwrap();
    for uri in ["out.bin", "up/data.bin", "up/alias/../data.bin"] {
        assert_leads_out(load(&root, uri, None));
        load(&root, uri, Some(&root)).unwrap();
    }
}

fn the_commands_take_a_wider_folder() {
    let root = tree("commands");
    load(&root, "../data.bin", Some(&root)).unwrap();
    let scene = r#"{"level": [{"file": "model.gltf"}],
        "entities": [{"mesh": {"file": "model.gltf"}}], "steps": []}"#;
    std::fs::write(root.join("level/scene.json"), scene).unwrap();
    let crowd = "crowd --level model.gltf --up z --scale 300 --actors 2 --steps 1 --backend cpu";
    for words in ["run scene.json --backend cpu", crowd] {
        let run = |more: &[&str]| {
            let mut command = command(&words.split(' ').collect::<Vec<_>>());
            command.args(more).current_dir(root.join("level"));
            feed(command, "")
        };
        assert_refused(&run(&[]), LEADS_OUT);
        let output = run(&["--buffers-within", ".."]);
        assert!(output.status.success(), "{output:?}");
    }
}
