//! Sends what the CPU changed, and leaves alone what the device has moved.
//! Counterpart: `shaders/embed/sync.wgsl`.

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::Recorder;
use super::journal::{Entry, Note, Tables};
use crate::gpu::buffers::{Batch, Binding, LIGHT};
use crate::gpu::device::Device;
use crate::gpu::entity_bvh::EntityBvh;
use crate::gpu::kernels::{Groups, Plan};
use crate::gpu::replica::Replica;
use crate::gpu::shaders::Program;
use crate::records::{EntityRecord, PoseRecord, Stance};
use crate::scene::Scene;

/// Keeps the buffer of patches small beside a large crowd.
const PATCHES_AT_A_TIME: usize = 1 << 16;

const SYNC: Program = Program::TRACES.embedded();

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct EntityPatch {
    pub record: EntityRecord,
    pub stance: Stance,
    pub entity: u32,
    pub keeps_pose: u32,
    pub _after_keeps_pose: [u32; 6],
}

impl Recorder {
    /// Records nothing if nothing has changed. `radii` are those of the next batch's searches.
    pub fn update(
        &mut self,
        device: &Device,
        scene: &Scene,
        radii: impl Iterator<Item = f32>,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        let Self { replica, journal } = self;
        replica.buffers.cancel();
        if journal.take_back_losses() {
            replica.distrust();
        }
        let lacks_rays = replica.rays.must_rebuild(device, scene, radii);
        let is_stale = replica.bvh.slot_count() == 0 || replica.geometry.is_stale(&scene.geometry);
        if !(lacks_rays || is_stale || journal.has_news()) {
            return Ok(());
        }

        let entry = journal.begin_entry(tables_of(replica));
        make_room(replica, device, scene, entry, encoder)?;
        replica.upload_geometry(device, scene)?;
        if lacks_rays {
            replica.rays.rebuild(device, &mut replica.buffers, scene, encoder)?;
        }
        send_patches(replica, device, scene, entry, encoder)?;
        entry.entrust(encoder);
        Ok(())
    }
}

pub fn plan_poses(plan: &mut Plan, entity_count: usize) {
    plan.add_from(SYNC, "show_poses", Groups::Count(entity_count.div_ceil(LIGHT).max(1)), &[]);
}

fn tables_of(replica: &Replica) -> Tables {
    [Binding::Entities, Binding::Stances].map(|table| replica.buffers.get(table).clone())
}

fn make_room(
    replica: &mut Replica,
    device: &Device,
    scene: &Scene,
    entry: &Entry,
    encoder: &mut CommandEncoder,
) -> Result<(), String> {
    replica.bvh.make_room(device, &mut replica.buffers, scene.entities.records.len())?;
    let poses = replica.bvh.slot_count() * size_of::<PoseRecord>();
    replica.buffers.reserve(device, Binding::Poses, poses)?;
    let is_replaced = |(old, new): &(&Buffer, Buffer)| *old != new;
    for (old, new) in entry.tables.iter().zip(tables_of(replica)).filter(is_replaced) {
        encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size());
    }
    Ok(())
}

fn send_patches(
    replica: &mut Replica,
    device: &Device,
    scene: &Scene,
    entry: &Entry,
    encoder: &mut CommandEncoder,
) -> Result<(), String> {
    let patch_of = |&Note { entity, keeps_pose }: &Note| -> EntityPatch {
        EntityPatch {
            record: scene.entities.records[entity as usize],
            stance: scene.entities.stances[entity as usize],
            entity,
            keeps_pose: keeps_pose.into(),
            ..EntityPatch::zeroed()
        }
    };
    let mut rest: &[Note] = &entry.notes;
    loop {
        let notes = rest.split_off(..rest.len().min(PATCHES_AT_A_TIME)).unwrap_or_default();
        let patches: Vec<EntityPatch> = notes.iter().map(patch_of).collect();
        let batch = Batch {
            version: entry.follows.stamp(),
            next_version: entry.makes.stamp(),
            ..replica.batch_of(device, scene, patches.len(), 0)
        };
        replica.buffers.upload(device, Binding::Batch, &[batch])?;
        replica.buffers.upload(device, Binding::HostRequests, &patches)?;

        let plan = plan_patches(&mut replica.bvh, scene, patches.len(), rest.is_empty());
        replica.record(device, &[], &plan, encoder)?;
        if rest.is_empty() {
            return Ok(());
        }
    }
}

/// Applies this many patches. The last of a sync make the new version.
pub fn plan_patches(bvh: &mut EntityBvh, scene: &Scene, count: usize, are_last: bool) -> Plan {
    let mut plan = Plan::default();
    plan.add_from(SYNC, "apply_patches", Groups::Count(count.div_ceil(LIGHT).max(1)), &[]);
    if are_last {
        plan.add_from(SYNC, "close_version", Groups::Count(1), &[]);
        plan_poses(&mut plan, scene.entities.records.len());
        bvh.plan_filling(&mut plan);
    }
    plan
}
