//! What the CPU changes between batches. Each change reaches the device with the next recording.

use super::{Engine, Worker};
use crate::gpu::recorded::Note;
use crate::records::MEMORY;
use crate::scene::changes::FULL_DETOUR;
use crate::{
    Convex, ConvexId, Entity, EntityId, Error, Fault, FlowField, GoalId, Heights, Mesh, MeshId,
    Orientation, PreparedMesh, Snapshot, Subject,
};

impl Engine {
    /// As [`World::add`](crate::World::add).
    ///
    /// # Errors
    /// The same.
    pub fn add(&mut self, entity: Entity) -> Result<EntityId, Error> {
        let id = self.world.add(entity)?;
        self.generations = None;
        self.note(id.index, false, FULL_DETOUR);
        Ok(id)
    }

    /// As [`World::remove`](crate::World::remove). A shader knows an entity only by its index,
    /// which a later one may be given.
    ///
    /// # Errors
    /// The same.
    pub fn remove(&mut self, id: EntityId) -> Result<(), Error> {
        self.world.remove(id)?;
        self.generations = None;
        self.note(id.index, false, 0.0);
        Ok(())
    }

    /// Puts an entity somewhere, wherever the device has moved it. No collision test is made.
    ///
    /// # Errors
    /// If `id` is stale or a number is out of range.
    pub fn place(
        &mut self,
        id: EntityId,
        position: impl Into<[f32; 3]>,
        orientation: impl Into<Orientation>,
    ) -> Result<(), Error> {
        self.world.set(id, self.world.entity(id)?.position(position).orientation(orientation))?;
        // The world cannot know whether the device has the entity elsewhere, so it is always a new
        // place.
        self.world.scene.entities.records[id.index as usize].traits &= !MEMORY;
        self.note(id.index, false, FULL_DETOUR / self.pose_count() as f32);
        Ok(())
    }

    /// Changes anything of an entity but its position and orientation, which stay as the device has
    /// them.
    ///
    /// # Errors
    /// If `change` alters either, and as for [`World::set`](crate::World::set).
    pub fn change(
        &mut self,
        id: EntityId,
        change: impl FnOnce(Entity) -> Entity,
    ) -> Result<(), Error> {
        let before = self.world.entity(id)?;
        let after = change(before);
        if (after.position, after.orientation) != (before.position, before.orientation) {
            return Err(Fault::PoseChanged.of(Subject::Entity));
        }
        self.world.set(id, after)?;
        self.note(id.index, true, 0.0);
        Ok(())
    }

    /// As [`World::add_mesh`](crate::World::add_mesh).
    ///
    /// # Errors
    /// The same.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId, Error> {
        self.world.add_mesh(mesh)
    }

    /// As [`World::add_frames`](crate::World::add_frames).
    ///
    /// # Errors
    /// The same.
    pub fn add_frames(&mut self, frames: &[Mesh]) -> Result<MeshId, Error> {
        self.world.add_frames(frames)
    }

    /// As [`World::add_heights`](crate::World::add_heights).
    ///
    /// # Errors
    /// The same.
    pub fn add_heights(&mut self, heights: &Heights) -> Result<MeshId, Error> {
        self.world.add_heights(heights)
    }

    /// As [`World::add_prepared`](crate::World::add_prepared).
    ///
    /// # Errors
    /// The same.
    pub fn add_prepared(&mut self, prepared: &PreparedMesh) -> Result<MeshId, Error> {
        self.world.add_prepared(prepared)
    }

    /// As [`World::remove_mesh`](crate::World::remove_mesh).
    ///
    /// # Errors
    /// The same.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        self.world.remove_mesh(id)
    }

    /// As [`World::add_convex`](crate::World::add_convex).
    ///
    /// # Errors
    /// The same.
    pub fn add_convex(&mut self, convex: &Convex) -> Result<ConvexId, Error> {
        self.world.add_convex(convex)
    }

    /// As [`World::remove_convex`](crate::World::remove_convex).
    ///
    /// # Errors
    /// The same.
    pub fn remove_convex(&mut self, id: ConvexId) -> Result<(), Error> {
        self.world.remove_convex(id)
    }

    /// As [`World::add_goal`](crate::World::add_goal). Make the field from [`Engine::world`].
    ///
    /// # Errors
    /// The same.
    pub fn add_goal(&mut self, field: &FlowField) -> Result<GoalId, Error> {
        self.world.add_goal(field)
    }

    /// As [`World::set_goal`](crate::World::set_goal).
    ///
    /// # Errors
    /// The same.
    pub fn set_goal(&mut self, id: GoalId, field: &FlowField) -> Result<(), Error> {
        self.world.set_goal(id, field)
    }

    /// As [`World::remove_goal`](crate::World::remove_goal).
    ///
    /// # Errors
    /// The same.
    pub fn remove_goal(&mut self, id: GoalId) -> Result<(), Error> {
        self.world.remove_goal(id)
    }

    /// As [`World::set_seed`](crate::World::set_seed), for the batches recorded from now on.
    pub fn set_seed(&mut self, seed: u32) {
        self.world.set_seed(seed);
    }

    /// As [`World::restore`](crate::World::restore), wherever the device has moved the entities. To
    /// take a snapshot, [catch up](Engine::catch_up) and then save [`Engine::world`].
    ///
    /// # Errors
    /// The same.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.world.restore(snapshot)?;
        self.generations = None;
        self.note_all();
        Ok(())
    }

    pub(super) fn note_all(&mut self) {
        (0..self.pose_count()).for_each(|entity| self.note(entity, false, FULL_DETOUR));
    }

    fn note(&mut self, entity: u32, keeps_pose: bool, detour: f32) {
        match &mut self.worker {
            Worker::Gpu(recorder) => recorder.note(Note { entity, keeps_pose }, detour),
            Worker::Cpu(on_cpu) => on_cpu.note(entity as usize),
        }
    }
}
