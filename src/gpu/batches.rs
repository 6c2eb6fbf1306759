//! Turns a batch into submissions, as a rule only one, and reads its results.

use std::ops::Range;
use std::time::Instant;

use bytemuck::Pod;
use wgpu::CommandEncoder;

use super::buffers::{Batch, Binding, Buffers, MAX_ROUNDS, QueueHead};
use super::device::Device;
use super::kernels::{Groups, Plan};
use super::lists::{Collection, EVENTS};
use super::parts::{ByRank, in_parts, longest_part};
use super::planner::Planner;
use super::profiler::Profiler;
use super::rays::{mover_radii, query_radii};
use super::readback::Readback;
use super::replica::Replica;
use super::workload::Workload;
use crate::answers::Answers;
use crate::operation::{Operation, RequestKind, is_worth_another_guess, optimism_for};
use crate::query::Query;
use crate::records::{ContactRecord, Course, EventRecord, FINISHED, Outcome, SteerRecord};
use crate::scene::Scene;

/// Rounds planned beyond those that the last batch used. An empty round costs two dispatches.
const SPARE_ROUNDS: usize = 3;

pub const CUT_SHORT: &str =
    "the driver ended a shader early, as some do for a very long walk or very many obstacles";

pub struct Batches {
    pub replica: Replica,
    rounds: usize,
    profiler: Option<Profiler>,
}

/// What a submission reports beside its answers.
pub struct Counters {
    pub queue: QueueHead,
    pub events: usize,
    strays: usize,
}

/// How an attempt at a batch comes by its swept AABBs. The default is certain.
#[derive(Clone, Copy, Default)]
pub struct Guess {
    optimism: u32,
    keeps_aabbs: bool,
}

impl Batches {
    pub fn new(device: &Device) -> Self {
        Self { replica: Replica::new(device), rounds: MAX_ROUNDS, profiler: None }
    }

    /// Returns the profiler that it replaces.
    pub fn set_profiler(&mut self, new: Option<Profiler>) -> Option<Profiler> {
        self.replica.kernels.stamps = new.as_ref().and_then(|new| new.stamps.clone());
        std::mem::replace(&mut self.profiler, new)
    }

    /// Starts afresh after a failure, since what the device holds may be half of an upload or of a
    /// batch.
    pub fn forget_scene(&mut self, device: &Device) {
        self.replica.distrust();
        self.replica.buffers.renew(device);
    }

    pub fn query<Q: Query>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[Q],
        outcomes: &mut [Q::Outcome],
        events: &mut Vec<EventRecord>,
    ) -> Result<(), String> {
        self.prepare_rays(device, scene, query_radii(scene, requests))?;
        let work = Workload::of_queries(scene, requests);
        let longest = longest_part(device, size_of::<Q>().max(size_of::<Q::Outcome>()));
        in_parts(requests.len(), longest, events, |part, events| {
            self.upload(device, scene, &requests[part.clone()], part.len(), Guess::default())?;
            let mut planner = Planner::new(&mut self.replica.bvh, scene, work.part(part.len()));
            planner.queries(device);
            let (plan, outcomes) = (planner.plan, &mut outcomes[part]);
            let counters = self.submit(device, plan, true, outcomes)?;
            self.collect_events(device, outcomes.iter().map(Q::status), counters.events, events)
        })
    }

    /// Submits queries that fit one part and have no events, and does not wait for their outcomes.
    pub fn submit_queries<Q: Query>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[Q],
    ) -> Result<Readback, String> {
        self.prepare_rays(device, scene, query_radii(scene, requests))?;
        self.upload(device, scene, requests, requests.len(), Guess::default())?;
        let work = Workload::of_queries(scene, requests);
        let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
        planner.queries(device);
        let (plan, size) = (planner.plan, requests.len() * size_of::<Q::Outcome>());
        let encoder = self.encode(device, plan, true, size)?;
        self.replica.buffers.submit(device, encoder, &[(Binding::Answers, size)])
    }

    /// Each actor needs the bearings of all, so these are never split. They take less room than the
    /// entities do.
    pub fn steer(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[SteerRecord],
        courses: &mut [Course],
    ) -> Result<(), String> {
        self.upload(device, scene, requests, requests.len(), Guess::default())?;
        let work = Workload::new(scene, RequestKind::Steer, requests.len());
        let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
        planner.courses(device);
        let plan = planner.plan;
        self.submit(device, plan, true, courses)?;
        if courses.iter().all(|course| course.status == FINISHED) {
            Ok(())
        } else {
            Err(CUT_SHORT.to_owned())
        }
    }

    pub fn run<O: Operation>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[O],
        answers: &mut Answers,
    ) -> Result<(), String> {
        self.prepare_rays(device, scene, mover_radii(scene, requests))?;
        let work = Workload::of_movers(scene, requests);
        let stride = work.program.answer_rows();
        answers.prepare(requests.len(), stride);
        let longest = longest_part(device, work.program.answer_size());
        let mut by_rank: Option<ByRank<O>> = None;
        let run_part = |part: Range<usize>, events: &mut Vec<EventRecord>| {
            let rows = &mut answers.rows[part.start * stride..part.end * stride];
            let own = if part.len() == requests.len() {
                requests
            } else {
                let sort = || ByRank::new(requests, scene.rules.seed);
                &by_rank.get_or_insert_with(sort).requests[part]
            };
            let optimism = optimism_for(&scene.entities.records, own);
            let mut guess = Guess { optimism, keeps_aabbs: false };
            let mut failed = 0;
            let count = loop {
                self.upload(device, scene, own, own.len(), guess)?;
                let counters =
                    self.submit_until_landed(device, scene, work.part(own.len()), rows)?;
                if counters.strays == 0 {
                    break counters.events;
                }
                failed += 1;
                guess = match is_worth_another_guess(optimism, failed, counters.strays, own.len()) {
                    true => Guess { optimism, keeps_aabbs: true },
                    false => Guess::default(),
                };
            };
            let status =
                |row: &ContactRecord| -> u32 { bytemuck::cast_ref::<_, Outcome>(row).status };
            self.collect_events(device, rows.iter().step_by(stride).map(status), count, events)
        };
        in_parts(requests.len(), longest, &mut answers.events, run_part)?;
        if let Some(by_rank) = by_rank {
            by_rank.restore(&mut answers.places, &mut answers.events);
        }
        Ok(())
    }

    fn collect_events(
        &mut self,
        device: &Device,
        mut statuses: impl Iterator<Item = u32>,
        count: usize,
        events: &mut Vec<EventRecord>,
    ) -> Result<Collection, String> {
        if statuses.any(|status| status & FINISHED == 0) {
            return Err(CUT_SHORT.to_owned());
        }
        self.reading(|buffers| EVENTS.collect(device, buffers, count, events))
    }

    pub fn reading<T>(&mut self, read: impl FnOnce(&mut Buffers) -> T) -> T {
        let (start, before) = (self.clock(), self.replica.buffers.bytes_read);
        let value = read(&mut self.replica.buffers);
        if let Some((profiler, start)) = self.profiler.as_mut().zip(start) {
            profiler.finish_readback(start, self.replica.buffers.bytes_read - before);
        }
        value
    }

    /// The time, but only for a profiler, since a browser has no `Instant`.
    fn clock(&self) -> Option<Instant> {
        self.profiler.is_some().then(Instant::now)
    }

    /// One submission is the rule. A heap of hundreds needs more, and so do movers that meet many
    /// obstacles.
    fn submit_until_landed(
        &mut self,
        device: &Device,
        scene: &Scene,
        work: Workload,
        rows: &mut [ContactRecord],
    ) -> Result<Counters, String> {
        let (mut unfinished, mut is_first) = (work.count as u32, true);
        loop {
            let rounds = self.rounds_for(work.count);
            let mut planner = Planner::new(&mut self.replica.bvh, scene, work);
            if is_first {
                planner.find_neighbours()
            } else {
                planner.resume()
            }
            planner.rounds(rounds);
            planner.commit();
            let plan = planner.plan;
            let counters = self.submit(device, plan, is_first, rows)?;
            if counters.queue.unfinished >= unfinished {
                return Err(CUT_SHORT.to_owned());
            }
            self.learn_rounds(&counters.queue, rounds);
            if counters.queue.unfinished == 0 {
                return Ok(counters);
            }
            (unfinished, is_first) = (counters.queue.unfinished, false);
        }
    }

    /// The longest chain of waiting movers grows with the logarithm of a crowd's size.
    fn rounds_for(&self, movers: usize) -> usize {
        self.rounds.max(movers.ilog2() as usize + SPARE_ROUNDS).min(movers + 1)
    }

    /// Notes the rounds that were used, since the next batch is likely to be much like this one.
    fn learn_rounds(&mut self, queue: &QueueHead, planned: usize) {
        let used = queue.lengths.iter().take_while(|&&length| length > 0).count();
        let wanted = if used == planned { 2 * used } else { used + SPARE_ROUNDS };
        self.rounds = wanted.max(self.rounds * 7 / 8).min(MAX_ROUNDS);
    }

    pub fn prepare_rays(
        &mut self,
        device: &Device,
        scene: &Scene,
        radii: impl Iterator<Item = f32>,
    ) -> Result<(), String> {
        let Replica { rays, buffers, .. } = &mut self.replica;
        if rays.must_rebuild(device, scene, radii) {
            let mut encoder: CommandEncoder =
                device.device.create_command_encoder(&Default::default());
            rays.rebuild(device, buffers, scene, &mut encoder)?;
            device.queue.submit([encoder.finish()]);
        }
        Ok(())
    }

    pub fn upload<T: Pod>(
        &mut self,
        device: &Device,
        scene: &Scene,
        requests: &[T],
        threads: usize,
        guess: Guess,
    ) -> Result<(), String> {
        let (start, before) = (self.clock(), self.replica.buffers.bytes_written);
        let replica = &mut self.replica;
        replica.bvh.upload(device, &mut replica.buffers, &scene.entities)?;
        replica.upload_geometry(device, scene)?;
        let batch = Batch {
            optimism: guess.optimism,
            keeps_aabbs: guess.keeps_aabbs.into(),
            ..replica.batch_of(device, scene, threads, EVENTS.capacity(&replica.buffers))
        };
        let buffers = &mut replica.buffers;
        buffers.upload(device, Binding::Batch, &[batch])?;
        buffers.upload(device, Binding::Events, &[0_u32; 2])?;
        buffers.upload(device, Binding::Requests, requests)?;
        self.profiler.as_mut().zip(start).map_or(Ok(()), |(profiler, start)| {
            profiler.finish_upload(device, start, buffers.bytes_written - before)
        })
    }

    /// Runs the plan and reads the answers.
    pub fn submit<T: Pod>(
        &mut self,
        device: &Device,
        plan: Plan,
        clears: bool,
        answers: &mut [T],
    ) -> Result<Counters, String> {
        let (size, head_size) = (size_of_val(answers), size_of::<QueueHead>());
        let encoder = self.encode(device, plan, clears, size)?;
        let starts = [
            (Binding::Answers, size),
            (Binding::Queue, head_size),
            (Binding::Events, size_of::<[u32; 2]>()),
        ];
        let read = |bytes: &[u8]| -> Counters {
            bytemuck::cast_slice_mut(answers).copy_from_slice(&bytes[..size]);
            let (queue, events) = bytes[size..].split_at(head_size);
            let [events, strays]: [u32; 2] = bytemuck::pod_read_unaligned(events);
            let queue = bytemuck::pod_read_unaligned(queue);
            Counters { queue, events: events as usize, strays: strays as usize }
        };
        self.reading(|buffers| buffers.read_back(device, encoder, &starts, read))
    }

    /// Records a plan with `size` bytes of answers. Clearing them first keeps one that was never
    /// written from passing as finished.
    fn encode(
        &mut self,
        device: &Device,
        mut plan: Plan,
        clears: bool,
        size: usize,
    ) -> Result<CommandEncoder, String> {
        self.replica.buffers.reserve(device, Binding::Answers, size)?;
        let mut encoder: CommandEncoder = device.device.create_command_encoder(&Default::default());
        if clears {
            encoder.clear_buffer(self.replica.buffers.get(Binding::Answers), 0, Some(size as u64));
        }
        self.replica.buffers.number_plan(device);
        plan.add("finish_plan", Groups::Count(1), &[]);
        self.replica.record(device, &[], &plan, &mut encoder)?;
        if let Some(profiler) = &mut self.profiler {
            profiler.run_kernels(device, encoder, plan.dispatch_count())?;
            encoder = device.device.create_command_encoder(&Default::default());
        }
        Ok(encoder)
    }
}
