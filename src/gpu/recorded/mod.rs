//! Batches in a host's encoder. Nothing here submits, waits or maps, so the device alone knows the
//! poses, and checks the requests. Counterparts: `shaders/embed`.

mod contacts;
mod journal;
mod repertoire;
pub mod sync;

use std::iter::empty;

use wgpu::{Buffer, BufferBinding, CommandEncoder};

use super::buffers::{Batch, Binding, LIGHT, LIST_HEAD};
use super::device::Device;
use super::drives::{SCRATCH_HEAD, reserve_participants};
use super::kernels::{Groups, Plan};
use super::lists::EVENTS;
use super::planner::Planner;
use super::rays::likely_radii;
use super::replica::Replica;
use super::serials::Signature;
use super::shaders::{Needs, Program};
use super::staging::Staging;
use super::workload::Workload;
use crate::operation::RequestKind;
use crate::records::WalkRecord;
use crate::scene::Scene;
pub use contacts::{ContactLists, keys_size};
pub use journal::{Journal, Note, Version};
pub use repertoire::kernels_for;

/// What a batch of all entities is taken to add to the disorder of their BVH. With it, one in about
/// nine such batches sorts.
const USUAL_DETOUR: f32 = 0.4;

/// A batch's requests, in the layout that hosts know.
pub enum HostRequests<'a> {
    Bytes(&'a [u8]),
    Buffer(BufferBinding<'a>),
}

pub struct Job<'a> {
    pub kind: RequestKind,
    pub host_requests: HostRequests<'a>,
    pub count: usize,
    /// The size of the engine's own record of a request.
    pub request_size: usize,
    pub rounds: usize,
    pub event_capacity: usize,
    pub finding_room: usize,
    pub results: &'a Buffer,
    pub contacts: &'a Buffer,
    pub events: &'a Buffer,
    pub signature: &'a Signature,
}

/// What the plan of a job depends on.
struct Outline {
    kind: RequestKind,
    count: usize,
    rounds: usize,
    event_capacity: usize,
}

impl Outline {
    fn of(&Job { kind, count, rounds, event_capacity, .. }: &Job) -> Self {
        Self { kind, count, rounds, event_capacity }
    }

    /// A steered step ends with a walk, whose records are its largest.
    fn workload(&self, scene: &Scene) -> Workload {
        let last = if self.kind == RequestKind::Steer { RequestKind::Walk } else { self.kind };
        Workload::unseen(scene, last, self.count)
    }
}

pub struct Recorder {
    pub replica: Replica,
    pub journal: Journal,
}

impl Recorder {
    pub fn new(device: &Device, scene: &Scene) -> Result<Self, String> {
        let (mut replica, journal) = (Replica::new(device), Journal::default());
        replica.upload_geometry(device, scene)?;
        replica.buffers.upload(device, Binding::HeldVersion, &[journal.version().stamp()])?;
        replica.buffers.staging = Some(Staging::new(device)?);
        Ok(Self { replica, journal })
    }

    pub fn note(&mut self, note: Note, detour: f32) {
        self.journal.note(note);
        self.replica.bvh.changes.note(empty(), 0, detour);
    }

    pub fn record(
        &mut self,
        device: &Device,
        scene: &Scene,
        job: &Job,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        self.update(device, scene, likely_radii(scene, job.kind), encoder)?;
        if job.count == 0 {
            encoder.clear_buffer(job.events, 0, Some(LIST_HEAD as u64));
            job.signature.write(device, &mut self.replica.buffers)?;
            self.replica.buffers.flush(encoder);
            return Ok(());
        }
        let outline = Outline::of(job);
        let work = Workload { finding_room: job.finding_room, ..outline.workload(scene) };
        self.prepare_buffers(device, scene, job, &work, encoder)?;

        let mut overrides = vec![
            (Binding::Results, job.results.as_entire_buffer_binding()),
            (Binding::ListedContacts, job.contacts.as_entire_buffer_binding()),
            (Binding::ListedEvents, job.events.as_entire_buffer_binding()),
            job.signature.begin(device, &mut self.replica.buffers)?,
        ];
        if let HostRequests::Buffer(host_requests) = &job.host_requests {
            overrides.push((Binding::HostRequests, host_requests.clone()));
        }
        let planner = Planner::new(&mut self.replica.bvh, scene, work);
        let plan = plan_job(planner, device, scene, &outline);
        if !job.kind.is_query() {
            let share = job.count as f32 / scene.entities.records.len().max(job.count) as f32;
            self.replica.bvh.changes.note(empty(), 0, USUAL_DETOUR * share);
        }
        self.replica.record(device, &overrides, &plan, encoder)
    }

    fn prepare_buffers(
        &mut self,
        device: &Device,
        scene: &Scene,
        job: &Job,
        work: &Workload,
        encoder: &mut CommandEncoder,
    ) -> Result<(), String> {
        let batch = Batch {
            version: self.journal.version().stamp(),
            ..self.replica.batch_of(device, scene, job.count, job.event_capacity)
        };
        let buffers = &mut self.replica.buffers;
        buffers.upload(device, Binding::Batch, &[batch])?;
        if let HostRequests::Bytes(bytes) = job.host_requests {
            buffers.upload(device, Binding::HostRequests, bytes)?;
        }
        let answers = work.answers_size();
        let tallies = size_of::<u32>()
            * (self.replica.bvh.slot_count()
                + job.count
                + job.event_capacity
                + job.count.div_ceil(LIGHT));
        let found = EVENTS.size_for(job.event_capacity);
        buffers.reserve(
            device,
            Binding::Requests,
            job.count * job.request_size.max(size_of::<WalkRecord>()),
        )?;
        buffers.reserve(device, Binding::Answers, answers)?;
        buffers.reserve(device, Binding::Tallies, tallies)?;
        buffers.reserve(device, Binding::Events, found)?;

        encoder.clear_buffer(buffers.get(Binding::Tallies), 0, Some(tallies as u64));
        encoder.clear_buffer(buffers.get(Binding::Events), 0, Some(LIST_HEAD as u64));
        encoder.clear_buffer(job.events, 0, Some(LIST_HEAD as u64));
        // A mover's landing shows whether its answer was written. A query has none, and a drive
        // keeps its progress there.
        if job.kind.is_query() || job.kind == RequestKind::Drive {
            encoder.clear_buffer(buffers.get(Binding::Answers), 0, Some(answers as u64));
        }
        if job.kind == RequestKind::Drive {
            reserve_participants(device, buffers, scene)?;
            encoder.clear_buffer(buffers.get(Binding::Participants), 0, Some(SCRATCH_HEAD as u64));
        }
        Ok(())
    }
}

/// Wraps a batch's own stages in two more: one checks the host's requests, and one lists the results.
fn plan_job(mut planner: Planner, device: &Device, scene: &Scene, job: &Outline) -> Plan {
    let (hosted, census) = (planner.work.program.embedded(), &scene.entities.census);
    let (steers, steering) = (job.kind == RequestKind::Steer, Program::STEERING.embedded());
    let admission = if steers { steering } else { hosted };
    if !job.kind.is_query() {
        planner.for_requests(admission, "count_claims", LIGHT);
    }
    planner.for_requests(admission, "admit", LIGHT);
    if steers {
        plan_steering(&mut planner, device, scene, job);
    }
    if job.kind.is_query() {
        planner.queries(device);
        planner.for_requests(hosted, "report", LIGHT);
    } else if job.kind == RequestKind::Drive {
        planner.enlist_drives();
        planner.drive_rounds(job.rounds.min(job.count), 1);
        planner.recall_drives();
        planner.for_requests(hosted, "report", LIGHT);
        planner.close_drives();
    } else {
        planner.find_neighbours();
        planner.rounds(job.rounds.min(job.count + 1));
        planner.for_requests(hosted, "report", LIGHT);
        planner.commit();
    }
    if steers {
        planner.for_requests(steering, "close_steps", LIGHT);
    }
    if !job.kind.is_query() {
        sync::plan_poses(&mut planner.plan, planner.entity_count);
    }
    let fires_triggers = planner.work.senses && census.triggers > 0;
    let sends_events = fires_triggers
        || census.contact_receivers > 0
        || planner.work.program.needs == Needs::Trails;
    if sends_events && !job.kind.is_survey() {
        plan_events(&mut planner.plan, job, hosted);
    }
    planner.plan.add("finish_plan", Groups::Count(1), &[]);
    planner.plan
}

/// Chooses the courses and makes their turns, and leaves their walks as the batch's requests.
fn plan_steering(planner: &mut Planner, device: &Device, scene: &Scene, job: &Outline) {
    let steering = Program::STEERING.embedded();
    planner.courses(device);
    planner.for_requests(steering, "keep_courses", LIGHT);
    planner.for_requests(steering, "ask_rotations", LIGHT);
    let walks =
        std::mem::replace(&mut planner.work, Workload::new(scene, RequestKind::Rotate, job.count));
    planner.find_neighbours();
    planner.rounds(job.rounds.min(job.count + 1));
    planner.commit();
    planner.work = walks;
    planner.for_requests(steering, "ask_walks", LIGHT);
}

fn plan_events(plan: &mut Plan, job: &Outline, program: Program) {
    let each_request = Groups::Count(job.count.div_ceil(LIGHT));
    let each_event = Groups::Count(job.event_capacity.div_ceil(LIGHT).max(1));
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
