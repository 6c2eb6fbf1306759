//! Lists the dispatches of a batch, stage by stage. A `World` submits these plans, and an embedded
//! engine records the same ones between stages of its own.

use super::buffers::{HEAVY, LIGHT, MAX_ROUNDS};
use super::device::Device;
use super::entity_bvh::{EntityBvh, Fit};
use super::kernels::{Groups, Plan};
use super::parts::longest_dispatch;
use super::shaders::{Needs, Program};
use super::workload::Workload;
use crate::limits::{MAX_ENTITIES, MAX_EVENTS, MAX_MANIFOLDS, MAX_REQUESTS};
use crate::operation::RequestKind;
use crate::scene::Scene;

// Every dispatch that is not split fits the number of workgroups that all devices allow.
const _: () = {
    let groups = wgpu::Limits::defaults().max_compute_workgroups_per_dimension as usize;
    assert!(MAX_REQUESTS <= groups * HEAVY && MAX_ENTITIES <= groups * HEAVY);
    assert!(MAX_ENTITIES.next_power_of_two() <= groups * LIGHT);
    assert!(MAX_MANIFOLDS.next_power_of_two() <= groups * LIGHT && MAX_EVENTS <= groups * LIGHT);
};

pub struct Planner<'a> {
    pub plan: Plan,
    pub work: Workload,
    pub entity_count: usize,
    bvh: &'a mut EntityBvh,
}

impl<'a> Planner<'a> {
    pub fn new(bvh: &'a mut EntityBvh, scene: &Scene, work: Workload) -> Self {
        Self { plan: Plan::default(), work, entity_count: scene.entities.records.len(), bvh }
    }

    /// Refits the entities' BVH, after a sort if this batch is worth one.
    pub fn update_bvh(&mut self) {
        let scans = self.work.program.kind == RequestKind::Scan;
        let fit = if scans { Fit::WithOrigins } else { Fit::Entities };
        self.bvh.plan_refit(&mut self.plan, fit, self.work.count, self.entity_count);
    }

    /// Plans a whole batch of queries.
    pub fn queries(&mut self, device: &Device) {
        self.update_bvh();
        let Workload { program, count, has_plain_queries, has_shape_queries, .. } = self.work;
        if has_plain_queries {
            self.in_short_dispatches(device, program, "query_all", count);
        }
        if has_shape_queries {
            let program = Program { needs: Needs::Shapes, ..program };
            self.in_short_dispatches(device, program, "query_all", count);
        }
        self.sensor_pass();
    }

    /// Finds the contacts of the bodies in this many slots.
    pub fn contacts(&mut self, device: &Device, slots: usize) {
        self.in_short_dispatches(device, Program::BODIES, "collide_all", slots);
    }

    /// Chooses the courses of steered actors.
    pub fn courses(&mut self, device: &Device) {
        self.update_bvh();
        self.for_requests(Program::STEERING, "take_bearings", LIGHT);
        self.in_short_dispatches(device, Program::STEERING, "choose_courses", self.work.count);
        self.for_requests(Program::STEERING, "forget_bearings", LIGHT);
    }

    /// The broad phase of movers: their swept AABBs, a BVH over those, and each one's neighbours.
    pub fn find_neighbours(&mut self) {
        self.for_requests(self.work.program, "enlist", LIGHT);
        self.update_bvh();
        self.plan.add_from(self.work.program, "find_neighbours", self.bvh.each_slot(), &[]);
    }

    /// Takes the place of [`Self::find_neighbours`] in a batch's later submissions.
    pub fn resume(&mut self) {
        if self.work.senses {
            self.bvh.plan_fit(&mut self.plan, Fit::Entities);
        }
    }

    /// Rounds in each of which all movers go who need not wait, and then the sensor pass.
    pub fn rounds(&mut self, total: usize) {
        let (program, each_slot) = (self.work.program, self.bvh.each_slot());
        for done in (0..total).step_by(MAX_ROUNDS) {
            let rounds = (total - done).min(MAX_ROUNDS);
            self.plan.add("begin_rounds", Groups::Count(1), &[]);
            for round in 0..rounds {
                let parameters = [round, usize::from(round + 1 == rounds)];
                self.plan.add_from(program, "queue_ready", each_slot, &parameters);
                self.plan.add_from(program, "move_queued", Groups::OfRound(round), &parameters);
            }
        }
        self.sensor_pass();
    }

    /// Gives the entities the poses in which the movers have landed.
    pub fn commit(&mut self) {
        self.for_requests(self.work.program, "commit", LIGHT);
    }

    /// The broad phase of drives. `shaders/operations/drives.wgsl` explains their stages.
    pub fn enlist_drives(&mut self) {
        self.update_bvh();
        self.for_requests(Program::DRIVES, "enlist_drives", LIGHT);
        self.bvh.plan_fit(&mut self.plan, Fit::Entities);
    }

    /// Rounds in which drives go side by side, and then rounds in which one thread makes the rest.
    pub fn drive_rounds(&mut self, side_by_side: usize, one_by_one: usize) {
        if self.work.count > 1 {
            for _ in 0..side_by_side {
                self.for_requests(Program::DRIVES, "find_free_drives", LIGHT);
                self.for_requests(Program::DRIVES, "run_drives", HEAVY);
            }
            self.recall_drives();
        }
        for _ in 0..one_by_one {
            self.plan.add_from(Program::DRIVES, "run_drives", Groups::Count(1), &[0, 1]);
        }
    }

    /// Puts all entities back, if a drive has left its swept AABB or was cut short.
    pub fn recall_drives(&mut self) {
        self.for_drives_and_entities("recall_drives");
    }

    pub fn close_drives(&mut self) {
        self.for_drives_and_entities("close_drives");
    }

    /// A kernel with a thread for each request, in workgroups of this size.
    pub fn for_requests(&mut self, program: Program, kernel: &'static str, group: usize) {
        self.plan.add_from(
            program,
            kernel,
            Groups::Count(self.work.count.div_ceil(group)),
            &[0, self.work.finding_room],
        );
    }

    /// A recorded batch cannot be split into submissions. Between dispatches, at least, a driver
    /// can hand the GPU to others, which is what the watchdog of Windows asks of it.
    fn in_short_dispatches(
        &mut self,
        device: &Device,
        program: Program,
        kernel: &'static str,
        threads: usize,
    ) {
        let longest = longest_dispatch(device);
        for first in (0..threads).step_by(longest) {
            let groups = Groups::Count((threads - first).min(longest).div_ceil(HEAVY));
            self.plan.add_from(program, kernel, groups, &[first, self.work.finding_room]);
        }
    }

    fn for_drives_and_entities(&mut self, kernel: &'static str) {
        let groups = Groups::Count(self.work.count.max(self.entity_count).div_ceil(LIGHT));
        self.plan.add_from(Program::DRIVES, kernel, groups, &[]);
    }

    /// Looks for content and triggers. The sensors' BVH takes the place of the entities'.
    fn sensor_pass(&mut self) {
        if self.work.senses {
            self.bvh.plan_fit(&mut self.plan, Fit::Sensors);
            self.for_requests(self.work.program, "sense_all", HEAVY);
        }
    }
}
