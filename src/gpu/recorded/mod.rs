//! Batches in a host's encoder. Nothing here submits, waits or maps, so the device alone knows the
//! poses, and checks the requests. Counterparts: `shaders/embed`.

mod contacts;
mod journal;
pub mod upkeep;

use std::iter::empty;

use wgpu::{Buffer, BufferBinding, CommandEncoder};

use super::buffers::{Batch, Binding, Buffers, HEAVY, LIGHT, LIST_HEAD, MAX_ROUNDS};
use super::device::Device;
use super::drives::{DrivePlanner, YARD_HEAD, reserve_berths};
use super::entity_tree::EntityTree;
use super::kernels::{Groups, Plan};
use super::lists::EVENTS;
use super::rays::likely_radii;
use super::replica::Replica;
use super::shaders::{Needs, Program};
use super::staging::Staging;
use crate::operation::Verb;
use crate::records::{ContactRecord, TraceOutcome};
use crate::scene::Scene;
use crate::scene::entities::Census;
pub use contacts::{ContactLists, keys_size};
pub use journal::{Edition, Journal, Note};

/// What a batch of all entities is taken to add to the disorder of their tree. With it, one in
/// about nine such batches sorts.
const USUAL_DETOUR: f32 = 0.4;

/// A batch's requests, in the layout that hosts know.
pub enum Offers<'a> {
    Bytes(&'a [u8]),
    Buffer(BufferBinding<'a>),
}

pub struct Job<'a> {
    pub verb: Verb,
    pub offers: Offers<'a>,
    pub count: usize,
    /// The size of the engine's own record of a request.
    pub request_size: usize,
    pub rounds: usize,
    pub event_capacity: usize,
    pub results: &'a Buffer,
    pub contacts: &'a Buffer,
    pub events: &'a Buffer,
}

pub struct Recorder {
    pub replica: Replica,
    pub journal: Journal,
}

impl Recorder {
    pub fn new(device: &Device, scene: &Scene) -> Result<Self, String> {
        let (mut replica, journal): (Replica, Journal) =
            (Replica::new(device, scene)?, Journal::default());
        replica.buffers.upload(device, Binding::Ledger, &[journal.edition().stamp()])?;
        replica.buffers.staging = Some(Staging::new(device)?);
        Ok(Self { replica, journal })
    }

    pub fn note(&mut self, note: Note, detour: f32) {
        self.journal.note(note);
        self.replica.tree.changes.note(empty(), 0, detour);
    }

    pub fn record(
        &mut self,
        device: &Device,
        scene: &Scene,
        job: &Job,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.update(device, scene, likely_radii(scene, job.verb), encoder)?;
        if job.count == 0 {
            encoder.clear_buffer(job.events, 0, Some(LIST_HEAD as u64));
            return Ok(());
        }
        let program: Program = program_for(scene, job.verb);
        self.prepare_buffers(device, scene, job, program, encoder)?;

        let mut guests: Vec<(Binding, BufferBinding)> = vec![
            (Binding::Results, job.results.as_entire_buffer_binding()),
            (Binding::ListedContacts, job.contacts.as_entire_buffer_binding()),
            (Binding::ListedEvents, job.events.as_entire_buffer_binding()),
        ];
        if let Offers::Buffer(offers) = &job.offers {
            guests.push((Binding::Offers, offers.clone()));
        }
        let plan: Plan = match job.verb {
            Verb::Drive => self.plan_drives(scene, job),
            _ => self.plan(scene, job, program),
        };
        self.replica.record(device, &guests, &plan, encoder)
    }

    fn prepare_buffers(
        &mut self,
        device: &Device,
        scene: &Scene,
        job: &Job,
        program: Program,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        let batch: Batch = Batch {
            edition: self.journal.edition().stamp(),
            ..self.replica.batch_of(device, scene, job.count, job.event_capacity)
        };
        let buffers: &mut Buffers = &mut self.replica.buffers;
        buffers.upload(device, Binding::Batch, &[batch])?;
        if let Offers::Bytes(bytes) = job.offers {
            buffers.upload(device, Binding::Offers, bytes)?;
        }
        let answers: usize = job.count
            * match job.verb {
                Verb::Trace => size_of::<TraceOutcome>(),
                _ => program.answer_rows() * size_of::<ContactRecord>(),
            };
        let tallies: usize = size_of::<u32>()
            * (self.replica.tree.slot_count()
                + job.count
                + job.event_capacity
                + job.count.div_ceil(LIGHT));
        let found: usize = EVENTS.size_for(job.event_capacity);
        buffers.reserve(device, Binding::Requests, job.count * job.request_size)?;
        buffers.reserve(device, Binding::Answers, answers)?;
        buffers.reserve(device, Binding::Tallies, tallies)?;
        buffers.reserve(device, Binding::Events, found)?;

        encoder.clear_buffer(buffers.get(Binding::Tallies), 0, Some(tallies as u64));
        encoder.clear_buffer(buffers.get(Binding::Events), 0, Some(LIST_HEAD as u64));
        encoder.clear_buffer(job.events, 0, Some(LIST_HEAD as u64));
        // A mover's landing shows whether its answer was written. A trace has none, and a drive
        // keeps its progress there.
        if matches!(job.verb, Verb::Trace | Verb::Drive) {
            encoder.clear_buffer(buffers.get(Binding::Answers), 0, Some(answers as u64));
        }
        if job.verb == Verb::Drive {
            reserve_berths(device, buffers, scene)?;
            encoder.clear_buffer(buffers.get(Binding::Berths), 0, Some(YARD_HEAD as u64));
        }
        Ok(())
    }

    fn plan(&mut self, scene: &Scene, job: &Job, program: Program) -> Plan {
        let (census, entity_count): (&Census, usize) =
            (&scene.entities.census, scene.entities.records.len());
        let each_request: Groups = Groups::Count(job.count.div_ceil(LIGHT));
        let moves: bool = job.verb != Verb::Trace;
        let mut plan: Plan = Plan::default();
        if moves {
            plan.add_from(program.embedded(), "count_claims", each_request, &[]);
        }
        plan.add_from(program.embedded(), "admit", each_request, &[]);
        if moves {
            self.plan_movers(&mut plan, job, program, entity_count);
        } else {
            self.replica.tree.plan_upkeep(&mut plan, job.count, entity_count);
            let each_trace: Groups = Groups::Count(job.count.div_ceil(HEAVY));
            plan.add("trace_all", each_trace, &[]);
            if census.bodies > 0 {
                plan.add_from(Program::BODIES, "sweep_all", each_trace, &[]);
            }
        }
        if census.passables + census.triggers > 0 {
            self.replica.tree.plan_sensing(&mut plan, program, job.count);
        }
        plan.add_from(program.embedded(), "report", each_request, &[]);
        if moves {
            plan.add_from(program, "commit", each_request, &[]);
            upkeep::plan_poses(&mut plan, entity_count);
        }
        if census.triggers + census.contact_receivers > 0 || program.needs == Needs::Trails {
            plan_events(&mut plan, job, program.embedded());
        }
        plan
    }

    fn plan_movers(&mut self, plan: &mut Plan, job: &Job, program: Program, entity_count: usize) {
        let tree: &mut EntityTree = &mut self.replica.tree;
        tree.plan_muster(plan, program, job.count, entity_count);
        let rounds: usize = job.rounds.min(job.count + 1);
        for done in (0..rounds).step_by(MAX_ROUNDS) {
            tree.plan_lap(plan, program, (rounds - done).min(MAX_ROUNDS));
        }
        self.note_detour(job, entity_count);
    }

    fn plan_drives(&mut self, scene: &Scene, job: &Job) -> Plan {
        let (hosted, entity_count) = (Program::DRIVES.embedded(), scene.entities.records.len());
        let planner = DrivePlanner { drives: job.count, entity_count };
        let each_request: Groups = Groups::Count(job.count.div_ceil(LIGHT));
        let mut plan: Plan = Plan::default();
        plan.add_from(hosted, "count_claims", each_request, &[]);
        plan.add_from(hosted, "admit", each_request, &[]);
        planner.plan_reaches(&mut plan, &mut self.replica.tree);
        planner.plan_side_by_side(&mut plan, job.rounds.min(job.count));
        planner.plan_one_by_one(&mut plan, 1);
        // Takes back a batch that the driver has cut short.
        planner.plan_recall(&mut plan);
        plan.add_from(hosted, "report", each_request, &[]);
        planner.plan_close(&mut plan);
        upkeep::plan_poses(&mut plan, entity_count);
        if scene.entities.census.contact_receivers > 0 {
            plan_events(&mut plan, job, hosted);
        }
        self.note_detour(job, entity_count);
        plan
    }

    fn note_detour(&mut self, job: &Job, entity_count: usize) {
        let share: f32 = job.count as f32 / entity_count.max(job.count) as f32;
        self.replica.tree.changes.note(empty(), 0, USUAL_DETOUR * share);
    }
}

/// Any request may turn out to want polygons.
fn program_for(scene: &Scene, verb: Verb) -> Program {
    let pushes: bool = verb != Verb::Trace && scene.rules.lowest_push < f32::MAX;
    let needs: Needs = if pushes { Needs::Trails } else { Needs::Polygons };
    Program::new(verb, verb.contact_room(&scene.rules), needs)
}

fn plan_events(plan: &mut Plan, job: &Job, program: Program) {
    let each_request: Groups = Groups::Count(job.count.div_ceil(LIGHT));
    let each_event: Groups = Groups::Count(job.event_capacity.div_ceil(LIGHT).max(1));
    for (kernel, groups) in [
        ("chain_events", each_event),
        ("drop_repeats", each_event),
        ("count_events", each_request),
        ("sum_events", Groups::Count(1)),
        ("list_contact_events", each_request),
        ("list_found_events", each_event),
    ] {
        plan.add_from(program, kernel, groups, &[]);
    }
}
