//! Level files give the triangles that they describe, or an error that says why not.

mod any_format;
pub mod gamestudio_files;
mod gamestudio_levels;
mod gamestudio_models;
mod gltf;
mod gltf_faults;
mod gltf_folders;
pub mod heights;
pub mod model;
mod names;
mod obj;
pub mod stl;

use hullcast::glam::Vec3;
use hullcast::import::load;
use hullcast::{Mesh, Up};

use crate::program::scratch_file;

pub type Triangle = [[f32; 3]; 3];

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let modules = [
        any_format::tests,
        gamestudio_levels::tests,
        gamestudio_models::tests,
        gltf::tests,
        gltf_faults::tests,
        gltf_folders::tests,
        heights::tests,
        names::tests,
        obj::tests,
        stl::tests,
    ];
    modules.into_iter().flat_map(|tests| tests()).collect()
}

fn of_square(faces: &[[usize; 3]]) -> Vec<Triangle> {
    faces.iter().map(|face| face.map(|corner| SQUARE[corner])).collect()
}

fn square() -> Vec<Triangle> {
    of_square(&[[0, 1, 2], [0, 2, 3]])
}

/// The square, with each corner moved.
fn moved(change: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    square().iter().map(|triangle| triangle.map(|at| change(at.into()).into())).collect()
}

fn corners(mesh: &Mesh) -> Vec<Triangle> {
    mesh.triangles().iter().map(|corners| corners.map(Into::into)).collect()
}

/// Tests run side by side, so each thread has its own file of a name.
fn own_file(name: &str, contents: impl AsRef<[u8]>) -> String {
    scratch_file(
        &format!("{}-{:?}-{name}", std::process::id(), std::thread::current().id()),
        contents,
    )
}

#[track_caller]
fn triangles(name: &str, contents: impl AsRef<[u8]>) -> Vec<Triangle> {
    let path = own_file(name, contents);
    let mesh = load(&path, Up::Z, Up::Z, 1.0).unwrap();
    std::fs::remove_file(path).unwrap();
    corners(&mesh)
}

#[track_caller]
fn refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let path = own_file(name, contents);
    refused_at(&path, 1.0, cause);
    std::fs::remove_file(path).unwrap();
}

#[track_caller]
fn refused_at(path: &str, scale: f32, cause: &str) {
    let message = load(path, Up::Z, Up::Z, scale).unwrap_err().to_string();
    assert!(message.starts_with(path) && message.contains(cause), "{message}");
}
