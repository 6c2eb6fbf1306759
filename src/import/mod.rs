//! Reads levels from OBJ, glTF and GLB files. Needs the `import` feature.

mod gltf;
mod obj;

use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::Mesh;

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As glTF prescribes and most OBJ files have it. (x, y, z) becomes (x, −z, y).
    #[default]
    Y,
    /// As in hullcast's own space.
    Z,
}

/// Why a file gave no mesh.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    path: PathBuf,
    cause: String,
}

/// Reads all triangles of an OBJ, glTF or GLB file, told apart by extension, and multiplies their
/// coordinates by `scale`.
///
/// # Errors
/// If the file cannot be read or holds no triangles, `scale` is zero or not finite, or a scaled
/// corner is out of range.
pub fn load(path: impl AsRef<Path>, up: Up, scale: f32) -> Result<Mesh, ImportError> {
    let path: &Path = path.as_ref();
    read_mesh(path, up, scale).map_err(|cause: String| ImportError { path: path.to_owned(), cause })
}

fn read_mesh(path: &Path, up: Up, scale: f32) -> Result<Mesh, String> {
    if !scale.is_normal() {
        return Err(format!("the scale is {scale}, but must be a finite number other than zero"));
    }
    let read = || -> Result<Vec<u8>, String> {
        std::fs::read(path).map_err(|error: std::io::Error| error.to_string())
    };
    let extension: String = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let triangles: Vec<[DVec3; 3]> = match extension.as_str() {
        "obj" => obj::triangles(&read()?)?,
        "gltf" | "glb" => gltf::triangles(&read()?, path.parent().unwrap_or(Path::new("")))?,
        _ => return Err("the name must end in .obj, .gltf or .glb".to_owned()),
    };
    if triangles.is_empty() {
        return Err("it holds no triangles".to_owned());
    }
    let place = |at: DVec3| -> [f32; 3] {
        let upright: DVec3 = if up == Up::Y { DVec3::new(at.x, -at.z, at.y) } else { at };
        (upright * f64::from(scale)).as_vec3().to_array()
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
