//! Fills an engine's buffers with what the CPU has worked out.

use std::ops::Range;

use wgpu::{Buffer, CommandEncoder};

use crate::gpu::buffers::{Binding, Buffers};
use crate::gpu::device::Device;
use crate::gpu::receipt::{Fate, Receipt};
use crate::gpu::serials::Signature;
use crate::gpu::staging::Staging;
use crate::records::{EntityRecord, GROUP_SHIFT, KINDS, MEMORY, PoseRecord, Stance};
use crate::scene::Scene;

pub struct OnCpu {
    pub buffers: Buffers,
    /// Why `Backend::Auto` has not taken the device.
    pub fallback: Option<String>,
    /// A range that holds all entities whose poses have yet to be sent.
    changed: Option<Range<usize>>,
    under_way: Vec<Receipt>,
}

impl OnCpu {
    pub fn new(device: &Device, fallback: Option<String>) -> Result<Self, String> {
        let mut buffers = Buffers::new(device);
        buffers.staging = Some(Staging::new(device)?);
        Ok(Self { buffers, fallback, changed: None, under_way: Vec::new() })
    }

    pub fn note(&mut self, entity: usize) {
        let span = self.changed.get_or_insert(entity..entity);
        *span = span.start.min(entity)..span.end.max(entity + 1);
    }

    pub fn update(
        &mut self,
        device: &Device,
        scene: &Scene,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        let (count, version) = (scene.entities.records.len(), self.buffers.version);
        self.buffers.cancel();
        self.buffers.reserve(device, Binding::Poses, count * size_of::<PoseRecord>())?;
        if self.take_losses() || self.buffers.version != version {
            self.changed = Some(0..count);
        }
        let Some(span) = self.changed.clone() else { return Ok(()) };
        let pose = |entity: usize| {
            pose_of(&scene.entities.records[entity], &scene.entities.stances[entity])
        };
        let (buffer, poses): (Buffer, Vec<PoseRecord>) =
            (self.buffers.get(Binding::Poses).clone(), span.clone().map(pose).collect());
        let offset = (span.start * size_of::<PoseRecord>()) as u64;
        self.buffers.write_to(device, &buffer, offset, bytemuck::cast_slice(&poses))?;
        self.buffers.flush(encoder);

        let receipt = Receipt::default();
        receipt.attach(encoder);
        self.under_way.push(receipt);
        self.changed = None;
        Ok(())
    }

    pub fn send<'a>(
        &mut self,
        device: &Device,
        parts: impl IntoIterator<Item = (&'a Buffer, &'a [u8])>,
        signature: &Signature,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        for (target, bytes) in parts {
            self.buffers.write_to(device, target, 0, bytes)?;
        }
        signature.write(device, &mut self.buffers)?;
        self.buffers.flush(encoder);
        Ok(())
    }

    /// Whether an encoder with poses was dropped.
    fn take_losses(&mut self) -> bool {
        let mut is_any_lost = false;
        self.under_way.retain_mut(|receipt| {
            let fate = receipt.fate();
            is_any_lost |= fate == Fate::Dropped;
            fate == Fate::Open
        });
        is_any_lost
    }
}

fn pose_of(record: &EntityRecord, stance: &Stance) -> PoseRecord {
    if record.traits == 0 {
        return PoseRecord::default();
    }
    PoseRecord {
        position: record.position,
        kind: record.traits & KINDS,
        axes: record.obb.axes,
        centre: stance.centre,
        group: record.traits >> GROUP_SHIFT,
        angles: stance.angles,
        memory: record.traits & MEMORY,
    }
}
