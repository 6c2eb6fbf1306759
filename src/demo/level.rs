//! The level that a crowd moves through.

use glam::{Vec3, vec3};

use super::fixtures::Fixture;
use crate::{Contact, Entity, Error, Mesh, Up, import};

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
    /// A material for each triangle, or none for a level from a file.
    pub materials: Vec<Material>,
    pub fixtures: Vec<Fixture>,
    /// The middle and the width of what a picture shows, if that is not all of it.
    pub focus: Option<(Vec3, f32)>,
}

impl Level {
    /// If no triangle faces up, the file is wound the other way, and is turned inside out. Passable
    /// triangles are dropped, since all that are left are taken for floors and walls.
    pub fn from_file(mesh: Mesh) -> Result<Self, Error> {
        let mut mesh = mesh.into_obstacles();
        if mesh.triangles().iter().all(|corners| front_of(corners).z <= 0.0) {
            mesh = Mesh::from_triangles(mesh.triangles().iter().map(|&[a, b, c]| [a, c, b]))?;
        }
        Ok(Self { mesh, materials: Vec::new(), fixtures: Vec::new(), focus: None })
    }

    /// The blocks, and the polygons of each entity that has a model and is not passable. No script
    /// runs, so they all stand still.
    pub fn from_wmb(file: &import::Level) -> Result<Self, Error> {
        let mut mesh = file.blocks.clone();
        for placed in file.entities.iter().filter(|placed| !placed.entity.passable) {
            if let Some(model) = placed.model {
                mesh.append(&in_place(&file.models[model].mesh, &placed.entity)?)?;
            }
        }
        Self::from_file(mesh)
    }

    /// Whether a contact is with the back of one of the level's triangles.
    pub fn is_back(&self, contact: &Contact) -> bool {
        contact.entity.is_none()
            && contact.triangle.is_some_and(|index| self.front(index).dot(contact.normal) < 0.0)
    }

    /// The colour at a point of a triangle, in linear light.
    pub fn colour(&self, triangle: u32, point: Vec3) -> Vec3 {
        match self.materials.get(triangle as usize) {
            Some(Material::Grass) => {
                vec3(0.13, 0.30, 0.10).lerp(vec3(0.36, 0.48, 0.15), (point.z + 40.0) / 110.0)
            }
            Some(Material::Paving) => vec3(0.58, 0.52, 0.42),
            Some(Material::Brick) => vec3(0.56, 0.24, 0.15),
            Some(Material::Timber) => vec3(0.42, 0.26, 0.13),
            Some(Material::Stone) | None => vec3(0.72, 0.70, 0.66),
        }
    }

    /// Points out of the triangle's front, and is twice its area long.
    pub fn front(&self, triangle: u32) -> Vec3 {
        front_of(&self.mesh.triangles()[triangle as usize])
    }
}

fn front_of(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The obstacles of an entity's mesh, in the world's space.
fn in_place(mesh: &Mesh, entity: &Entity) -> Result<Mesh, Error> {
    let turn = entity.orientation.to_quat(Up::Z).as_dquat().normalize();
    let place =
        |corner: Vec3| entity.position + (turn * (corner * entity.scale).as_dvec3()).as_vec3();
    let is_mirrored = entity.scale.element_product() < 0.0;
    let placed =
        |&[a, b, c]: &[Vec3; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(place);
    Mesh::from_triangles(mesh.clone().into_obstacles().triangles().iter().map(placed))
}
