//! Submits a batch of drives, and reads where it left the entities. Counterpart:
//! `shaders/operations/drives.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::batches::{Batches, CUT_SHORT, Counters, Guess};
use super::buffers::{Binding, Buffers, MAX_ROUNDS, size_limit};
use super::device::Device;
use super::lists::{Collection, EVENTS};
use super::planner::Planner;
use super::rays::likely_radii;
use super::shaders::Program;
use super::workload::Workload;
use crate::answers::{Answers, Arrival};
use crate::operation::RequestKind;
use crate::records::{ContactRecord, DriveRecord, NONE, Placement};
use crate::scene::Scene;

/// The size of what comes before the participants, and of each.
pub const SCRATCH_HEAD: usize = 32;
pub const PARTICIPANT_SIZE: usize = 304;

/// Drives are seldom near each other. Each further submission has twice as many rounds.
const FIRST_ROUNDS: usize = 3;

/// The first fields of a participant's record.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ParticipantHead {
    entity: u32,
    _is_taken: u32,
    has_turned: u32,
    _notified_by: u32,
    arrival: Placement,
}

/// The participants that there is room for: one for each entity, as far as one buffer holds them.
pub fn participant_capacity(device: &Device, scene: &Scene) -> usize {
    let most =
        (size_limit(device, Binding::Participants) - SCRATCH_HEAD as u64) / PARTICIPANT_SIZE as u64;
    most.min(scene.entities.records.len() as u64) as usize
}

pub fn reserve_participants(
    device: &Device,
    buffers: &mut Buffers,
    scene: &Scene,
) -> Result<(), String> {
    buffers.reserve(
        device,
        Binding::Participants,
        SCRATCH_HEAD + participant_capacity(device, scene) * PARTICIPANT_SIZE,
    )
}

impl Batches {
    pub fn drive(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[DriveRecord],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.prepare_rays(device, scene, likely_radii(scene, RequestKind::Drive))?;
        reserve_participants(device, &mut self.replica.buffers, scene)?;
        loop {
            answers.prepare(requests.len(), Program::DRIVES.answer_rows());
            self.upload(device, scene, requests, requests.len(), Guess::default())?;
            self.replica.buffers.upload(device, Binding::Participants, &[0_u8; SCRATCH_HEAD])?;
            let Counters { queue, events, .. } =
                self.submit_until_driven(device, scene, &mut answers.rows)?;
            let collect_events = self.reading(|buffers| {
                read_arrivals(device, buffers, queue.lengths[0] as usize, &mut answers.arrivals)?;
                EVENTS.collect(device, buffers, events, &mut answers.events)
            })?;
            match collect_events {
                Collection::Collected => return Ok(()),
                // The next upload puts everyone back.
                Collection::RunAgain => self.replica.bvh.changes.note(
                    answers.arrivals.iter().map(|arrival| arrival.entity),
                    scene.entities.records.len(),
                    0.0,
                ),
                Collection::TooMany(limit) => {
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
    ) -> Result<Counters, String> {
        let work =
            Workload::new(scene, RequestKind::Drive, rows.len() / Program::DRIVES.answer_rows());
        let mut rounds = FIRST_ROUNDS;
        loop {
            let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
            if rounds == FIRST_ROUNDS {
                planner.enlist_drives();
            }
            planner.drive_rounds(rounds, rounds);
            planner.close_drives();
            let plan = planner.plan;
            let counters = self.submit(device, plan, rounds == FIRST_ROUNDS, rows)?;
            let capacity = participant_capacity(device, scene);
            match counters.queue.unfinished {
                0 => return Ok(counters),
                NONE if counters.queue.lengths[0] as usize > capacity => {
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
    let arrival = |participant: &[u8]| -> Arrival {
        let ParticipantHead {
            entity, has_turned, arrival: Placement { position, angles, .. }, ..
        } = bytemuck::pod_read_unaligned(&participant[..size_of::<ParticipantHead>()]);
        Arrival { entity, position, angles: (has_turned != 0).then_some(angles) }
    };
    let encoder = device.device.create_command_encoder(&Default::default());
    let start = (Binding::Participants, SCRATCH_HEAD + count * PARTICIPANT_SIZE);
    buffers.read_back(device, encoder, &[start], |bytes| {
        arrivals.extend(bytes[SCRATCH_HEAD..].chunks_exact(PARTICIPANT_SIZE).map(arrival));
    })
}
