//! The files of 3D Gamestudio: WMB levels, MDL models and HMP terrain. All have z up.

mod cursor;
pub mod entities;
pub mod folders;
pub mod hmp;
mod mdl5;
mod mdl7;
mod skeleton;
mod skin;
pub mod wmb;

use glam::{DVec3, Vec3};

use super::Poses;
use super::text::quoted;
use super::triangles::Triangles;
use crate::Mesh;
use cursor::{DAMAGED, Record};

/// The frames of a model, of which there is at least one.
pub fn read_model(
    bytes: &[u8],
    poses: Poses,
    triangles: &mut Triangles,
) -> Result<Vec<Mesh>, String> {
    match version(bytes, &["MDL3", "MDL4", "MDL5", "MDL7"])? {
        "MDL7" => mdl7::read(bytes, poses, triangles),
        version => mdl5::read(bytes, version == "MDL5", poses, triangles),
    }
}

/// The one of the `readable` words that the file starts with.
fn version(bytes: &[u8], readable: &[&'static str]) -> Result<&'static str, String> {
    readable.iter().copied().find(|word| bytes.starts_with(word.as_bytes())).ok_or_else(|| {
        format!(
            "it starts with {}, and not with {}; save it with Gamestudio A7 or A8",
            quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(4)])),
            readable.join(" or ")
        )
    })
}

/// The corners of a triangle, whose record starts with three indices in all formats. Gamestudio's
/// fronts are clockwise, so their order is reversed.
fn corners(triangle: Record, vertices: &[Vec3]) -> Result<[DVec3; 3], String> {
    let corner = |offset: usize| {
        let (index, count) = (triangle.u16(offset), vertices.len());
        let vertex = vertices.get(index).map(|vertex| vertex.as_dvec3());
        vertex.ok_or_else(|| {
            format!("vertex index {index} is out of range for {count} vertices; {DAMAGED}")
        })
    };
    Ok([corner(0)?, corner(4)?, corner(2)?])
}
