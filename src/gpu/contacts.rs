//! Finds the contacts of all bodies, a thread for each, and reads them back in any order.
//! Counterpart: `shaders/operations/contacts.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::batches::{Batches, CUT_SHORT, Guess};
use super::buffers::{Binding, size_limit};
use super::device::Device;
use super::lists::List;
use super::parts::{in_parts, longest_part};
use super::planner::Planner;
use super::rays::body_radii;
use super::workload::Workload;
use crate::operation::RequestKind;
use crate::records::{ManifoldRecord, QueryRecord};
use crate::scene::Scene;

/// The room that a first query makes for each body. A dense heap has about three.
const USUAL_MANIFOLDS: usize = 4;

const MANIFOLDS: List<ManifoldRecord> = List::new(Binding::Answers);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ContactJob {
    pub query: QueryRecord,
    pub first_slot: u32,
    pub capacity: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ManifoldListHead {
    count: u32,
    finished: u32,
}

pub fn manifold_list_size(capacity: usize) -> usize {
    MANIFOLDS.size_for(capacity)
}

impl Batches {
    pub fn find_contacts(
        &mut self,
        device: &Device,
        scene: &Scene,
        &query: &QueryRecord,
        found: &mut Vec<ManifoldRecord>,
    ) -> Result<(), String> {
        let (bodies, entity_count) = (scene.entities.census.bodies, scene.entities.records.len());
        self.prepare_rays(device, scene, body_radii(scene, query.margin))?;
        let buffers = &mut self.replica.buffers;
        let most: usize = size_limit(device, Binding::Answers).try_into().unwrap_or(usize::MAX);
        buffers.reserve(
            device,
            Binding::Answers,
            manifold_list_size(USUAL_MANIFOLDS * bodies).min(most),
        )?;
        self.replica.bvh.make_room(device, buffers, entity_count)?;

        // The parts are runs of slots, so the slots must not be sorted between them.
        let mut is_fitted = false;
        let (slots, longest) =
            (self.replica.bvh.slot_count(), longest_part(device, size_of::<ManifoldRecord>()));
        in_parts(slots, longest, &mut Vec::new(), |part, _| {
            let capacity = MANIFOLDS.capacity(&self.replica.buffers) as u32;
            let job = ContactJob { query, first_slot: part.start as u32, capacity };
            self.upload(device, scene, &[job], part.len(), Guess::default())?;
            let work = Workload::new(scene, RequestKind::Trace, bodies);
            let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
            if !std::mem::replace(&mut is_fitted, true) {
                planner.update_bvh();
            }
            planner.contacts(device, part.len());
            let plan = planner.plan;
            let mut head = ManifoldListHead::default();
            self.submit(device, plan, true, std::slice::from_mut(&mut head))?;
            if head.finished as usize != part.len() {
                return Err(CUT_SHORT.to_owned());
            }
            self.reading(|buffers| MANIFOLDS.collect(device, buffers, head.count as usize, found))
        })
    }
}
