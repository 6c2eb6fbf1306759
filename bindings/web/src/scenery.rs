//! The level as coloured triangles. It never changes, so its light is worked out once.

use bytemuck::{Pod, Zeroable};
use hullcast::demo::fixtures::Role;
use hullcast::demo::level::Level;
use hullcast::glam::{Vec3, vec3};
use hullcast::{Error, Mesh};

const TO_SUN: Vec3 = vec3(0.64, -0.48, 0.6);
const SUNLIGHT: Vec3 = vec3(1.0, 0.94, 0.82);
const SKYLIGHT: Vec3 = vec3(0.30, 0.34, 0.42);
const WATER: Vec3 = vec3(0.05, 0.30, 0.55);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    /// In sRGB.
    colour: [f32; 3],
}

pub fn vertices_of(level: &Level) -> Result<Vec<Vertex>, Error> {
    let mut vertices: Vec<Vertex> = Vec::new();
    for (corners, triangle) in level.mesh.triangles().iter().zip(0..) {
        vertices.extend(lit(corners, |corner| level.colour(triangle, corner)));
    }
    for pool in level.fixtures.iter().filter(|fixture| fixture.role == Role::Pool) {
        let [low, high] = pool.corners();
        let water = Mesh::cuboid(low, high)?;
        vertices.extend(water.triangles().iter().flat_map(|corners| lit(corners, |_| WATER)));
    }
    Ok(vertices)
}

fn lit(&[a, b, c]: &[Vec3; 3], colour_at: impl Fn(Vec3) -> Vec3) -> [Vertex; 3] {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
    let light = SKYLIGHT * (0.7 + 0.3 * normal.z) + SUNLIGHT * normal.dot(TO_SUN).max(0.0);
    [a, b, c].map(|corner| Vertex {
        position: corner.into(),
        colour: (colour_at(corner) * light).clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2).into(),
    })
}
