//! Runs requests on many threads, with the results of their serial order.
//!
//! A mover may go once every mover with an earlier turn, whose reach meets its own, has landed.
//! Each thread takes a compact patch of the crowd and moves all in it who can go. The few who wait
//! on another patch go in the next round.

use super::hindsight::Hindsight;
use super::stage::{Events, Stage};
use super::traversal::traverse_bounds;
use super::view::View;
use super::workers::Workers;
use crate::math::tidy3;
use crate::motion::filter::{Sight, mover_sight};
use crate::motion::journey::Journey;
use crate::motion::sensors::{Line, Passable};
use crate::operation::{Actor, Operation};
use crate::records::{ContactRecord, EntityRecord, EventRecord, NONE, Node, Outcome, TURNED};
use crate::shapes::bounds::Bounds;

/// Movers in a patch.
const PATCH: usize = 512;

/// With more neighbours than this, a mover asks the tree each time.
const MAX_NEIGHBOURS: usize = 15;

/// This many movers or fewer simply go in turn.
const FEW: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Job {
    pub request: u32,
    neighbours: [u32; MAX_NEIGHBOURS],
    /// `None` if they were not listed.
    neighbour_count: Option<u8>,
    /// A bit for each neighbour that goes first.
    earlier: u16,
    done: bool,
}

impl Job {
    #[inline]
    pub fn assign(&mut self, request: u32) {
        (self.request, self.neighbour_count, self.done) = (request, None, false);
    }

    fn neighbours(&self) -> Option<&[u32]> {
        self.neighbour_count.map(|count: u8| &self.neighbours[..usize::from(count)])
    }
}

#[derive(Clone, Copy)]
pub struct Batch<'a, 'e, O> {
    pub stage: Stage<'a>,
    /// A tree that holds each mover's whole reach.
    pub nodes: &'a [Node],
    pub requests: &'a [O],
    /// Each job has this many rows, for its outcome and its contacts.
    pub stride: usize,
    pub events: &'a Events<'e>,
}

impl<O: Operation> Batch<'_, '_, O> {
    /// `jobs` run fastest in spatial order. `waiting` is scratch space.
    pub fn run(
        &self,
        workers: &Workers,
        jobs: &mut [Job],
        rows: &mut [ContactRecord],
        waiting: &mut Vec<u32>,
    ) {
        waiting.clear();
        waiting.extend(0..jobs.len() as u32);
        let mut is_first_round: bool = true;
        while waiting.len() > FEW {
            let run_patch = |patch: &mut [Job], rows: &mut [ContactRecord]| {
                self.run_patch(patch, rows, is_first_round);
            };
            workers.for_chunks_with_rows((jobs, rows), self.stride, PATCH, run_patch);
            is_first_round = false;
            let before: usize = waiting.len();
            waiting.retain(|&job: &u32| !jobs[job as usize].done);
            // In a heap everyone waits for everyone, and more rounds would only cost time.
            if waiting.len() > before - before / 8 {
                break;
            }
        }
        waiting
            .sort_unstable_by_key(|&job: &u32| self.stage.turn(self.entity(&jobs[job as usize])));
        let mut journey: Journey = Journey::default();
        for &job in waiting.iter() {
            let own_rows: &mut [ContactRecord] = &mut rows[job as usize * self.stride..];
            self.run_job(&mut jobs[job as usize], own_rows, &mut journey);
        }
    }

    /// Adds what each mover's line senses to its outcome. `nodes` must be the sensors' tree.
    pub fn sense(&self, workers: &Workers, jobs: &mut [Job], rows: &mut [ContactRecord]) {
        let sense_patch = |patch: &mut [Job], rows: &mut [ContactRecord]| {
            for (job, own_rows) in patch.iter().zip(rows.chunks_mut(self.stride)) {
                let outcome: &mut Outcome = bytemuck::cast_mut(&mut own_rows[0]);
                let &EntityRecord { position: start, trigger_range: range, .. }: &EntityRecord =
                    self.stage.record(self.entity(job));
                let line: Line = Line { start, delta: tidy3(outcome.position - start), range };
                let hindsight: Hindsight =
                    Hindsight { stage: self.stage, nodes: self.nodes, sight: self.sight(job) };
                let passable: Passable = hindsight.sense(&line, job.request, self.events);
                outcome.status |= passable.status;
                outcome.passable = passable.entity;
            }
        };
        workers.for_chunks_with_rows((jobs, rows), self.stride, PATCH, sense_patch);
    }

    fn run_patch(&self, patch: &mut [Job], rows: &mut [ContactRecord], is_first_round: bool) {
        let mut journey: Journey = Journey::default();
        // Returns whether the job is done.
        let mut try_job = |index: usize, job: &mut Job| -> bool {
            if !job.done && self.is_ready(job) {
                self.run_job(job, &mut rows[index * self.stride..], &mut journey);
            }
            job.done
        };
        let mut waiting: [u16; PATCH] = [0; PATCH];
        let mut count: usize = 0;
        for (index, job) in patch.iter_mut().enumerate() {
            if is_first_round {
                self.find_neighbours(job);
            }
            waiting[count] = index as u16;
            count += usize::from(!try_job(index, job));
        }
        let mut before: usize = patch.len();
        while 0 < count && count < before {
            (before, count) = (count, 0);
            for place in 0..before {
                let index: u16 = waiting[place];
                waiting[count] = index;
                count += usize::from(!try_job(index.into(), &mut patch[usize::from(index)]));
            }
        }
    }

    fn run_job(&self, job: &mut Job, rows: &mut [ContactRecord], journey: &mut Journey) {
        let Self { stage, nodes, .. }: Self = *self;
        let view: View =
            View { stage, nodes, sight: self.sight(job), neighbours: job.neighbours() };
        let push = |ContactRecord { point, entity, normal, .. }: ContactRecord| {
            self.events.add(EventRecord { point, receiver: entity, normal, request: job.request });
        };
        let actor: Actor = stage.actor(view.sight.me);
        let outcome: Outcome = self.request(job).perform(&view, actor, journey, push);
        rows[0] = bytemuck::cast(outcome);
        for (row, contact) in rows[1..].iter_mut().zip(&journey.contacts) {
            *row = *contact;
        }
        stage.landings[view.sight.me as usize].land(outcome.position, outcome.status & TURNED != 0);
        job.done = true;
    }

    fn find_neighbours(&self, job: &mut Job) {
        let me: u32 = self.entity(job);
        let turn: u32 = self.stage.turn(me);
        let mut count: usize = 0;
        job.earlier = 0;
        self.within_reach(job.request, |entity: u32| {
            if count < MAX_NEIGHBOURS {
                job.neighbours[count] = entity;
                job.earlier |= u16::from(self.goes_before(entity, turn)) << count;
            }
            count += usize::from(entity != me);
            count <= MAX_NEIGHBOURS
        });
        job.neighbour_count = (count <= MAX_NEIGHBOURS).then_some(count as u8);
    }

    #[inline]
    fn is_ready(&self, job: &mut Job) -> bool {
        if job.neighbour_count.is_none() {
            let turn: u32 = self.stage.turn(self.entity(job));
            let mut ready: bool = true;
            self.within_reach(job.request, |entity: u32| {
                ready = !self.goes_before(entity, turn) || self.has_landed(entity);
                ready
            });
            return ready;
        }
        while job.earlier != 0
            && self.has_landed(job.neighbours[job.earlier.trailing_zeros() as usize])
        {
            job.earlier &= job.earlier - 1;
        }
        job.earlier == 0
    }

    #[inline]
    fn within_reach(&self, request: u32, visit: impl FnMut(u32) -> bool) {
        let request: &O = &self.requests[request as usize];
        let reach: Bounds =
            request.reach(&self.stage.scene.geometry.pool, self.stage.actor(request.entity()));
        traverse_bounds(self.stage.simd, self.nodes, &reach, visit);
    }

    #[inline]
    fn goes_before(&self, entity: u32, turn: u32) -> bool {
        (self.stage.request_of(entity) != NONE) & (self.stage.turn(entity) < turn)
    }

    #[inline]
    fn has_landed(&self, entity: u32) -> bool {
        self.stage.landings[entity as usize].position().is_some()
    }

    #[inline]
    fn sight(&self, job: &Job) -> Sight {
        let me: u32 = self.entity(job);
        mover_sight(self.request(job).filtering(), me, self.stage.record(me))
    }

    #[inline]
    fn request(&self, job: &Job) -> &O {
        &self.requests[job.request as usize]
    }

    #[inline]
    fn entity(&self, job: &Job) -> u32 {
        self.request(job).entity()
    }
}
