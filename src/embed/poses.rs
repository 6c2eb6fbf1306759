//! Brings the CPU's world up to date with what the device has moved.

use wgpu::CommandEncoder;

use super::{Engine, Identity, POSE_SIZE, Ticket, Worker};
use crate::gpu::buffers::Binding;
use crate::gpu::recorded::Version;
use crate::records::{MEMORY, PoseRecord};
use crate::scene::changes::detour_of;
use crate::shapes::obb::{axes_of, turned_obb};
use crate::{Error, Subject, World};

/// All poses at one place in an encoder, for [`Engine::catch_up`].
#[derive(Debug)]
pub struct Poses {
    engine: Identity,
    reading: u64,
    version: Version,
    records: Vec<PoseRecord>,
}

impl Engine {
    /// Records a copy of all poses, which arrives once the encoder has run.
    ///
    /// # Errors
    /// As for [`Engine::update`].
    pub fn read_poses(&mut self, encoder: &mut CommandEncoder) -> Result<Ticket<Poses>, Error> {
        self.update(encoder)?;
        self.sign_poses(encoder)?;
        self.readings += 1;
        let (version, count): (Option<Version>, u32) = match &self.worker {
            Worker::Gpu(recorder) => (Some(recorder.journal.version()), self.pose_count()),
            Worker::Cpu(_) => (None, 0),
        };
        let (engine, reading) = (self.identity.clone(), self.readings);
        let open = move |bytes: &[u8]| -> Result<Poses, Error> {
            let (held_version, records) = bytes.split_at(size_of::<u32>());
            if version.is_some_and(|own| held_version != own.stamp().to_le_bytes()) {
                return Err(Error::VoidTicket);
            }
            let records: Vec<PoseRecord> = bytemuck::cast_slice(records).to_vec();
            Ok(Poses { engine, reading, version: version.unwrap_or_default(), records })
        };
        let parts = [
            (self.buffers().get(Binding::HeldVersion), size_of::<u32>() as u64),
            (self.poses(), u64::from(count) * POSE_SIZE),
        ];
        self.pool.read(&self.device, encoder, &parts, &self.signature, open)
    }

    /// Gives [`Engine::world`] these poses, but for the entities that you have added, placed or
    /// removed since they were recorded. Older poses than it has are ignored.
    ///
    /// # Errors
    /// If they are another engine's.
    pub fn catch_up(&mut self, poses: &Poses) -> Result<(), Error> {
        self.identity.check(&poses.engine, Subject::Poses)?;
        if let Worker::Gpu(recorder) = &self.worker
            && poses.reading > self.known_reading
        {
            self.known_reading = poses.reading;
            for (index, pose) in poses.records.iter().enumerate() {
                if pose.kind != 0 && !recorder.journal.is_placed_after(index, poses.version) {
                    adopt(&mut self.world, index, pose);
                }
            }
        }
        Ok(())
    }
}

fn adopt(world: &mut World, index: usize, pose: &PoseRecord) {
    let mut description = world.descriptions[index];
    let mut record = world.scene.entities.records[index];
    let mut stance = world.scene.entities.stances[index];
    let axes = pose.axes.map(|axis| axis.direction);
    if (axes, pose.angles) != (axes_of(&record.obb), stance.angles) {
        description.turn_to(pose.angles);
        (record.obb, stance.angles) = (turned_obb(&record.obb, stance.centre, &axes), pose.angles);
    } else if (pose.position, pose.memory) == (record.position, record.traits & MEMORY) {
        return;
    }
    let detour = detour_of(&record, pose.position, world.descriptions.len());
    (record.position, record.traits) = (pose.position, (record.traits & !MEMORY) | pose.memory);
    world.store(index as u32, description, &record, &stance, detour);
}
