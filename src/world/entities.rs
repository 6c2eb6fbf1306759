//! Adding, changing and removing entities.

use super::check;
use super::description::Description;
use super::hull::scaled;
use super::meshes::{Handle, Handles, StoredMesh};
use super::{Entity, EntityId, Events, Kind, Shape, Up, World};
use crate::limits::MAX_ENTITIES;
use crate::records::{
    EntityRecord, GROUP_SHIFT, MAX_RANGE, MEMORY, NONE, Obb, PASSABLE, POLYGON, ROUND_ABOUT_Y,
    ROUND_ABOUT_Z, Stance,
};
use crate::scene::changes::{FULL_DETOUR, detour_of};
use crate::shapes::aabb::Aabb;
use crate::shapes::cylinder::made_round;
use crate::shapes::obb::{hull_centre, turned_hull};
use crate::{Error, Fault, Subject};

impl World {
    /// Adds an entity. No collision test is made: it may start in an overlap.
    ///
    /// # Errors
    /// If a number is out of range, the hull is inverted or needs a frame or a shape that is not
    /// there, a handle is stale, or the world has 4 million entities.
    pub fn add(&mut self, entity: Entity) -> Result<EntityId, Error> {
        check::count("entities", self.entity_count() + 1, MAX_ENTITIES).map_err(about_entity)?;
        let (record, stance) = self.records_of(&entity).map_err(about_entity)?;
        let index = self.scene.entities.reserve();
        let description = Description::of(&entity);
        self.descriptions.resize(self.scene.entities.records.len(), description);
        self.meshes.change_user([None; 2], Handle::all_of(entity.mesh, entity.shape));
        self.store(index, description, &record, &stance, FULL_DETOUR);
        Ok(EntityId { index, generation: self.scene.entities.generation(index) })
    }

    /// Removes an entity.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn remove(&mut self, id: EntityId) -> Result<(), Error> {
        let traits = self.record(id).map_err(about_entity)?.traits;
        self.meshes.change_user(self.handles_of(id), [None; 2]);
        self.scene.entities.remove(id.index);
        self.note_changed(id.index, traits, 0.0);
        Ok(())
    }

    /// An entity as it is now.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn entity(&self, id: EntityId) -> Result<Entity, Error> {
        self.described(id).map_err(about_entity)
    }

    /// All entities as they are now, by rising [index](EntityId::index).
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, Entity)> {
        let ids = self.scene.entities.generations.iter().zip(0..);
        let ids = ids.map(|(&generation, index)| EntityId { index, generation });
        ids.filter_map(|id| Some((id, self.described(id).ok()?)))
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
    /// If `id` is stale, and as for [`World::add`].
    pub fn set(&mut self, id: EntityId, entity: Entity) -> Result<(), Error> {
        let before = self.record(id).map_err(about_entity)?;
        let (mut record, stance) = self.records_of(&entity).map_err(about_entity)?;
        if record.position == before.position {
            record.traits |= before.traits & MEMORY;
        }
        let detour = detour_of(before, record.position, self.descriptions.len());
        self.meshes.change_user(self.handles_of(id), Handle::all_of(entity.mesh, entity.shape));
        self.store(id.index, Description::of(&entity), &record, &stance, detour);
        Ok(())
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.scene.entities.count()
    }

    #[inline]
    pub(crate) fn record(&self, id: EntityId) -> Result<&EntityRecord, Fault> {
        if !self.scene.entities.holds(id.index, id.generation) {
            return Err(Fault::StaleEntity(id));
        }
        Ok(&self.scene.entities.records[id.index()])
    }

    pub(super) fn described(&self, id: EntityId) -> Result<Entity, Fault> {
        self.record(id).map(|record| self.descriptions[id.index()].entity(record))
    }

    /// An entity's hull, along its own axes.
    pub(super) fn corners_of(&self, entity: &Entity) -> Result<Aabb, Fault> {
        let scale = check::scale(entity.scale)?;
        let mesh = entity.mesh.map(|id| self.meshes.get(Handle::Mesh(id))).transpose()?;
        let frames: &[Aabb] = mesh.map_or(&[], |mesh: &StoredMesh| &mesh.frames);
        frames.first().map(|hit| scaled(hit, scale)).transpose()?;
        let shape = entity.shape.map(|shape| shape.packed(self)).transpose()?;
        entity.hull.corners(&self.settings, (frames, scale), shape.map(|shape| shape.bounds))
    }

    pub(crate) fn store(
        &mut self,
        index: u32,
        description: Description,
        record: &EntityRecord,
        stance: &Stance,
        detour: f32,
    ) {
        let traits = self.scene.entities.records[index as usize].traits | record.traits;
        self.descriptions[index as usize] = description;
        self.scene.entities.replace(index, record, stance);
        self.note_changed(index, traits, detour);
    }

    fn handles_of(&self, id: EntityId) -> Handles {
        let shape = Shape::of(&self.scene.entities.records[id.index()]);
        Handle::all_of(self.descriptions[id.index()].mesh, shape)
    }

    fn note_changed(&mut self, index: u32, traits: u32, detour: f32) {
        self.scene.rules.lowest_push = self.scene.entities.census.lowest_push();
        self.engines.note_changed(index, traits, self.descriptions.len(), detour);
    }

    pub(super) fn records_of(&self, entity: &Entity) -> Result<(EntityRecord, Stance), Fault> {
        let position = check::point("position", entity.position)?;
        let scale = check::scale(entity.scale)?;
        let mesh = entity.mesh.map(|id| self.meshes.get(Handle::Mesh(id))).transpose()?;
        let hull = self.corners_of(entity)?;
        let shape = entity.shape.map(|shape| shape.packed(self)).transpose()?;
        let (shape_bit, [first, second, third]) =
            shape.map_or((0, [0; 3]), |shape| (shape.bit, shape.words));
        let (angles, axes) = entity.orientation.resolve(self.scene.rules.up)?;
        let trigger_range = check::number("trigger_range", entity.trigger_range, 0.0..=MAX_RANGE)?;
        check::number("group", entity.group.into(), 0.0..=31.0)?;
        let round: u32 = match (entity.round, self.settings.up()) {
            (false, _) => 0,
            (true, Up::Y) => ROUND_ABOUT_Y,
            (true, Up::Z) => ROUND_ABOUT_Z,
        };
        let obb = Obb { shape: third, ..turned_hull(&hull, &axes) };
        let record = EntityRecord {
            position,
            traits: traits_of(entity, trigger_range) | shape_bit,
            obb: made_round(&obb, hull_centre(&hull), round),
            scale,
            mesh: mesh.map_or(NONE, |mesh| mesh.header),
            push: check::number("push", entity.push, f32::MIN..=f32::MAX)?,
            trigger_range,
            shape: [first, second],
        };
        Ok((record, Stance { angles, centre: hull_centre(&hull), ..Stance::default() }))
    }
}

fn traits_of(entity: &Entity, trigger_range: f32) -> u32 {
    let bit = |is_set: bool, bit: u32| {
        if is_set { bit } else { 0 }
    };
    let mut idle = Events::empty();
    idle.set(Events::TRIGGER, trigger_range == 0.0);
    idle.set(Events::FRICTION, entity.shape.is_none());
    entity.kind.bit()
        | bit(entity.passable, PASSABLE)
        | bit(entity.polygon || matches!(entity.kind, Kind::Map | Kind::Terrain), POLYGON)
        | (entity.events & Events::all()).difference(idle).bits()
        | u32::from(entity.group) << GROUP_SHIFT
}

fn about_entity(fault: Fault) -> Error {
    fault.of(Subject::Entity)
}
