//! Reads meshes from OBJ, glTF and GLB files, and heights from PNG files. Needs the `import`
//! feature.

mod gltf;
mod obj;
mod png;

use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::{Heights, Mesh, Up};

/// Why a file gave nothing.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    path: PathBuf,
    cause: String,
}

/// Reads all triangles of an OBJ, glTF or GLB file, told apart by extension, and multiplies their
/// coordinates by `scale`. They are turned from the file's up axis, which is usually [`Up::Y`], to
/// the world's.
///
/// # Errors
/// If the file cannot be read or holds no triangles, `scale` is zero or not finite, or a scaled
/// corner is out of range.
pub fn load(
    path: impl AsRef<Path>,
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Mesh, ImportError> {
    let path: &Path = path.as_ref();
    read_mesh(path, file_up, world_up, scale)
        .map_err(|cause: String| ImportError { path: path.to_owned(), cause })
}

/// Reads a grey PNG of any depth, such as 8 or 16 bits, as a map seen from above: each pixel is a
/// point of the grid, and the bottom left one is at the origin. Black is zero and white is
/// `height`.
///
/// # Errors
/// If the file cannot be read or has colour, and as for [`Heights::new`].
pub fn load_heights(
    path: impl AsRef<Path>,
    cell: f32,
    height: f32,
) -> Result<Heights, ImportError> {
    let path: &Path = path.as_ref();
    let heights = || -> Result<Heights, String> {
        Heights::new(&png::rows(&read(path)?, height)?, cell)
            .map_err(|error: crate::Error| error.to_string())
    };
    heights().map_err(|cause: String| ImportError { path: path.to_owned(), cause })
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error: std::io::Error| error.to_string())
}

fn read_mesh(path: &Path, file_up: Up, world_up: Up, scale: f32) -> Result<Mesh, String> {
    if !scale.is_normal() {
        return Err(format!("the scale is {scale}, but must be a finite number other than zero"));
    }
    let extension: String = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let triangles: Vec<[DVec3; 3]> = match extension.as_str() {
        "obj" => obj::triangles(&read(path)?)?,
        "gltf" | "glb" => gltf::triangles(&read(path)?, path.parent().unwrap_or(Path::new("")))?,
        _ => return Err("the name must end in .obj, .gltf or .glb".to_owned()),
    };
    if triangles.is_empty() {
        return Err("it holds no triangles".to_owned());
    }
    let place = |at: DVec3| -> [f32; 3] {
        file_up.convert((at * f64::from(scale)).as_vec3(), world_up).to_array()
    };
    Mesh::from_triangles(triangles.into_iter().map(|corners: [DVec3; 3]| corners.map(place)))
        .map_err(|error: crate::Error| error.to_string())
}

fn corners(vertices: &[DVec3], [a, b, c]: [u32; 3]) -> Result<[DVec3; 3], String> {
    let vertex = |index: u32| -> Result<DVec3, String> {
        let missing =
            || format!("vertex index {index} is out of range for {} vertices", vertices.len());
        vertices.get(index as usize).copied().ok_or_else(missing)
    };
    Ok([vertex(a)?, vertex(b)?, vertex(c)?])
}
