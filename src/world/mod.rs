//! The front door: checks input, hands batches to a back end, and keeps the state.

mod check;
mod contact;
mod engines;
mod entity;
mod mesh;
mod moves;
mod settings;
mod traces;

use glam::Vec3;

pub use contact::Contact;
pub use engines::BackendInfo;
pub use entity::{Entity, EntityId, Hull, Orientation};
pub use mesh::Mesh;
pub use moves::{Move, MoveResult};
pub use settings::{Backend, Settings};
pub use traces::{Hit, Trace, TraceResult};

use crate::math::Float3;
use crate::records::{EntityRecord, MoveRecord, Obb};
use crate::scene::Scene;
use crate::scene::changes::{FULL_DETOUR, detour_of};
use crate::scene::entities::Entities;
use crate::scene::level::Level;
use crate::{Error, Fault, Subject};
use check::MAX_ENTITIES;
use engines::Engines;

/// A level and the entities in it.
pub struct World {
    settings: Settings,
    scene: Scene,
    pub(crate) engines: Engines,
    /// How each entity was described. The scene has the positions.
    descriptions: Vec<(Orientation, Hull)>,
    /// The last batch of moves, and each entity's place in it.
    requests: Vec<MoveRecord>,
    request_of: Vec<u32>,
}

impl World {
    /// A world with this level and the default [`Settings`].
    ///
    /// # Errors
    /// As for [`World::with_settings`].
    pub fn new(level: &Mesh) -> Result<Self, Error> {
        Self::with_settings(level, Settings::default())
    }

    /// A world with this level. The level never changes.
    ///
    /// # Errors
    /// If a setting is out of range, or the back end that was asked for by name cannot be had.
    pub fn with_settings(level: &Mesh, settings: Settings) -> Result<Self, Error> {
        settings.check().map_err(|fault: Fault| fault.of(Subject::Settings))?;
        let scene: Scene = Scene {
            level: Level::new(level.records()),
            entities: Entities::default(),
            push_out: settings.push_out,
            seed: 0,
        };
        Ok(Self {
            engines: Engines::new(&settings, &scene)?,
            settings,
            scene,
            descriptions: Vec::new(),
            requests: Vec::new(),
            request_of: Vec::new(),
        })
    }

    /// Which back end runs a batch of this many requests, and on what.
    pub fn backend_for(&self, batch_size: usize) -> BackendInfo {
        self.engines.info(batch_size)
    }

    /// Adds an entity. No collision test is made: it may start in an overlap.
    ///
    /// # Errors
    /// If a number is out of range, the hull is inverted, or the world has 4 million entities.
    pub fn add(&mut self, entity: Entity) -> Result<EntityId, Error> {
        check::count("entities", self.entity_count() + 1, MAX_ENTITIES).map_err(about_entity)?;
        let (position, obb): (Float3, Obb) = entity.placed(&self.settings).map_err(about_entity)?;
        let index: u32 = self.scene.entities.insert(position, obb);
        let description: (Orientation, Hull) = (entity.orientation, entity.hull);
        self.descriptions.resize(self.scene.entities.records.len(), description);
        self.descriptions[index as usize] = description;
        self.engines.note_changed(index, self.descriptions.len(), FULL_DETOUR);
        Ok(EntityId { index, generation: self.scene.entities.generation(index) })
    }

    /// Removes an entity.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn remove(&mut self, id: EntityId) -> Result<(), Error> {
        self.record(id).map_err(about_entity)?;
        self.scene.entities.remove(id.index);
        self.engines.note_changed(id.index, self.descriptions.len(), 0.0);
        Ok(())
    }

    /// An entity as it is now.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn entity(&self, id: EntityId) -> Result<Entity, Error> {
        let position: Vec3 = self.record(id).map_err(about_entity)?.position.to_array().into();
        let (orientation, hull): (Orientation, Hull) = self.descriptions[id.index()];
        Ok(Entity { position, orientation, hull })
    }

    /// Changes an entity directly. No collision test is made: it may end in an overlap, which its
    /// next gliding moves leave.
    ///
    /// ```
    /// # use hullcast::*;
    /// # let mut world = World::with_settings(&Mesh::new(), Settings::on(Backend::Cpu))?;
    /// # let guard = world.add(Entity::at([0.0; 3]))?;
    /// world.set(guard, world.entity(guard)?.angles([90.0, 0.0, 0.0]))?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If `id` is stale, a number is out of range or the hull is inverted.
    pub fn set(&mut self, id: EntityId, entity: Entity) -> Result<(), Error> {
        let before: &EntityRecord = self.record(id).map_err(about_entity)?;
        let (position, obb): (Float3, Obb) = entity.placed(&self.settings).map_err(about_entity)?;
        let detour: f32 = detour_of(before, position, self.descriptions.len());
        self.scene.entities.records[id.index()] = EntityRecord { position, obb, ..*before };
        self.descriptions[id.index()] = (entity.orientation, entity.hull);
        self.engines.note_changed(id.index, self.descriptions.len(), detour);
        Ok(())
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.scene.entities.count()
    }

    #[inline]
    fn record(&self, id: EntityId) -> Result<&EntityRecord, Fault> {
        if !self.scene.entities.holds(id.index, id.generation) {
            return Err(Fault::StaleEntity(id));
        }
        Ok(&self.scene.entities.records[id.index()])
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World")
            .field("triangles", &self.scene.level.triangles.len())
            .field("entities", &self.entity_count())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

fn about_entity(fault: Fault) -> Error {
    fault.of(Subject::Entity)
}

fn vector(any: impl Into<[f32; 3]>) -> Vec3 {
    Vec3::from_array(any.into())
}
