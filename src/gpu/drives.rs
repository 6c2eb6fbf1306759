//! Submits a batch of drives, and reads where it left the entities. Counterpart:
//! `shaders/operations/drives.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::batches::{Batches, CUT_SHORT, Guess, Tally};
use super::buffers::{Binding, Buffers, MAX_ROUNDS, size_limit};
use super::device::Device;
use super::lists::{EVENTS, Harvest};
use super::planner::Planner;
use super::rays::likely_radii;
use super::shaders::Program;
use super::workload::Workload;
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
    let most = (size_limit(device, Binding::Berths) - YARD_HEAD as u64) / BERTH_SIZE as u64;
    most.min(scene.entities.records.len() as u64) as usize
}

pub fn reserve_berths(device: &Device, buffers: &mut Buffers, scene: &Scene) -> Result<(), String> {
    buffers.reserve(device, Binding::Berths, YARD_HEAD + berth_capacity(device, scene) * BERTH_SIZE)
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
            let Tally { queue, events, .. } =
                self.submit_until_driven(device, scene, &mut answers.rows)?;
            let harvest = self.reading(|buffers| {
                read_arrivals(device, buffers, queue.lengths[0] as usize, &mut answers.arrivals)?;
                EVENTS.collect(device, buffers, events, &mut answers.events)
            })?;
            match harvest {
                Harvest::Collected => return Ok(()),
                // The next upload puts everyone back.
                Harvest::RunAgain => self.replica.tree.changes.note(
                    answers.arrivals.iter().map(|arrival| arrival.entity),
                    scene.entities.records.len(),
                    0.0,
                ),
                Harvest::TooMany(limit) => {
                    return Err(format!("the drives have more than {limit} events"));
                }
            }
        }
    }

    fn submit_until_driven(
        &mut self,
        device: &Device,
        scene: &Scene,
        rows: &mut [ContactRecord],
    ) -> Result<Tally, String> {
        let work = Workload::new(scene, Verb::Drive, rows.len() / Program::DRIVES.answer_rows());
        let mut rounds = FIRST_ROUNDS;
        loop {
            let mut planner = Planner::new(&mut self.replica.tree, scene, work);
            if rounds == FIRST_ROUNDS {
                planner.enlist_drives();
            }
            planner.drive_rounds(rounds, rounds);
            planner.close_drives();
            let plan = planner.plan;
            let tally = self.submit(device, &plan, rounds == FIRST_ROUNDS, rows)?;
            let capacity = berth_capacity(device, scene);
            match tally.queue.unfinished {
                0 => return Ok(tally),
                NONE if tally.queue.lengths[0] as usize > capacity => {
                    return Err(format!("more than {capacity} entities are near the drives"));
                }
                NONE => return Err(CUT_SHORT.to_owned()),
                _ => rounds = MAX_ROUNDS.min(2 * rounds),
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
    let start = (Binding::Berths, YARD_HEAD + count * BERTH_SIZE);
    buffers.read_back(device, encoder, &[start], |bytes| {
        arrivals.extend(bytes[YARD_HEAD..].chunks_exact(BERTH_SIZE).map(arrival));
    })
}
