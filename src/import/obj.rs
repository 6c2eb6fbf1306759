//! Wavefront OBJ. A face of more than three corners becomes a fan.

use glam::{DVec3, Vec3};
use tobj::{LoadError, LoadOptions, Model};

use super::corners;

pub fn triangles(bytes: &[u8]) -> Result<Vec<[DVec3; 3]>, String> {
    // Names may be in any encoding, and only the numbers matter.
    let text: std::borrow::Cow<str> = String::from_utf8_lossy(bytes);
    let mut text: &[u8] = text.trim_start_matches('\u{feff}').as_bytes();
    let options: LoadOptions = LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let length: usize = text.len();
    let whole: &[u8] = text;
    let models: Vec<Model> = match tobj::load_obj_buf(&mut text, &options, |_: &std::path::Path| {
        Err(LoadError::OpenFileFailed)
    }) {
        Ok((models, _)) => models,
        // Indices are checked after their faces were read, so those errors have no line.
        Err(error @ LoadError::FaceVertexOutOfBounds) => return Err(error.to_string()),
        Err(error) => {
            let read: &[u8] = whole[..length - text.len()].trim_ascii_end();
            return Err(format!(
                "line {}: {error}",
                read.split(|&byte: &u8| byte == b'\n').count()
            ));
        }
    };

    let mut triangles: Vec<[DVec3; 3]> = Vec::new();
    for Model { mesh, .. } in models {
        let vertices: Vec<DVec3> = mesh
            .positions
            .chunks_exact(3)
            .map(|at: &[f32]| Vec3::from_slice(at).as_dvec3())
            .collect();
        for &face in mesh.indices.as_chunks().0 {
            triangles.push(corners(&vertices, face)?);
        }
    }
    Ok(triangles)
}
