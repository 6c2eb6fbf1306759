//! Bevy's meshes as the engine's.

use bevy_asset::{AssetId, Assets};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Vec3};
use bevy_mesh::{Mesh, Mesh3d, MeshTrianglesError, PrimitiveTopology};
use bevy_transform::components::Transform;

use crate::{Actor, Cause, Level, Platform};

/// One mesh of the level or of a platform.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub entity: Entity,
    mesh: AssetId<Mesh>,
    /// Bevy marks a `Mesh3d` as changed when its asset is, so this tells versions apart.
    changed: Tick,
    transform: Affine3A,
}

/// By the transform's bits, or one with a NaN would build the level again at every step.
impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        let key = |part: &Self| {
            (part.entity, part.mesh, part.changed, part.transform.to_cols_array().map(f32::to_bits))
        };
        key(self) == key(other)
    }
}

type Node = (Option<Ref<'static, Mesh3d>>, Option<&'static Children>);
type IsScenery = (Without<Actor>, Without<Level>, Without<Platform>);

#[derive(SystemParam)]
pub struct Meshes<'w, 's> {
    assets: Res<'w, Assets<Mesh>>,
    nodes: Query<'w, 's, Node>,
    /// A descendant with a role of its own is no part of its ancestor.
    descendants: Query<'w, 's, &'static Transform, IsScenery>,
}

impl Meshes<'_, '_> {
    /// The meshes of `root` and its descendants, or `None` until it has some and all are loaded.
    pub fn parts_of(&self, root: Entity, transform: Affine3A) -> Option<Vec<Part>> {
        let mut parts: Vec<Part> = Vec::new();
        let mut pending: Vec<(Entity, Affine3A)> = vec![(root, transform)];
        while let Some((entity, transform)) = pending.pop() {
            let (mesh, children) = self.nodes.get(entity).ok()?;
            if let Some(mesh) = mesh {
                parts.push(Part {
                    entity,
                    mesh: mesh.id(),
                    changed: mesh.last_changed(),
                    transform,
                });
            }
            for &child in children.into_iter().flatten() {
                if let Ok(local) = self.descendants.get(child) {
                    pending.push((child, transform * local.compute_affine()));
                }
            }
        }
        let is_loaded = parts.iter().all(|part| self.assets.contains(part.mesh));
        (is_loaded && !parts.is_empty()).then_some(parts)
    }

    pub fn append(&self, part: &Part, to: &mut hullcast::Mesh) -> Result<(), Cause> {
        let triangles = self.assets.get(part.mesh).map_or(Ok(Vec::new()), triangles_of)?;
        let place = |corners: [Vec3; 3]| corners.map(|at| part.transform.transform_point3(at));
        Ok(to.append(&hullcast::Mesh::from_triangles(triangles.into_iter().map(place))?)?)
    }
}

/// `Mesh::triangles` needs indices, which a flat-shaded mesh does not have.
fn triangles_of(mesh: &Mesh) -> Result<Vec<[Vec3; 3]>, MeshTrianglesError> {
    let is_list = mesh.primitive_topology() == PrimitiveTopology::TriangleList;
    if !is_list || mesh.try_indices_option()?.is_some() {
        return Ok(mesh.triangles()?.map(|triangle| triangle.vertices).collect());
    }
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION)?;
    let positions = positions.as_float3().ok_or(MeshTrianglesError::PositionsFormat)?;
    Ok(positions.as_chunks().0.iter().map(|corners| corners.map(Vec3::from_array)).collect())
}
