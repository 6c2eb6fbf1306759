//! Plans a batch of drives, and reads where it left the entities. Counterpart:
//! `shaders/operations/drives.wgsl`, which explains the plan.

use bytemuck::{Pod, Zeroable};

use super::batches::{Batches, CUT_SHORT, Guess, Tally};
use super::buffers::{Binding, Buffers, HEAVY, LIGHT, MAX_ROUNDS, size_limit};
use super::device::Device;
use super::entity_tree::EntityTree;
use super::kernels::{Groups, Plan};
use super::lists::{EVENTS, Harvest};
use super::rays::likely_radii;
use super::shaders::Program;
use crate::answers::{Answers, Arrival};
use crate::operation::Verb;
use crate::records::{ContactRecord, DriveRecord, NONE, Placement};
use crate::scene::Scene;

/// The size of what comes before the berths, and of each.
pub const YARD_HEAD: usize = 32;
pub const BERTH_SIZE: usize = 304;

/// Drives are seldom near each other. Each further lap has twice as many rounds.
const FIRST_ROUNDS: usize = 3;

/// How a berth begins.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BerthHead {
    entity: u32,
    _is_taken: u32,
    has_turned: u32,
    _notified_by: u32,
    arrival: Placement,
}

/// A berth for each entity, as far as one buffer holds them.
pub fn berth_capacity(device: &Device, scene: &Scene) -> usize {
    let most: u64 = (size_limit(device, Binding::Berths) - YARD_HEAD as u64) / BERTH_SIZE as u64;
    most.min(scene.entities.records.len() as u64) as usize
}

pub fn reserve_berths(device: &Device, buffers: &mut Buffers, scene: &Scene) -> Result<(), String> {
    buffers.reserve(device, Binding::Berths, YARD_HEAD + berth_capacity(device, scene) * BERTH_SIZE)
}

/// The sizes that the plan of a batch depends on.
#[derive(Clone, Copy)]
pub struct DrivePlanner {
    pub drives: usize,
    pub entity_count: usize,
}

impl DrivePlanner {
    pub fn plan_reaches(self, plan: &mut Plan, tree: &mut EntityTree) {
        tree.plan_upkeep(plan, self.drives, self.entity_count);
        plan.add_from(Program::DRIVES, "enlist_drives", self.each_drive(LIGHT), &[]);
        tree.plan_fit(plan, false);
    }

    pub fn plan_side_by_side(self, plan: &mut Plan, rounds: usize) {
        if self.drives == 1 {
            return;
        }
        for _ in 0..rounds {
            plan.add_from(Program::DRIVES, "find_free_drives", self.each_drive(LIGHT), &[]);
            plan.add_from(Program::DRIVES, "run_drives", self.each_drive(HEAVY), &[0, 0]);
        }
        self.plan_recall(plan);
    }

    pub fn plan_one_by_one(self, plan: &mut Plan, rounds: usize) {
        for _ in 0..rounds {
            plan.add_from(Program::DRIVES, "run_drives", Groups::Count(1), &[0, 1]);
        }
    }

    pub fn plan_recall(self, plan: &mut Plan) {
        plan.add_from(Program::DRIVES, "recall_drives", self.each_berth_and_drive(), &[]);
    }

    pub fn plan_close(self, plan: &mut Plan) {
        plan.add_from(Program::DRIVES, "close_drives", self.each_berth_and_drive(), &[]);
    }

    fn each_drive(self, group: usize) -> Groups {
        Groups::Count(self.drives.div_ceil(group))
    }

    fn each_berth_and_drive(self) -> Groups {
        Groups::Count(self.drives.max(self.entity_count).div_ceil(LIGHT))
    }
}

impl Batches {
    pub fn drive(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[DriveRecord],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.prepare_rays(device, scene, likely_radii(scene, Verb::Drive))?;
        reserve_berths(device, &mut self.replica.buffers, scene)?;
        loop {
            answers.prepare(requests.len(), Program::DRIVES.answer_rows());
            self.upload(device, scene, requests, requests.len(), Guess::default())?;
            self.replica.buffers.upload(device, Binding::Berths, &[0_u8; YARD_HEAD])?;
            let Tally { queue, events, .. } = self.drive_laps(device, scene, &mut answers.rows)?;
            let harvest = self.reading(|buffers: &mut Buffers| {
                read_arrivals(device, buffers, queue.lengths[0] as usize, &mut answers.arrivals)?;
                EVENTS.collect(device, buffers, events, &mut answers.events)
            })?;
            match harvest {
                Harvest::Collected => return Ok(()),
                // The next upload puts everyone back.
                Harvest::RunAgain => self.replica.tree.changes.note(
                    answers.arrivals.iter().map(|arrival: &Arrival| arrival.entity),
                    scene.entities.records.len(),
                    0.0,
                ),
                Harvest::TooMany(limit) => {
                    return Err(format!("the drives have more than {limit} events"));
                }
            }
        }
    }

    fn drive_laps(
        &mut self,
        device: &Device,
        scene: &Scene,
        rows: &mut [ContactRecord],
    ) -> Result<Tally, String> {
        let drives = rows.len() / Program::DRIVES.answer_rows();
        let planner = DrivePlanner { drives, entity_count: scene.entities.records.len() };
        let mut plan = Plan::default();
        planner.plan_reaches(&mut plan, &mut self.replica.tree);
        let mut rounds = FIRST_ROUNDS;
        loop {
            planner.plan_side_by_side(&mut plan, rounds);
            planner.plan_one_by_one(&mut plan, rounds);
            planner.plan_close(&mut plan);
            let tally = self.submit(device, &plan, rounds == FIRST_ROUNDS, rows)?;
            let capacity = berth_capacity(device, scene);
            match tally.queue.unfinished {
                0 => return Ok(tally),
                NONE if tally.queue.lengths[0] as usize > capacity => {
                    return Err(format!("more than {capacity} entities are near the drives"));
                }
                NONE => return Err(CUT_SHORT.to_owned()),
                _ => (plan, rounds) = (Plan::default(), MAX_ROUNDS.min(2 * rounds)),
            }
        }
    }
}

fn read_arrivals(
    device: &Device,
    buffers: &mut Buffers,
    count: usize,
    arrivals: &mut Vec<Arrival>,
) -> Result<(), String> {
    let arrival = |berth: &[u8]| -> Arrival {
        let BerthHead { entity, has_turned, arrival: Placement { position, angles, .. }, .. } =
            bytemuck::pod_read_unaligned(&berth[..size_of::<BerthHead>()]);
        Arrival { entity, position, angles: (has_turned != 0).then_some(angles) }
    };
    let encoder = device.device.create_command_encoder(&Default::default());
    let start: (Binding, usize) = (Binding::Berths, YARD_HEAD + count * BERTH_SIZE);
    buffers.read_back(device, encoder, &[start], |bytes: &[u8]| {
        arrivals.extend(bytes[YARD_HEAD..].chunks_exact(BERTH_SIZE).map(arrival));
    })
}
