//! Damages good files at random. A reader gives a result or one line of cause, and never panics.
//!
//! `HULLCAST_FUZZ=N` makes N times as many. A file that fails is left in the scratch folder.

use fastrand::Rng;
use hullcast::import::{load_frames, load_heights, load_level};
use hullcast::{Backend, Settings, Trace, Up};
use png::{BitDepth, ColorType};
use serde_json::{Value, json};

use crate::import::gamestudio_files::{PASSABLE_BLOCK, Placed, block, hmp, mdl7, old_mdl, wmb};
use crate::import::heights::picture;
use crate::import::model::Model;
use crate::import::stl;
use crate::program::{command, feed, json_lines, scratch_file};

tests![
    damaged_obj_files,
    damaged_stl_files,
    damaged_gltf_files,
    damaged_gamestudio_models,
    damaged_gamestudio_levels,
    damaged_pictures,
    damaged_scenes
];

const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 2 0 0 1 1 1\nv 2 1 0 # note\nv 1 1 0\nv 1 2 \\\n0.5\nv 0 2 0\n\
                   vn 0 0 1\nl 1 2\nf 1 2 3 4 5 6\nf -1//1 -2//1 -3//1\nf 1/1 2/1 4/1 6/1\n";

const WORDS: [&str; 16] = [
    "0",
    "1",
    "-1",
    "9",
    " 3",
    "1e38",
    "1e-44",
    "nan",
    "4294967296",
    "-9223372036854775808",
    "\\\n",
    "\n",
    "#",
    "\u{feff}",
    "é",
    "\r",
];

/// Runs `case` for each seed. It tells whether its file was read, and some must be, and some not.
fn campaign(quick_count: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let factor = std::env::var("HULLCAST_FUZZ").map_or(1, |text| text.parse().unwrap());
    let count = quick_count * factor;
    let read = (0..count).filter(|&seed| case(&mut Rng::with_seed(seed))).count() as u64;
    assert!((count / 50..count - count / 50).contains(&read), "{read} of {count} were read");
}

fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> &'a T {
    &items[random.usize(..items.len())]
}

fn damage_bytes(good: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.usize(1..=3) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..3));
        let new = match random.u8(..9) {
            0..3 => (start..end).map(|_| random.u8(..)).collect(),
            3 => vec![*pick(&[0, 0x7f, 0xff], random); end - start],
            4..6 => pick(&WORDS, random).as_bytes().to_vec(),
            6..8 => good[random.usize(..good.len())..]
                .iter()
                .take(random.usize(..40))
                .copied()
                .collect(),
            _ => {
                bytes.truncate(start);
                continue;
            }
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Keeps all offsets, and so gets past a binary file's header.
fn damage_words(good: &[u8], random: &mut Rng) -> Vec<u8> {
    if random.u8(..4) == 0 {
        return damage_bytes(good, random);
    }
    let mut bytes = good.to_vec();
    for _ in 0..random.usize(1..=4) {
        let extremes =
            [0, 0xffff, 1 << 31, u32::MAX, 1e38_f32.to_bits(), random.u32(..40), random.u32(..)];
        let word = pick(&extremes, random).to_le_bytes();
        bytes[random.usize(..good.len() - 4) & !1..][..4].copy_from_slice(&word);
    }
    bytes
}

fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{own}/{index}"), all);
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        pointers(item, format!("{own}/{key}"), all);
    }
    all.push(own);
}

/// Keeps the syntax, and so gets past the parser.
fn damage_values(json: &mut Value, random: &mut Rng) {
    let extremes = json!([
        0,
        -1,
        255,
        5121,
        5126,
        65_536,
        1e6,
        1e-30,
        1e38,
        1e300,
        u32::MAX,
        u64::MAX,
        1_u64 << 62,
        null,
        "",
        [],
        {}
    ]);
    for _ in 0..random.usize(1..=3) {
        let mut all = Vec::new();
        pointers(json, String::new(), &mut all);
        let other = json.pointer(pick(&all, random).as_str()).unwrap().clone();
        let value = json.pointer_mut(pick(&all, random).as_str()).unwrap();
        match (random.u8(..4), value) {
            (0, value) => *value = pick(extremes.as_array().unwrap(), random).clone(),
            (1, value) => *value = other,
            (_, Value::Array(items)) if !items.is_empty() => {
                items.push(pick(items, random).clone())
            }
            (_, Value::Object(fields)) => fields.retain(|_, _| random.u8(..4) > 0),
            (_, value) => *value = json!(random.u8(..13)),
        }
    }
}

fn is_read(name: &str, bytes: impl AsRef<[u8]>) -> bool {
    let path = scratch_file(name, bytes);
    let frames = load_frames(&path, Up::Y, Up::Z, 1.0);
    match &frames {
        Ok(frames) => {
            let count = frames[0].triangles().len();
            assert!(count > 0 && frames.iter().all(|frame| frame.triangles().len() == count));
        }
        Err(error) => assert_one_line(&error.to_string(), &path),
    }
    frames.is_ok()
}

#[track_caller]
fn assert_one_line(message: &str, path: &str) {
    assert!(message.contains(path) && !message.contains(char::is_control), "{message:?}");
}

fn damaged_obj_files() {
    campaign(1000, |random| is_read("fuzz.obj", damage_bytes(OBJ.as_bytes(), random)));
    // Few places make corners that meet and edges that overlap.
    campaign(500, |random| {
        let grid = (0..16).map(|n| format!("v {} {} {}\n", n % 4, n / 4, random.u8(..9) / 8));
        let grid: String = grid.collect();
        let corners: String =
            (0..random.u8(3..100)).map(|_| format!(" {}", random.u8(1..=16))).collect();
        is_read("fuzz.obj", format!("{grid}f{corners}\n"))
    });
}

fn damaged_stl_files() {
    let samples = [stl::binary("solid", 2), stl::ascii().into()];
    campaign(1000, |random| {
        is_read("fuzz.stl", damage_bytes(pick(&samples, random).as_slice(), random))
    });
}

fn damaged_gltf_files() {
    let samples = [
        Model::elaborate(),
        Model::packed(0, "TRIANGLES"),
        Model::packed(1, "INDICES"),
        Model::draco(true),
    ];
    campaign(2000, |random| {
        let mut model = pick(&samples, random).clone();
        match random.u8(..8) {
            0 => return is_read("fuzz.glb", damage_bytes(&model.glb(), random)),
            1 => return is_read("fuzz.glb", damage_bytes(model.gltf().as_bytes(), random)),
            2..4 => model.data = damage_bytes(&model.data, random),
            _ => damage_values(&mut model.json, random),
        }
        is_read("fuzz.glb", model.glb())
    });
}

fn damaged_gamestudio_models() {
    let samples = [
        ("fuzz.mdl", old_mdl(3, &[0, 9])),
        ("fuzz.mdl", old_mdl(5, &[0, 9])),
        ("fuzz.mdl", mdl7(12, 16)),
        ("fuzz.mdl", mdl7(26, 26)),
        ("fuzz.hmp", hmp(7)),
    ];
    campaign(2000, |random| {
        let (name, good) = pick(&samples, random);
        is_read(name, damage_words(good, random))
    });
}

fn damaged_gamestudio_levels() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-models");
    std::fs::create_dir_all(&folder).unwrap();
    scratch_file("fuzz-models/a.mdl", mdl7(26, 26));
    scratch_file("fuzz-models/b.hmp", hmp(7));
    let entities = ["a.mdl", "b.hmp", "c.tga"].map(|file| Placed::new(file, [1.0; 3]));
    let entities = [entities, entities.map(|long| Placed { is_short: true, ..long })].concat();
    let good =
        wmb(&[0, PASSABLE_BLOCK].map(|flags| block([0.0; 3], [9.0; 3], 1, flags)), &entities);
    campaign(1000, |random| {
        let path = scratch_file("fuzz.wmb", damage_words(&good, random));
        let level = load_level(&path, &[&folder], Up::Z, 1.0);
        let Ok(level) = level.inspect_err(|error| assert_one_line(&error.to_string(), &path))
        else {
            return false;
        };
        let mut settings = Settings::on(Backend::Cpu);
        settings.threads = 1;
        let result =
            level.to_world(settings).unwrap().trace(Trace::ray([2.0, 1.5, 99.0], [1.5, 2.0, -9.0]));
        assert!(result.unwrap().hit.is_none_or(|hit| hit.contact.normal.is_finite()));
        true
    });
}

fn damaged_pictures() {
    let good = picture("fuzz.png", ColorType::Grayscale, BitDepth::Sixteen, &[7; 16]);
    let good = std::fs::read(good).unwrap();
    campaign(500, |random| {
        let path = scratch_file("fuzz.png", damage_bytes(&good, random));
        load_heights(&path, 1.0, 9.0)
            .inspect_err(|error| assert_one_line(&error.to_string(), &path))
            .is_ok()
    });
}

/// It has no `repeat`, which may ask for any amount of time.
fn scene() -> Value {
    let block = json!({"box": {"min": [-64, -64, -8], "max": [64, 64, 0]}});
    json!({
        "settings": {"push_out": 1, "max_collisions": 4, "fat": {"min": [-9, -9, -9], "max": [9, 9, 9]}},
        "level": [block, {"heights": [[0, 1], [2, 3]], "cell": 40}, {"triangles": [[[30, 0, 0], [30, 50, 0], [30, 0, 50]]]}],
        "entities": [
            {"name": "a", "position": [0, 0, 20], "hull": "fat", "push": 1, "group": 2},
            {"name": "b", "kind": "map", "scale": [1, 1, 2], "angles": [9, 0, 0], "mesh": {"frames": [block]}, "hull": {"frame": 0}, "trigger_range": 9},
            {"name": "c", "shape": {"convex": [[0, 0, -9], [9, 0, 9], [-5, 9, 9], [-5, -9, 9]]}},
            {"shape": {"capsule": {"radius": 4, "half_length": 9}}, "angles": [0, 80, 0]},
            {"shape": {"box": [3, 4, 5]}, "position": [5, 0, 2]},
            {"shape": {"sphere": 7}, "hull": "shape"},
        ],
        "steps": [
            {"move": [{"entity": "a", "relative": [40, 0, -9], "mode": ["glide"], "friction": 0.5}]},
            {"walk": {"entity": "a", "absolute": [0, 9, 0], "fall": 4, "step_height": 8, "min_z": 0.7}},
            {"rotate": {"entity": "a", "by": [45, 9, 0], "ignore_groups": [3]}},
            {"set": {"entity": "b", "position": [0, 0, 9], "flags": ["passable"]}},
            {"trace": {"from": [0, 0, 99], "to": [0, 0, -9], "me": "a", "mode": ["use_box"]}},
            {"contacts": {"margin": 1, "mode": ["use_polygon"], "you": "b"}},
            {"trace": {"from": [0, 0, 99], "to": [0, 0, -9], "me": "c", "mode": ["use_shape"]}},
            {"remove": {"entity": "b"}},
        ],
    })
}

fn damaged_scenes() {
    campaign(200, |random| {
        let mut scene = scene();
        let bytes = if random.u8(..4) == 0 {
            damage_bytes(scene.to_string().as_bytes(), random)
        } else {
            damage_values(&mut scene, random);
            scene.to_string().into()
        };
        let path = scratch_file("fuzz.json", bytes);
        let output = feed(command(&["run", &path, "--backend", "cpu", "--threads", "1"]), "");
        let [lines, message] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() {
            // NaN would be written as null.
            assert!(!lines.contains("[null") && !lines.contains(",null"), "{lines}");
            assert!(json_lines(&lines).iter().all(|line| line["step"].is_u64()));
        } else {
            assert_eq!((output.status.code(), &*lines), (Some(1), ""), "{message}");
            assert_one_line(message.trim_end(), &path);
        }
        output.status.success()
    });
}
