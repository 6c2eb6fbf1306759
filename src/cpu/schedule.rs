//! Runs moves on many threads, with the results of their serial order.
//!
//! A mover may go once every mover with an earlier turn, whose reach meets its own, has landed.
//! Each thread takes a compact patch of the crowd and moves all in it who can go. The few who wait
//! on another patch go in the next round.

use super::view::View;
use super::walk::walk_bounds;
use super::workers::Workers;
use crate::motion::mover::{reach_of, run_move, turn_of};
use crate::records::{EntityRecord, MoveOutcome, MoveRecord, NONE};
use crate::shapes::bounds::Bounds;

/// Movers in a patch.
const PATCH: usize = 512;

/// With more neighbours than this, a mover asks the tree each time.
const MAX_NEIGHBOURS: usize = 15;

/// This many movers or fewer simply go in turn.
const FEW: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Job {
    pub outcome: MoveOutcome,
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

pub struct Batch<'a> {
    /// Its tree holds each mover's whole reach.
    pub view: View<'a>,
    pub requests: &'a [MoveRecord],
}

impl Batch<'_> {
    /// `jobs` run fastest in spatial order. `waiting` is scratch space.
    pub fn run(&self, workers: &Workers, jobs: &mut [Job], waiting: &mut Vec<u32>) {
        waiting.clear();
        waiting.extend(0..jobs.len() as u32);
        let mut is_first_round: bool = true;
        while waiting.len() > FEW {
            workers.for_chunks(jobs, PATCH, |_: usize, patch: &mut [Job]| {
                self.run_patch(patch, is_first_round);
            });
            is_first_round = false;
            let before: usize = waiting.len();
            waiting.retain(|&job: &u32| !jobs[job as usize].done);
            // In a heap everyone waits for everyone, and more rounds would only cost time.
            if waiting.len() > before - before / 8 {
                break;
            }
        }
        waiting
            .sort_unstable_by_key(|&job: &u32| self.turn(self.request(&jobs[job as usize]).entity));
        for &job in waiting.iter() {
            self.run_job(&mut jobs[job as usize]);
        }
    }

    fn run_patch(&self, patch: &mut [Job], is_first_round: bool) {
        let mut waiting: [u16; PATCH] = [0; PATCH];
        let mut count: usize = 0;
        for (index, job) in patch.iter_mut().enumerate() {
            if is_first_round {
                self.find_neighbours(job);
            }
            waiting[count] = index as u16;
            count += usize::from(!self.try_job(job));
        }
        let mut before: usize = patch.len();
        while 0 < count && count < before {
            (before, count) = (count, 0);
            for place in 0..before {
                let index: u16 = waiting[place];
                waiting[count] = index;
                count += usize::from(!self.try_job(&mut patch[usize::from(index)]));
            }
        }
    }

    /// Returns whether the job is done.
    #[inline]
    fn try_job(&self, job: &mut Job) -> bool {
        if !job.done && self.is_ready(job) {
            self.run_job(job);
        }
        job.done
    }

    fn run_job(&self, job: &mut Job) {
        let request: &MoveRecord = self.request(job);
        let view: View = View { me: request.entity, neighbours: job.neighbours(), ..self.view };
        job.outcome = run_move(&view, self.entity(request), request, view.scene.push_out);
        job.done = true;
        self.view.landings[request.entity as usize].land(job.outcome.position);
    }

    fn find_neighbours(&self, job: &mut Job) {
        let request: &MoveRecord = self.request(job);
        let turn: u32 = self.turn(request.entity);
        let mut count: usize = 0;
        job.earlier = 0;
        self.within_reach(request, |entity: u32| {
            if count < MAX_NEIGHBOURS {
                job.neighbours[count] = entity;
                job.earlier |= u16::from(self.goes_before(entity, turn)) << count;
            }
            count += usize::from(entity != request.entity);
            count <= MAX_NEIGHBOURS
        });
        job.neighbour_count = (count <= MAX_NEIGHBOURS).then_some(count as u8);
    }

    #[inline]
    fn is_ready(&self, job: &mut Job) -> bool {
        if job.neighbour_count.is_none() {
            let request: &MoveRecord = self.request(job);
            let turn: u32 = self.turn(request.entity);
            let mut ready: bool = true;
            self.within_reach(request, |entity: u32| {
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
    fn within_reach(&self, request: &MoveRecord, visit: impl FnMut(u32) -> bool) {
        let reach: Bounds = reach_of(self.entity(request), request, self.view.scene.push_out);
        walk_bounds(self.view.simd, self.view.entity_nodes, &reach, visit);
    }

    #[inline]
    fn goes_before(&self, entity: u32, turn: u32) -> bool {
        (self.view.landings[entity as usize].request != NONE) & (self.turn(entity) < turn)
    }

    #[inline]
    fn has_landed(&self, entity: u32) -> bool {
        self.view.landings[entity as usize].position().is_some()
    }

    #[inline]
    fn turn(&self, entity: u32) -> u32 {
        turn_of(entity, self.view.scene.seed)
    }

    #[inline]
    fn request(&self, job: &Job) -> &MoveRecord {
        &self.requests[job.request as usize]
    }

    #[inline]
    fn entity(&self, request: &MoveRecord) -> &EntityRecord {
        &self.view.scene.entities.records[request.entity as usize]
    }
}
