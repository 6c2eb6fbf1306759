//! The vertices of all that is drawn.

use bytemuck::{Pod, Zeroable};
use hullcast::demo::level::Level;
use hullcast::glam::Vec3;
use hullcast::{Error, Mesh};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    colour: [f32; 3],
}

impl Vertex {
    fn white(position: Vec3, normal: Vec3) -> Self {
        Self { position: position.into(), normal: normal.into(), colour: [1.0; 3] }
    }
}

pub fn of_level(level: &Level) -> Vec<Vertex> {
    let mut vertices = faceted(&level.mesh);
    for (vertex, index) in vertices.iter_mut().zip(0..) {
        vertex.colour = level.colour(index / 3, vertex.position.into()).into();
    }
    vertices
}

pub fn of_lines(ends: impl IntoIterator<Item = Vec3>) -> Vec<Vertex> {
    ends.into_iter().map(|end| Vertex::white(end, Vec3::Z)).collect()
}

pub fn cube() -> Result<Vec<Vertex>, Error> {
    Ok(faceted(&Mesh::cuboid([-1.0; 3], [1.0; 3])?))
}

/// An octahedron whose faces are quartered twice.
pub fn ball() -> Vec<Vertex> {
    let equator = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::X];
    let halves = |pair: &[Vec3]| [[pair[0], pair[1], Vec3::Z], [pair[1], pair[0], Vec3::NEG_Z]];
    let quarters = |[a, b, c]: [Vec3; 3]| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    let corners = equator.windows(2).flat_map(halves).flat_map(quarters).flat_map(quarters);
    corners.flatten().map(|corner| Vertex::white(corner, corner)).collect()
}

fn faceted(mesh: &Mesh) -> Vec<Vertex> {
    let vertices = |&[a, b, c]: &[Vec3; 3]| {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
        [a, b, c].map(|corner| Vertex::white(corner, normal))
    };
    mesh.triangles().iter().flat_map(vertices).collect()
}
