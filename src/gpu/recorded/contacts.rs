//! A query for contacts in a host's encoder. Counterpart: `shaders/embed/manifolds.wgsl`.

use wgpu::{Buffer, CommandEncoder};

use super::Recorder;
use crate::gpu::buffers::{Batch, Binding, LIGHT, LIST_HEAD, SLOT_SIZE};
use crate::gpu::contacts::{ContactJob, manifold_list_size};
use crate::gpu::device::Device;
use crate::gpu::entity_bvh::{EntityBvh, plan_merges, sortable_count};
use crate::gpu::kernels::{Groups, Plan};
use crate::gpu::planner::Planner;
use crate::gpu::rays::body_radii;
use crate::gpu::serials::Signature;
use crate::gpu::shaders::Program;
use crate::gpu::workload::Workload;
use crate::operation::RequestKind;
use crate::records::QueryRecord;
use crate::scene::Scene;

const LISTING: Program = Program::BODIES.embedded();

/// A host's buffers for the contacts of one query.
#[derive(Debug)]
pub struct ContactLists {
    pub manifolds: Buffer,
    pub events: Buffer,
    /// The keys by which the manifolds are sorted.
    pub keys: Buffer,
    pub manifold_capacity: usize,
    pub event_capacity: usize,
}

pub fn keys_size(manifold_capacity: usize) -> usize {
    sortable_count(manifold_capacity) * SLOT_SIZE
}

impl Recorder {
    pub fn record_contacts(
        &mut self,
        device: &Device,
        scene: &Scene,
        (query, lists, signature): (QueryRecord, &ContactLists, &Signature),
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.update(device, scene, body_radii(scene, query.margin), encoder)?;
        let (slots, keys) =
            (self.replica.bvh.slot_count(), sortable_count(lists.manifold_capacity));
        let batch = Batch {
            version: self.journal.version().stamp(),
            ..self.replica.batch_of(device, scene, slots, lists.event_capacity)
        };
        let job = ContactJob { query, first_slot: 0, capacity: lists.manifold_capacity as u32 };
        let buffers = &mut self.replica.buffers;
        buffers.upload(device, Binding::Batch, &[batch])?;
        buffers.upload(device, Binding::Requests, &[job])?;
        buffers.reserve(device, Binding::Answers, manifold_list_size(lists.manifold_capacity))?;
        buffers.reserve(device, Binding::Tallies, keys / LIGHT * size_of::<u32>())?;
        encoder.clear_buffer(buffers.get(Binding::Answers), 0, Some(LIST_HEAD as u64));

        let plan = plan_search(&mut self.replica.bvh, device, scene);
        self.replica.record(device, &[], &plan, encoder)?;

        let overrides = [
            (Binding::Results, lists.manifolds.as_entire_buffer_binding()),
            (Binding::ListedEvents, lists.events.as_entire_buffer_binding()),
            (Binding::Slots, lists.keys.as_entire_buffer_binding()),
            signature.begin(device, &mut self.replica.buffers)?,
        ];
        self.replica.record(device, &overrides, &plan_listing(keys), encoder)
    }
}

pub fn plan_search(bvh: &mut EntityBvh, device: &Device, scene: &Scene) -> Plan {
    let work = Workload::new(scene, RequestKind::Trace, scene.entities.census.bodies);
    let slots = bvh.slot_count();
    let mut planner = Planner::new(bvh, scene, work);
    planner.plan.add_from(LISTING, "admit_query", Groups::Count(1), &[]);
    planner.update_bvh();
    planner.contacts(device, slots);
    planner.plan
}

pub fn plan_listing(keys: usize) -> Plan {
    let (mut plan, each_key) = (Plan::default(), Groups::Count(keys / LIGHT));
    plan.add_from(LISTING, "judge_query", Groups::Count(1), &[]);
    plan.add_from(LISTING, "key_manifolds", each_key, &[]);
    plan_merges(&mut plan, keys);
    plan.add_from(LISTING, "list_manifolds", each_key, &[]);
    plan.add_from(LISTING, "sum_friction", Groups::Count(1), &[keys / LIGHT]);
    plan.add_from(LISTING, "list_friction", each_key, &[]);
    plan.add("finish_plan", Groups::Count(1), &[]);
    plan
}
