//! MDL models and HMP terrain.

use hullcast::glam::{Vec3, vec3};
use hullcast::import::{load, load_frames, load_terrain};
use hullcast::{Heights, Up};
use serde_json::json;

use super::gamestudio_files::{hmp, mdl7, old_mdl};
use super::names::names;
use super::{Triangle, corners, moved, own_file, refused, square, triangles};
use crate::program::{json_lines, succeed};

tests![
    old_models_have_frames_of_bytes_and_of_words,
    mdl7_frames_replace_vertices_and_turn_bones,
    terrain_lies_around_its_origin_with_its_first_row_to_the_left,
    a_scene_takes_them_with_z_up,
    a_file_that_is_cut_short_is_refused,
    damage_and_huge_counts_are_named,
];

fn frames(bytes: &[u8]) -> Vec<Vec<Triangle>> {
    let frames = load_frames(own_file("frames.MDL", bytes), Up::Z, Up::Z, 1.0).unwrap();
    assert_eq!(triangles("first.mdl", bytes), corners(&frames[0]));
    frames.iter().map(corners).collect()
}

fn old_models_have_frames_of_bytes_and_of_words() {
    let lifted =
        |by: f32| moved(|at| vec3(10.0 * at.x - 5.0, 10.0 * at.y - 5.0, 1.0 + at.x * at.y * by));
    for version in 3..=5 {
        assert_eq!(
            frames(&old_mdl(version, &[0, 40_000, 200])),
            [0.0, 40_000.0, 200.0].map(lifted)
        );
    }
}

fn mdl7_frames_replace_vertices_and_turn_bones() {
    let want = [
        [square(), moved(|at| at.with_z(1.0))],
        [square(), moved(|at| at.with_z(1.0 + 5.0 * at.x * at.y))],
        [moved(|at| at + Vec3::Y * 10.0), moved(|at| vec3(at.x, 10.0, 1.0 + at.y))],
    ];
    for (triangle, vertex, lid) in
        [(12, 16, "lid/paint"), (16, 26, "lid/brass"), (26, 26, "lid/brass")]
    {
        let bytes = mdl7(triangle, vertex);
        assert_eq!(frames(&bytes), want.each_ref().map(|groups| groups.concat()));
        let mesh = load(own_file("named.mdl", bytes), Up::Z, Up::Z, 1.0).unwrap();
        assert_eq!(names(&mesh), ["base/paint", "base/paint", lid, lid]);
    }
}

fn terrain_lies_around_its_origin_with_its_first_row_to_the_left() {
    let rows = [[-8.0, 8.0, 24.0], [0.0, 16.0, 32.0]];
    let want = Heights::on_grid(&rows, [128.0, 192.0], [-128.0, -96.0]).unwrap();
    for version in [5, 7] {
        let path = own_file("ground.hmp", hmp(version));
        assert_eq!(load_terrain(&path, 2.0).unwrap(), want);
        assert_eq!(load(&path, Up::Z, Up::Y, 2.0).unwrap(), want.to_mesh(Up::Y).unwrap());
        let first = |up, scale| load(&path, up, Up::Z, scale).unwrap().triangles()[0][0];
        assert_eq!(first(Up::Z, -1.0), vec3(64.0, 48.0, 4.0));
        assert_eq!(first(Up::Y, 1.0), vec3(-64.0, 4.0, -48.0));
    }
}

fn a_scene_takes_them_with_z_up() {
    let (ground, model) =
        (own_file("scene.HMP", hmp(7)), own_file("scene.mdl", old_mdl(5, &[0, 30])));
    let down = |x: i32| json!({"from": [x, 0, 64], "to": [x, 0, -64]});
    let scene = json!({
        "level": [{"file": ground}],
        "entities": [
            {"kind": "terrain", "position": [500, 0, 0], "mesh": {"file": ground, "scale": 2}},
            {"position": [1000, 0, 0], "mesh": {"file": model}, "hull": {"frame": 1}},
            {"name": "ball", "position": [1000, 0, 100]},
        ],
        "steps": [{"trace": [down(32), down(564), down(1000)]}, {"move": {"entity": "ball", "absolute": [0, 0, -99]}}],
    });
    let lines = json_lines(&succeed(&["run", "-", "--backend", "cpu"], &scene.to_string()));
    let heights = [0, 1, 2]
        .map(|line| &lines[line]["hit"]["point"])
        .into_iter()
        .chain([&lines[3]["position"]]);
    let heights: Vec<f64> = heights.map(|point| point[2].as_f64().unwrap().round()).collect();
    assert_eq!(heights, [10.0, 20.0, 1.0, 47.0]);
}

fn a_file_that_is_cut_short_is_refused() {
    for (name, whole) in [
        ("short.mdl", old_mdl(3, &[0, 1])),
        ("short.mdl", old_mdl(5, &[0, 1])),
        ("short.mdl", mdl7(26, 26)),
        ("short.hmp", hmp(7)),
    ] {
        for length in 4..whole.len() {
            refused(name, &whole[..length], "copy or save the file again");
        }
    }
}

pub fn patched(bytes: &[u8], offset: usize, word: u32) -> Vec<u8> {
    [&bytes[..offset], &word.to_le_bytes(), &bytes[offset + 4..]].concat()
}

fn damage_and_huge_counts_are_named() {
    let (old, new, ground) = (old_mdl(5, &[0]), mdl7(26, 26), hmp(7));
    for (name, bytes, cause) in [
        ("bad.mdl", b"IDPO....".to_vec(), "it starts with \"IDPO\", and not with MDL3 or"),
        ("bad.hmp", Vec::new(), "it starts with \"\", and not with HMP5 or HMP7"),
        ("bad.mdl", patched(&old, 48, u32::MAX), "cut short in a skin"),
        ("bad.mdl", patched(&old, 88, u32::MAX), "cut short in a skin"),
        ("bad.mdl", patched(&old, 60, u32::MAX), "claims 4294967295 vertices, but has room for 4"),
        ("bad.mdl", patched(&old, 60, 3), "frame 0: vertex index 3 is out of range for 3 vertices"),
        ("bad.mdl", patched(&old, 64, u32::MAX), "claims 4294967295 triangles"),
        ("bad.mdl", patched(&old, 68, u32::MAX), "frame 1: it is cut short"),
        ("bad.mdl", patched(&old, 8, f32::NAN.to_bits()), "but must be finite"),
        ("bad.mdl", patched(&new, 8, u32::MAX), "claims 4294967295 bones"),
        ("bad.mdl", patched(&new, 12, u32::MAX), "group 2: it is cut short"),
        ("bad.mdl", patched(&new, 38, 4), "4 bytes are too few for a triangle"),
        (
            "bad.hmp",
            patched(&ground, 60, u32::MAX),
            "claims 4294967295 heights, but has room for 6",
        ),
        ("bad.hmp", patched(&ground, 44, 4.0_f32.to_bits()), "its 6 heights make no rows of 4"),
        ("bad.hmp", patched(&ground, 44, 0), "make no rows of 0"),
        ("bad.hmp", patched(&ground, 40, 0), "cell has the value 0"),
        ("bad.hmp", patched(&ground, 108, 0), "no heights follow its skins"),
    ] {
        refused(name, bytes, cause);
    }
    let refusal =
        |bytes| load_frames(own_file("bad.mdl", bytes), Up::Z, Up::Z, 1.0).unwrap_err().to_string();
    assert!(refusal(patched(&new, 84, 0)).contains("its bones form no tree"));

    // Each of its 10,000 frames is small, and stands for 10,000 triangles.
    let mut vast = patched(&old_mdl(5, &[0; 10_000]), 64, 10_000);
    let faces = 84 + 12 + 128 + 12 + 510 + 12;
    vast.splice(faces..faces, vec![0; 12 * 9998]);
    assert!(refusal(vast).contains("100000000 triangles are more than the limit"));
}
