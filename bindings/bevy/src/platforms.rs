//! Mirrors platforms into the engine, and drives them to their transforms.

use bevy_ecs::prelude::*;
use bevy_math::Affine3A;
use bevy_transform::components::Transform;
use hullcast::{Drive, DriveResult, Kind, MeshId};

use crate::batch::Batch;
use crate::collisions::orientation_of;
use crate::meshes::{Meshes, Part};
use crate::{Actor, Blocked, Cause, Collision, Collisions, Platform, Refused, Traits};

type IsPlatform = (With<Platform>, Without<Actor>);

pub fn mirror(
    mut collisions: ResMut<Collisions>,
    platforms: Query<(Entity, &Transform, &Traits, Has<ChildOf>), IsPlatform>,
    meshes: Meshes,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, transform, &traits, has_parent) in &platforms {
        let outcome = match meshes.parts_of(entity, Affine3A::IDENTITY) {
            _ if has_parent => Err(Cause::HasParent),
            Some(parts) => place(&mut collisions, &meshes, entity, parts, transform, traits),
            None => {
                collisions.unlink(entity);
                continue;
            }
        };
        if let Err(cause) = outcome {
            collisions.unlink(entity);
            refusals.write(Refused { entity, cause });
        }
    }
}

fn place(
    collisions: &mut Collisions,
    meshes: &Meshes,
    entity: Entity,
    parts: Vec<Part>,
    transform: &Transform,
    traits: Traits,
) -> Result<(), Cause> {
    let link = collisions.links.get(&entity);
    // One that is there already gets to its transform by a drive.
    let pose = link.map_or(*transform, |link| link.pose);
    let stored = link.and_then(|link| link.geometry.as_ref());
    let old: Option<MeshId> = stored.map(|&(mesh, _)| mesh);
    let mesh: MeshId = match stored {
        Some((mesh, known)) if *known == parts => *mesh,
        _ => {
            let mut mesh = hullcast::Mesh::new();
            parts.iter().try_for_each(|part| meshes.append(part, &mut mesh))?;
            collisions.world.add_mesh(&mesh)?
        }
    };

    let description = hullcast::Entity::new(Kind::Map, mesh, [0.0; 3]).scale(transform.scale);
    let placed = collisions.place(entity, traits.apply(description), pose);
    let placed = placed.map(|link| link.geometry = Some((mesh, parts)));
    if old != Some(mesh) {
        collisions.free(if placed.is_ok() { old } else { Some(mesh) });
    }
    Ok(placed?)
}

pub fn drive(
    mut collisions: ResMut<Collisions>,
    platforms: Query<(Entity, &Transform), IsPlatform>,
    mut batch: Local<Batch<Drive, DriveResult>>,
    mut blocks: MessageWriter<Blocked>,
    mut events: MessageWriter<Collision>,
    mut refusals: MessageWriter<Refused>,
) {
    batch.fill(platforms.iter().filter_map(|(entity, goal)| {
        let link = collisions.links.get(&entity)?;
        let drive = Drive::new(link.id).to(goal.translation.to_array());
        if goal.rotation != link.pose.rotation {
            return Some((entity, drive.facing(orientation_of(goal.rotation))));
        }
        (goal.translation != link.pose.translation).then_some((entity, drive))
    }));
    batch.run(&mut refusals, |drives, results| collisions.world.drive_batch_into(drives, results));
    for (platform, result) in batch.outcomes() {
        events.write_batch(Collision::all(&result.events, &collisions));
        let by = result.blocked_by().and_then(|id| collisions.entity_of(id));
        blocks.write_batch(by.map(|by| Blocked { platform, by }));
    }
}
