//! The engine's world, and the link between each of its entities and Bevy's.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use bevy_ecs::entity::EntityHash;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use hullcast::{EntityId, Error, MeshId, Orientation, Settings};

use crate::meshes::Part;
use crate::{Actor, Platform};

/// The engine's world as the last fixed step left it, and what holds for all of its actors.
#[derive(Resource, Debug)]
pub struct Collisions {
    /// Metres a second squared, downward: by default 9.81.
    pub gravity: f32,
    /// The fastest fall, in metres a second: by default 55.
    pub terminal_speed: f32,
    /// Decides who wins a race for a spot in the next step. It counts up, so that all get a turn.
    pub seed: u32,
    pub(crate) world: hullcast::World,
    pub(crate) settings: Settings,
    pub(crate) level: Vec<Part>,
    pub(crate) links: HashMap<Entity, Link, EntityHash>,
    pub(crate) is_ready: bool,
}

/// An entity as both sides last agreed on it. Where its components differ, the app changed them.
#[derive(Debug)]
pub struct Link {
    pub id: EntityId,
    /// All but the pose.
    description: hullcast::Entity,
    pub pose: Transform,
    /// The rotation of `pose` as the engine has it. Converting back and forth would change its bits.
    orientation: Orientation,
    /// A platform's mesh, and what that was made of.
    pub geometry: Option<(MeshId, Vec<Part>)>,
}

impl Collisions {
    /// With other settings than [`Settings::y_up_metres`]. Insert it as a resource.
    ///
    /// # Errors
    /// As for [`hullcast::World::with_settings`].
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            gravity: 9.81,
            terminal_speed: 55.0,
            seed: 0,
            world: hullcast::World::with_settings(&hullcast::Mesh::new(), settings.clone())?,
            settings,
            level: Vec::new(),
            links: HashMap::default(),
            is_ready: false,
        })
    }

    /// For traces, scans and probes, which take Bevy's vectors as they are.
    pub fn world(&self) -> &hullcast::World {
        &self.world
    }

    /// Whether the last step had all meshes of the level. Until then, nothing moves.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// The engine's handle of an actor or a platform. It changes when the level does.
    pub fn id_of(&self, entity: Entity) -> Option<EntityId> {
        self.links.get(&entity).map(|link| link.id)
    }

    /// The actor or the platform that a handle names.
    pub fn entity_of(&self, id: EntityId) -> Option<Entity> {
        Entity::try_from_bits(self.world.entity(id).ok()?.user_data)
    }

    /// Starts again with another level. The actors and platforms are added anew by their systems.
    pub(crate) fn set_level(
        &mut self,
        level: &hullcast::Mesh,
        parts: Vec<Part>,
    ) -> Result<(), Error> {
        self.world = hullcast::World::with_settings(level, self.settings.clone())?;
        self.level = parts;
        self.links.clear();
        Ok(())
    }

    /// Adds an entity to the engine, or changes it if it differs from its link.
    pub(crate) fn place(
        &mut self,
        entity: Entity,
        description: hullcast::Entity,
        pose: Transform,
    ) -> Result<&mut Link, Error> {
        let posed = |orientation: Orientation| {
            description
                .position(pose.translation)
                .orientation(orientation)
                .user_data(entity.to_bits())
        };
        let orientation = orientation_of(pose.rotation);
        Ok(match self.links.entry(entity) {
            Entry::Vacant(entry) => {
                let id = self.world.add(posed(orientation))?;
                entry.insert(Link { id, description, pose, orientation, geometry: None })
            }
            Entry::Occupied(entry) => {
                let link = entry.into_mut();
                if (link.description, link.pose) != (description, pose) {
                    let is_turned = link.pose.rotation != pose.rotation;
                    let orientation = if is_turned { orientation } else { link.orientation };
                    self.world.set(link.id, posed(orientation))?;
                    (link.description, link.pose, link.orientation) =
                        (description, pose, orientation);
                }
                link
            }
        })
    }

    pub(crate) fn unlink(&mut self, entity: Entity) {
        if let Some(link) = self.links.remove(&entity) {
            self.world.remove(link.id).expect("a link names an entity of the world");
            self.free(link.geometry.map(|(mesh, _)| mesh));
        }
    }

    pub(crate) fn free(&mut self, mesh: Option<MeshId>) {
        if let Some(mesh) = mesh {
            self.world.remove_mesh(mesh).expect("only its own platform had the mesh");
        }
    }
}

impl Default for Collisions {
    fn default() -> Self {
        Self::new(Settings::y_up_metres()).expect("the default settings need no GPU")
    }
}

pub fn orientation_of(rotation: Quat) -> Orientation {
    hullcast::glam::Quat::from_array(rotation.to_array()).into()
}

type IsMember = Or<(With<Actor>, With<Platform>)>;

/// Removes those who were despawned or disabled, or have lost their component.
pub fn unlink_departed(mut collisions: ResMut<Collisions>, members: Query<(), IsMember>) {
    let has_left = |entity: &Entity| !members.contains(*entity);
    let mut departed: Vec<Entity> = collisions.links.keys().copied().filter(has_left).collect();
    // The order of removals decides the next handles, and handles decide who wins a race.
    departed.sort_by_key(|&entity| collisions.id_of(entity));
    departed.into_iter().for_each(|entity| collisions.unlink(entity));
}

pub fn write_poses(
    mut collisions: ResMut<Collisions>,
    mut members: Query<(Entity, &mut Transform), IsMember>,
) {
    let Collisions { world, links, settings, .. } = &mut *collisions;
    for (entity, mut transform) in &mut members {
        let Some(link) = links.get_mut(&entity) else { continue };
        let now = world.entity(link.id).expect("a link names an entity of the world");
        link.pose.translation = now.position.to_array().into();
        if link.orientation != now.orientation {
            link.orientation = now.orientation;
            link.pose.rotation =
                Quat::from_array(now.orientation.to_quat(settings.up()).to_array());
        }
        transform.set_if_neq(link.pose.with_scale(transform.scale));
    }
}
