//! Keeps the engine's level equal to the meshes that are marked as such.

use bevy_ecs::prelude::*;
use bevy_transform::helper::TransformHelper;

use crate::meshes::{Meshes, Part};
use crate::{Collisions, Level, Refused};

pub fn mirror(
    mut collisions: ResMut<Collisions>,
    roots: Query<Entity, With<Level>>,
    meshes: Meshes,
    transforms: TransformHelper,
    mut refusals: MessageWriter<Refused>,
    mut awaited: Local<Option<Entity>>,
) {
    collisions.is_ready = false;
    let mut parts: Vec<Part> = Vec::new();
    // A query's order changes as entities gain components, which is no change to the level.
    for root in roots.iter().sort::<Entity>() {
        // A `GlobalTransform` is up to a frame old, and the identity in its entity's first step.
        let transform = transforms.compute_global_transform(root).ok();
        let Some(own) = transform.and_then(|it| meshes.parts_of(root, it.affine())) else {
            if awaited.replace(root) != Some(root) {
                log::info!("hullcast waits for the meshes of the level {root}");
            }
            return;
        };
        parts.extend(own);
    }

    if parts != collisions.level {
        let mut level = hullcast::Mesh::new();
        for part in &parts {
            if let Err(cause) = meshes.append(part, &mut level) {
                refusals.write(Refused { entity: part.entity, cause });
            }
        }
        if let Err(error) = collisions.set_level(&level, parts) {
            let refuse = |entity| Refused { entity, cause: error.clone().into() };
            refusals.write_batch(roots.iter().map(refuse));
            return;
        }
    }
    collisions.is_ready = true;
}
