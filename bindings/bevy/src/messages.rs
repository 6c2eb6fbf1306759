//! What the plugin tells an app.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::MeshTrianglesError;
use hullcast::EventKind;

use crate::Collisions;

/// Something that a step did to an entity whose [`Traits::events`](crate::Traits::events) ask for it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub receiver: Entity,
    /// The other party, or `None` for the level.
    pub sender: Option<Entity>,
    /// Where the two first touched. A trigger has none.
    pub point: Option<Vec3>,
    /// The unit vector that separates them there, toward the one that moved.
    pub normal: Option<Vec3>,
}

impl Collision {
    pub(crate) fn all(
        events: &[hullcast::Event],
        collisions: &Collisions,
    ) -> impl Iterator<Item = Self> {
        events.iter().filter_map(|event| {
            Some(Self {
                kind: event.kind,
                receiver: collisions.entity_of(event.receiver)?,
                sender: event.sender.and_then(|id| collisions.entity_of(id)),
                point: event.point.map(|point| point.to_array().into()),
                normal: event.normal.map(|normal| normal.to_array().into()),
            })
        })
    }
}

/// A platform stopped short, and its `Transform` was set to where it did.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocked {
    /// The platform.
    pub platform: Entity,
    /// The actor that could not give way.
    pub by: Entity,
}

/// The engine refused an entity, or what it asked for. All others went on without it.
///
/// It is also logged as an error, once for as long as it lasts.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The actor, the platform, or the entity with a mesh of the level.
    pub entity: Entity,
    /// What is wrong with it.
    pub cause: Cause,
}

/// Why an entity was [`Refused`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A number is out of range, a hull cannot be swept, or the GPU failed.
    #[error(transparent)]
    Engine(#[from] hullcast::Error),
    /// A mesh has no triangles that can be read.
    #[error("its mesh cannot be read: {0}")]
    Mesh(#[from] MeshTrianglesError),
    /// An actor or a platform is the child of another entity.
    #[error("it has a parent, but the Transform of an actor or a platform must be in world space")]
    HasParent,
}

pub fn log_refusals(mut refusals: MessageReader<Refused>, mut known: Local<EntityHashSet>) {
    let earlier = std::mem::take(&mut *known);
    for Refused { entity, cause } in refusals.read() {
        if known.insert(*entity) && !earlier.contains(entity) {
            log::error!("hullcast refused {entity}: {cause}");
        }
    }
}
