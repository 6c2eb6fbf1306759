//! Level files and height maps.

use hullcast::import::{
    ImportError, Level, LevelEntity, LevelModel, load, load_bytes, load_frames, load_heights,
    load_level, load_terrain, usual_up,
};
use hullcast::{Backend, Entity, Heights, Mesh, PreparedMesh, Settings, Up, World};
use png::{BitDepth, ColorType};

use super::implements;
use crate::import::gamestudio_files::{Placed, hmp, wmb};
use crate::import::heights::picture;
use crate::program::scratch_file;

tests![files_give_meshes_frames_and_heights, gamestudio_files_give_terrain_and_a_world];

implements!([std::error::Error]: ImportError);
implements!([Sized]: Level, LevelModel, PreparedMesh);
implements!([Clone]: LevelEntity);

fn files_give_meshes_frames_and_heights() {
    let path = scratch_file("public.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let mesh: Mesh = load(&path, Up::Y, Up::Z, 2.0_f32).unwrap();
    assert_eq!(mesh, Mesh::from_triangles([[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0]]]).unwrap());
    let names: [Option<&str>; 2] = [mesh.object_name(0_u32), mesh.material_name(0_u32)];
    assert_eq!(names, [None; 2]);
    let frames: Vec<Mesh> = load_frames(std::path::Path::new(&path), Up::Y, Up::Z, 2.0).unwrap();
    let bytes: Vec<u8> = std::fs::read(&path).unwrap();
    assert_eq!(load_bytes("nowhere.obj", &bytes, Up::Y, Up::Z, 2.0_f32).unwrap(), mesh);
    assert_eq!(frames, [mesh]);

    let map = picture("public.png", ColorType::Grayscale, BitDepth::Eight, &[255, 0, 0, 0]);
    let heights: Heights = load_heights(map, 8.0_f32, 3.0_f32).unwrap();
    assert_eq!(heights, Heights::new(&[[0.0, 0.0], [3.0, 0.0]], 8.0).unwrap());

    let error: ImportError = load_heights(&path, 1.0, 1.0).unwrap_err();
    assert!(error.to_string().starts_with(&path));
}

fn gamestudio_files_give_terrain_and_a_world() {
    let ground = scratch_file("public.hmp", hmp(7));
    let heights: Heights = load_terrain(&ground, 1.0_f32).unwrap();
    assert_eq!([usual_up(&ground), usual_up("level.glb")], [Up::Z, Up::Y]);

    let path = scratch_file("public.wmb", wmb(&[], &[Placed::new("public.hmp", [0.0; 3])]));
    let folder = std::path::Path::new(&path).parent().unwrap();
    let level: Level = load_level(&path, &[folder], Up::Z, 1.0_f32).unwrap();
    let (blocks, missing): (&Mesh, &Vec<String>) = (&level.blocks, &level.missing);
    assert_eq!((blocks, missing.len()), (&Mesh::new(), 0));
    let LevelEntity { name, file, action, model, entity, .. } = level.entities[0].clone();
    let (texts, model, entity): ([String; 3], Option<usize>, Entity) =
        ([name, file, action], model, entity);
    assert_eq!((texts, entity.mesh), (["thing", "public.hmp", "wait"].map(String::from), None));

    let LevelModel { mesh, prepared, .. } = &level.models[model.unwrap()];
    assert_eq!(mesh, &heights.to_mesh(Up::Z).unwrap());
    let mut world: World = level.to_world(Settings::on(Backend::Cpu)).unwrap();
    assert!(world.entity_count() == 1 && world.add_prepared(prepared).is_ok());
}
