//! Level files and height maps.

use hullcast::import::{ImportError, load, load_frames, load_heights};
use hullcast::{Heights, Mesh, Up};
use png::{BitDepth, ColorType};

use super::implements;
use crate::import::heights::picture;
use crate::program::scratch_file;

tests![files_give_meshes_frames_and_heights];

implements!([std::error::Error]: ImportError);

fn files_give_meshes_frames_and_heights() {
    let path = scratch_file("public.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let mesh: Mesh = load(&path, Up::Y, Up::Z, 2.0_f32).unwrap();
    assert_eq!(mesh, Mesh::from_triangles([[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0]]]).unwrap());
    let names: [Option<&str>; 2] = [mesh.object_name(0_u32), mesh.material_name(0_u32)];
    assert_eq!(names, [None; 2]);
    let frames: Vec<Mesh> = load_frames(std::path::Path::new(&path), Up::Y, Up::Z, 2.0).unwrap();
    assert_eq!(frames, [mesh]);

    let map = picture("public.png", ColorType::Grayscale, BitDepth::Eight, &[255, 0, 0, 0]);
    let heights: Heights = load_heights(map, 8.0_f32, 3.0_f32).unwrap();
    assert_eq!(heights, Heights::new(&[[0.0, 0.0], [3.0, 0.0]], 8.0).unwrap());

    let error: ImportError = load_heights(&path, 1.0, 1.0).unwrap_err();
    assert!(error.to_string().starts_with(&path));
}
