//! WMB levels, with their entities and the folders of their models.

use std::path::{Path, PathBuf};

use hullcast::glam::{Vec3, vec3};
use hullcast::import::{Level, load, load_level};
use hullcast::{Backend, Entity, Hull, Kind, Mesh, Settings, Trace, Up};

use super::gamestudio_files::{
    DETAIL_BLOCK, PASSABLE, PASSABLE_BLOCK, POLYGON, Placed, block, hmp, mdl7, old_mdl, wmb,
};
use super::gamestudio_models::patched;
use super::{own_file, refused};
use crate::program::{assert_refused, command, feed, json_lines};
use crate::scenes::cpu_world;

tests![
    blocks_face_outward_and_detail_and_passable_ones_are_no_obstacle,
    both_forms_of_entity_have_their_pose_and_flags,
    a_level_makes_the_same_world_with_either_axis_up,
    models_come_only_from_the_folders_that_are_named,
    #[cfg(unix)]
    a_link_is_judged_by_where_it_leads,
    a_crowd_walks_through_passable_blocks_and_on_models,
    damage_and_huge_counts_are_named,
];

/// Not drawn, smooth, and with a flag of the user's.
const SOLID: u32 = 11 | 1 << 14 | 1 << 23;

fn floor() -> Vec<u8> {
    block([-256.0, -256.0, -16.0], [256.0, 256.0, 0.0], 0, SOLID)
}

/// A fresh folder with these files.
fn folder(name: &str, files: &[(&str, Vec<u8>)]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&root);
    for (name, bytes) in files {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), bytes).unwrap();
    }
    root
}

fn models_of(level: &Level) -> Vec<Option<usize>> {
    level.entities.iter().map(|placed| placed.model).collect()
}

fn blocks_face_outward_and_detail_and_passable_ones_are_no_obstacle() {
    let slab = |z: f32, flags| block([-9.0, -9.0, z], [9.0, 9.0, z + 1.0], 1, flags);
    let blocks = [slab(30.0, PASSABLE_BLOCK), floor(), slab(20.0, DETAIL_BLOCK), slab(-30.0, 0)];
    let mesh = load(own_file("blocks.WMB", wmb(&blocks, &[])), Up::Z, Up::Z, 1.0).unwrap();
    let want = Mesh::cuboid([-256.0, -256.0, -16.0], [256.0, 256.0, 0.0]).unwrap();
    assert_eq!((mesh.triangles().len(), &mesh.triangles()[12..24]), (48, want.triangles()));
    let world = cpu_world(&mesh);
    let met = |from: f32| {
        let hit =
            world.trace(Trace::ray([1.0, 2.0, from], [1.0, 2.0, -from])).unwrap().hit.unwrap();
        (hit.distance, mesh.material_name(hit.contact.triangle.unwrap()))
    };
    assert_eq!([met(64.0), met(-64.0)], [(64.0, Some("stone")), (34.0, Some("water"))]);
}

fn both_forms_of_entity_have_their_pose_and_flags() {
    let plain = Placed {
        angles: [10.0, 20.0, 30.0],
        scale: [1.0, -2.0, 3.0],
        ..Placed::new("Tür.mdl", [4.0, 5.0, 6.0])
    };
    let entities = [
        Placed { flags: POLYGON | 0x1ff, ..plain },
        Placed { is_short: true, flags: PASSABLE, ..plain },
        Placed { is_short: true, file: "a_name_that_runs_on.HMP", ..plain },
        Placed { file: "cloud.tga", ..plain },
        Placed { file: "lift.wmb", ..plain },
    ];
    let level = load_level(own_file("entities.wmb", wmb(&[], &entities)), &[], Up::Z, 2.0).unwrap();
    let want = |kind, place| {
        Entity::new(kind, None, [8.0, 10.0, 12.0])
            .angles(plain.angles)
            .scale(plain.scale)
            .user_data(place)
    };
    let got: Vec<_> = level.entities.iter().map(|it| (&*it.file, &*it.action, it.entity)).collect();
    assert_eq!(
        got,
        [
            ("Tür.mdl", "wait", want(Kind::Model, 0).polygon()),
            ("Tür.mdl", "wait", want(Kind::Model, 1).passable()),
            ("a_name_that_runs_on.HMP", "", want(Kind::Terrain, 2)),
            ("cloud.tga", "wait", want(Kind::Sprite, 3)),
            ("lift.wmb", "wait", want(Kind::Map, 4)),
        ]
    );
    assert!(level.entities.iter().all(|placed| placed.name == "thing"));
    assert_eq!(level.missing, ["Tür.mdl", "a_name_that_runs_on.HMP", "lift.wmb"]);
    assert_eq!(level.to_world(Settings::on(Backend::Cpu)).unwrap().entity_count(), 0);
}

fn a_level_makes_the_same_world_with_either_axis_up() {
    let entities = [
        Placed::new("gone.mdl", [0.0; 3]),
        Placed {
            angles: [90.0, 0.0, 0.0],
            scale: [10.0, 20.0, 30.0],
            ..Placed::new("box.mdl", [100.0, 0.0, 8.0])
        },
        Placed { angles: [180.0, 0.0, 0.0], ..Placed::new("hill.hmp", [1000.0, 0.0, 0.0]) },
        Placed::new("map.wmb", [0.0, 1000.0, 5.0]),
    ];
    // The map names itself, which must not matter.
    let files =
        [("box.mdl", mdl7(26, 26)), ("hill.hmp", hmp(7)), ("map.wmb", wmb(&[floor()], &entities))];
    let root = folder("either-axis", &files);
    for (up, other) in [(Up::Z, Up::Y), (Up::Y, Up::Z)] {
        let turned = |at: Vec3| 0.5 * if up == Up::Y { vec3(at.x, at.z, -at.y) } else { at };
        let level = load_level(root.join("map.wmb"), &[&root], up, 0.5).unwrap();
        assert!(level.to_world(Settings::on(Backend::Cpu).with_up(other)).is_err());
        let mut world = level.to_world(Settings::on(Backend::Cpu).with_up(up)).unwrap();
        for (spot, owner, material) in [
            (vec3(81.0, 9.0, 38.0), Some(1), Some("brass")),
            (vec3(81.0, 11.0, 0.0), None, Some("stone")),
            (vec3(968.0, -24.0, 11.0), Some(2), None),
            (vec3(9.0, 1000.0, 5.0), Some(3), Some("stone")),
        ] {
            let ray = Trace::ray(turned(spot.with_z(99.0)), turned(spot.with_z(-99.0)));
            let contact = world.trace(ray).unwrap().hit.unwrap().contact;
            let place = contact.entity.map(|id| world.entity(id).unwrap().user_data as usize);
            let model = place.and_then(|place| level.entities[place].model);
            let mesh = model.map_or(&level.blocks, |model| &level.models[model].mesh);
            assert_eq!((place, mesh.material_name(contact.triangle.unwrap())), (owner, material));
            assert!(contact.point.abs_diff_eq(turned(spot), 1e-3), "{contact:?}");
        }
        let (id, model) = world.entities().next().unwrap();
        assert_eq!(model.hull, Hull::Mesh);
        let has_frame = |frame| world.set(id, model.hull(Hull::Frame(frame))).is_ok();
        assert_eq!([2, 3].map(has_frame), [true, false]);
    }
}

fn models_come_only_from_the_folders_that_are_named() {
    let names = [
        "TÜR.mdl",
        "tür.MDL",
        "b.mdl",
        "own.mdl",
        "../own.mdl",
        "..\\own.mdl",
        "below/c.mdl",
        "c.mdl",
        "d.obj",
        "",
        "OWN.mdl",
    ];
    let model = || old_mdl(5, &[0]);
    let root = folder(
        "named-folders",
        &[
            ("level.wmb", wmb(&[], &names.map(|name| Placed::new(name, [0.0; 3])))),
            ("own.mdl", model()),
            ("first/Tür.Mdl", mdl7(26, 26)),
            ("first/below/c.mdl", model()),
            ("first/d.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3".into()),
            ("second/tür.mdl", model()),
            ("second/B.MDL", model()),
            ("third/b.mdl", model()[..99].into()),
        ],
    );
    let load = |folders: [&str; 2]| {
        let [first, second] = folders.map(|name| root.join(name));
        load_level(root.join("level.wmb"), &[&first, &second], Up::Z, 1.0)
            .map_err(|it| it.to_string())
    };
    let level = load(["first", "second"]).unwrap();
    assert_eq!(models_of(&level), [&[Some(0), Some(0), Some(1)], &[None; 8][..]].concat());
    assert_eq!(level.missing, names[3..10]);
    assert_eq!(level.models.iter().map(|it| it.mesh.triangles().len()).collect::<Vec<_>>(), [4, 2]);
    assert!(load(["first", "gone"]).unwrap_err().contains("the folder of models"));
    let message = load(["third", "second"]).unwrap_err();
    assert!(
        message.contains("entity \"thing\"") && message.contains("b.mdl\": it is cut short"),
        "{message}"
    );
}

#[cfg(unix)]
fn a_link_is_judged_by_where_it_leads() {
    let level = wmb(&[], &[Placed::new("a.mdl", [0.0; 3])]);
    let root = folder(
        "linked-models",
        &[("models/level.wmb", level), ("private/b.mdl", old_mdl(5, &[0]))],
    );
    let [models, private] = ["models", "private"].map(|name| root.join(name));
    std::os::unix::fs::symlink("../private/b.mdl", models.join("a.mdl")).unwrap();
    let load = |folders: &[&Path]| load_level(models.join("level.wmb"), folders, Up::Z, 1.0);
    assert!(load(&[&models]).unwrap_err().to_string().contains("leads out of the folders"));
    assert_eq!(models_of(&load(&[&models, &private]).unwrap()), [Some(0)]);
}

fn a_crowd_walks_through_passable_blocks_and_on_models() {
    let water = block([-128.0, -256.0, 1.0], [128.0, 256.0, 20.0], 1, PASSABLE_BLOCK);
    let entities = [
        Placed { scale: [-4.0, 4.0, 1.0], ..Placed::new("hill.hmp", [2000.0, 0.0, 0.0]) },
        Placed { flags: PASSABLE, ..Placed::new("hill.hmp", [0.0, 0.0, 10.0]) },
        Placed::new("gone.mdl", [0.0; 3]),
    ];
    let root = folder(
        "wmb-crowd",
        &[
            ("level.wmb", wmb(&[water, floor()], &entities)),
            ("open.wmb", wmb(&[], &entities)),
            ("hill.hmp", hmp(7)),
        ],
    );
    let run = |options: &str| {
        let words = format!("crowd --json --actors 40 --steps 40 --backend cpu --level {options}");
        let mut command = command(&words.split(' ').collect::<Vec<_>>());
        command.current_dir(&root);
        feed(command, "")
    };
    for (options, triangles, notice) in [
        ("level.wmb", 12, "with --models"),
        ("level.wmb --models .", 16, "for lack of these files: \"gone.mdl\"."),
        ("open.wmb --models .", 4, "gone.mdl"),
        ("hill.hmp --scale 4", 4, ""),
    ] {
        let output = run(options);
        assert!(String::from_utf8_lossy(&output.stderr).contains(notice), "{output:?}");
        let report = json_lines(std::str::from_utf8(&output.stdout).unwrap()).remove(0);
        let counts = ["triangles", "actors", "inside_level", "through_level", "stuck"]
            .map(|key| report[key].as_u64().unwrap());
        assert_eq!(counts, [triangles, 40, 0, 0, 0], "{options}");
    }
    assert_refused(&run("open.wmb"), "it has no solid block");
    assert_refused(&run("hill.hmp --models ."), "--models needs a WMB level");
}

fn damage_and_huge_counts_are_named() {
    let placed = Placed::new("a.mdl", [0.0; 3]);
    let good = wmb(&[floor()], &[placed]);
    for length in 4..good.len() {
        refused("short.wmb", &good[..length], "it is cut short");
    }
    let head = good.len() - 8 - floor().len();
    let first_face = head + 40 + 36 * 28;
    for (bytes, cause) in [
        (
            patched(&good, 0, u32::from_le_bytes(*b"WMB6")),
            "starts with \"WMB6\", and not with WMB7",
        ),
        (patched(&good, 4 + 8 * 17, u32::MAX), "cut short in list 17"),
        (patched(&good, head - 4, u32::MAX), "block 1: it is cut short"),
        (patched(&good, head + 32, u32::MAX), "block 0: it claims 4294967295 triangles"),
        (patched(&good, first_face, 36), "vertex index 36 is out of range for 36 vertices"),
        (patched(&good, first_face + 6, 2), "skin 2 does not exist"),
        (wmb(&[], &[placed]), "it has no blocks"),
    ] {
        refused("bad.wmb", bytes, cause);
    }
    let light = 164 + 4;
    for (bytes, scale, cause) in [
        (patched(&good, 164, u32::MAX), 1.0, "it claims 4294967295 objects"),
        (patched(&good, light + 4, u32::MAX), 1.0, "object 1: it is cut short"),
        (patched(&good, light, 12 + 36), 1.0, "its objects overlap"),
        (wmb(&[], &[Placed { scale: [1.0, 0.0, 1.0], ..placed }]), 1.0, "\"thing\": a scale needs"),
        (wmb(&[], &[Placed { angles: [f32::NAN; 3], ..placed }]), 1.0, "angles has the value NaN"),
        (wmb(&[], &[Placed::new("a.mdl", [9e5; 3])]), 2.0, "position has the value 1800000"),
        (good.clone(), -1.0, "cannot be mirrored"),
    ] {
        let message =
            load_level(own_file("bad.wmb", bytes), &[], Up::Z, scale).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
