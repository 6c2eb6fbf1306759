//! The level that a crowd moves through.

use hullcast::Mesh;
use hullcast::glam::Vec3;

/// What a triangle is drawn as.
#[derive(Clone, Copy)]
pub enum Material {
    Grass,
    Paving,
    Stone,
    Brick,
    Timber,
}

pub struct Level {
    pub mesh: Mesh,
    /// One for each triangle, or none for a level from a file.
    pub materials: Vec<Material>,
    /// The middle and the width of what a picture shows, if that is not all of it.
    pub focus: Option<(Vec3, f32)>,
}

impl Level {
    pub fn plain(mesh: Mesh) -> Self {
        Self { mesh, materials: Vec::new(), focus: None }
    }

    /// Points out of the triangle's front, and is twice its area long.
    pub fn front(&self, triangle: u32) -> Vec3 {
        let [a, b, c]: [Vec3; 3] = self.mesh.triangles()[triangle as usize];
        (b - a).cross(c - a)
    }
}
