//! The kernels that recordings may need, so that they can be compiled ahead.

use super::contacts::{plan_listing, plan_search};
use super::sync::plan_patches;
use super::{Outline, plan_job};
use crate::backend::Operations;
use crate::gpu::buffers::BLOCK;
use crate::gpu::device::Device;
use crate::gpu::entity_bvh::EntityBvh;
use crate::gpu::kernels::Plan;
use crate::gpu::pipelines::KernelName;
use crate::gpu::planner::Planner;
use crate::operation::RequestKind::{self, Drive, Move, Probe, Rotate, Scan, Steer, Trace, Walk};
use crate::scene::Scene;

const KINDS: [RequestKind; 8] = [Trace, Scan, Probe, Move, Walk, Rotate, Drive, Steer];

/// With this many entities and requests, a plan leaves out no stage.
const SAMPLE_SIZE: usize = 2 * BLOCK;

/// The kernels in a sample plan of each operation, with those of a program side by side.
pub fn kernels_for(device: &Device, scene: &Scene, operations: Operations) -> Vec<KernelName> {
    let mut bvh = EntityBvh::unfilled(SAMPLE_SIZE);
    let mut plans: Vec<Plan> = vec![plan_patches(&mut bvh, scene, SAMPLE_SIZE, true)];
    for kind in KINDS.into_iter().filter(|kind| operations.contains(kind.operation())) {
        let outline = Outline { kind, count: SAMPLE_SIZE, rounds: 1, event_capacity: SAMPLE_SIZE };
        let planner = Planner::new(&mut bvh, scene, outline.workload(scene));
        plans.push(plan_job(planner, device, scene, &outline));
    }
    if operations.contains(Operations::CONTACTS) {
        plans.extend([plan_search(&mut bvh, device, scene), plan_listing(SAMPLE_SIZE)]);
    }

    let mut all: Vec<KernelName> = Vec::new();
    for kernel in plans.iter().flat_map(Plan::kernels) {
        if !all.contains(&kernel) {
            // Only the program that was parsed last is kept.
            let sibling = all.iter().rposition(|known| known.0 == kernel.0);
            all.insert(sibling.map_or(all.len(), |place| place + 1), kernel);
        }
    }
    all
}
