//! What holds for files of all formats.

use hullcast::Up;
use hullcast::glam::vec3;
use hullcast::import::load;

use super::{own_file, refused, refused_at};
use crate::program::hollow_file;

tests![files_are_turned_upright_and_scaled, what_is_no_level_says_why];

const TRIANGLE: &str = "v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3";

fn files_are_turned_upright_and_scaled() {
    let file = own_file("upright.OBJ", TRIANGLE);
    let corner =
        |file_up, world_up| load(&file, file_up, world_up, 10.0).unwrap().triangles()[0][0];
    assert_eq!(corner(Up::Y, Up::Z), vec3(10.0, -30.0, 20.0));
    assert_eq!(corner(Up::Z, Up::Y), vec3(10.0, 30.0, -20.0));
    assert_eq!(corner(Up::Y, Up::Y), vec3(10.0, 20.0, 30.0));
}

fn what_is_no_level_says_why() {
    refused("level.fbx", TRIANGLE, "must end in .obj, .gltf, .glb, .stl, .wmb, .mdl or .hmp");
    refused("level.obj", "", "no triangles");
    refused("level.stl", "", "no triangles");
    refused("level.glb", "", "no valid glTF");
    refused("level.glb", "version https://git-lfs.github.com/spec/v1\n", "run `git lfs pull`");
    let file = own_file("level.obj", TRIANGLE);
    refused_at(&file, 0.0, "the scale is 0");
    refused_at(&file, 1e6, "line 4: a corner is scaled to [1000000, 2000000, 3000000]");

    let folder = format!("{file}.obj");
    std::fs::create_dir_all(&folder).unwrap();
    refused_at(&folder, 1.0, "no regular file");
    let large = hollow_file("large.stl", (4 << 30) + 1);
    refused_at(&large, 1.0, "pass the limit of 4 GiB");
    std::fs::remove_file(large).unwrap();
}
