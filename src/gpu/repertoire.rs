//! The kernels that a world's batches may need, so that they can be compiled ahead.

use super::pipelines::KernelName;
use super::shaders::{Needs, Program};
use super::workload::{Workload, has_polygon_obstacles};
use crate::backend::Operations;
use crate::operation::RequestKind;
use crate::scene::Scene;

const COMMON: [&str; 8] = [
    "reset_slots",
    "fit_slots",
    "fit_nodes",
    "make_keys",
    "merge_far",
    "merge_near",
    "begin_rounds",
    "finish_plan",
];

const OF_MOVERS: [&str; 5] = ["enlist", "find_neighbours", "queue_ready", "move_queued", "commit"];

const OF_DRIVES: [&str; 5] =
    ["enlist_drives", "find_free_drives", "run_drives", "recall_drives", "close_drives"];

const OF_STEERING: [&str; 3] = ["take_bearings", "choose_courses", "forget_bearings"];

/// All that the planner may dispatch for these operations, whatever their requests.
pub fn kernels_for(scene: &Scene, operations: Operations) -> Vec<KernelName> {
    let mut all: Vec<KernelName> = COMMON.map(|kernel| (Program::TRACES, kernel)).to_vec();
    for kind in [RequestKind::Trace, RequestKind::Scan, RequestKind::Probe] {
        if operations.contains(kind.operation()) {
            let work = Workload::unseen(scene, kind, 0);
            let of_shapes = Program { needs: Needs::Shapes, ..work.program };
            all.push((work.program, "query_all"));
            all.extend(work.senses.then_some((work.program, "sense_all")));
            all.extend(work.has_shape_queries.then_some((of_shapes, "query_all")));
        }
    }
    if operations.contains(Operations::CONTACTS) {
        all.push((Program::BODIES, "collide_all"));
    }
    if operations.contains(Operations::DRIVES) {
        all.extend(OF_DRIVES.map(|kernel| (Program::DRIVES, kernel)));
    }
    if operations.contains(Operations::STEERING) {
        all.extend(OF_STEERING.map(|kernel| (Program::STEERING, kernel)));
    }
    for kind in [RequestKind::Move, RequestKind::Walk, RequestKind::Rotate] {
        if operations.contains(kind.operation()) {
            add_mover_kernels(&mut all, scene, kind);
        }
    }
    all
}

fn add_mover_kernels(all: &mut Vec<KernelName>, scene: &Scene, kind: RequestKind) {
    let most = Workload::unseen(scene, kind, 0);
    let least = if has_polygon_obstacles(scene) { Needs::Polygons } else { Needs::Boxes };
    for needs in [Needs::Boxes, Needs::Polygons, Needs::Trails] {
        if (least..=most.program.needs).contains(&needs) {
            let program = Program { needs, ..most.program };
            all.extend(OF_MOVERS.map(|kernel| (program, kernel)));
            all.extend(most.senses.then_some((program, "sense_all")));
        }
    }
}
