//! The names of nodes, meshes and materials. They are parsed apart from the geometry, so that a
//! fault in them loses only names.

use serde::{Deserialize, Deserializer};

use crate::import::triangles::{Name, name};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Names {
    nodes: Vec<Named>,
    meshes: Vec<Named>,
    materials: Vec<Named>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    #[serde(deserialize_with = "shared")]
    name: Name,
    /// Only a mesh has these.
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    material: Option<usize>,
}

impl Names {
    /// That of the node, or else that of its mesh.
    pub fn object(&self, node: usize, mesh: usize) -> Name {
        name_of(&self.nodes, node).or_else(|| name_of(&self.meshes, mesh))
    }

    pub fn material(&self, mesh: usize, primitive: usize) -> Name {
        name_of(&self.materials, self.meshes.get(mesh)?.primitives.get(primitive)?.material?)
    }
}

fn name_of(list: &[Named], index: usize) -> Name {
    list.get(index)?.name.clone()
}

fn shared<'de, D: Deserializer<'de>>(source: D) -> Result<Name, D::Error> {
    Ok(Option::<String>::deserialize(source)?.as_deref().and_then(name))
}
