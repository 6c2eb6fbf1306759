//! Runs requests on many threads, with the results of their serial order.
//!
//! A mover may go once all with a lower rank, that it can meet within its swept AABB, have landed.
//! Each thread takes a compact patch of the crowd and moves all in it who can go. The few who wait
//! on another patch go in the next round.

use arrayvec::ArrayVec;

use super::entity_bvh::EntityBvh;
use super::neighbours::{GROUP, NeighbourFinder, Neighbours, Vicinity};
use super::sensor_pass::{SensorPass, may_sense};
use super::shortcut::Shortcut;
use super::stage::{Collector, Stage};
use super::view::View;
use super::workers::Workers;
use crate::math::flush3;
use crate::motion::filter::{Sight, mover_sight};
use crate::motion::move_state::MoveState;
use crate::motion::sensors::Line;
use crate::motion::swept_aabb::{CERTAIN, NO_LONG_WAY, footprint, has_strayed};
use crate::operation::{Operation, RequestKind};
use crate::prefetch::prefetch;
use crate::records::{ContactRecord, EntityRecord, EventRecord, Outcome};
use crate::shapes::aabb::Aabb;

/// Movers in a patch.
const PATCH: usize = 512;

/// This many movers or fewer simply go one by one.
const FEW: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Job {
    pub request: u32,
    pub done: bool,
}

#[derive(Clone, Copy)]
pub struct Batch<'a, 'e, O> {
    pub stage: Stage<'a>,
    /// The BVH that holds each mover's swept AABB.
    pub bvh: &'a EntityBvh,
    pub requests: &'a [O],
    /// Each job has this many rows, for its outcome and its contacts.
    pub stride: usize,
    pub events: &'a Collector<'e, EventRecord>,
    /// How much of the swept AABBs is guessed, and the movers that left theirs, with their
    /// footprints.
    pub optimism: u32,
    pub strays: &'a Collector<'e, (u32, Aabb)>,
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
        let mut left = jobs.len();
        while left > FEW {
            let (before, is_first_round) = (left, left == jobs.len());
            let run_patch = |patch: &mut [Job], rows: &mut [ContactRecord]| {
                self.run_patch(patch, rows, is_first_round);
            };
            workers.for_chunks_with_rows((jobs, rows), self.stride, PATCH, run_patch);
            left = jobs.iter().filter(|job| !job.done).count();
            // In a heap everyone waits for everyone, and more rounds would only cost time.
            if left > before - before / 8 {
                break;
            }
        }
        waiting.clear();
        waiting.reserve(jobs.len());
        waiting.extend((0..jobs.len() as u32).filter(|&job| !jobs[job as usize].done));
        waiting.sort_unstable_by_key(|&job| self.stage.rank(self.entity(&jobs[job as usize])));
        let mut state = MoveState::default();
        for &job in waiting.iter() {
            let own_rows = &mut rows[job as usize * self.stride..];
            if jobs.len() <= FEW {
                *Neighbours::within(own_rows) = Neighbours::UNLISTED;
            }
            self.run_job(&mut jobs[job as usize], own_rows, None, &mut state);
        }
    }

    /// Adds what each mover's line senses to its outcome. `bvh` must be the sensors' BVH.
    pub fn sense(&self, workers: &Workers, jobs: &mut [Job], rows: &mut [ContactRecord]) {
        let sense_patch = |patch: &mut [Job], rows: &mut [ContactRecord]| {
            for (group, rows) in patch.chunks(GROUP).zip(rows.chunks_mut(GROUP * self.stride)) {
                self.sense_group(group, rows);
            }
        };
        workers.for_chunks_with_rows((jobs, rows), self.stride, PATCH, sense_patch);
    }

    fn sense_group(&self, group: &[Job], rows: &mut [ContactRecord]) {
        let line_of = |(job, own_rows): (&Job, &[ContactRecord])| -> (Sight, Line) {
            let end = bytemuck::cast_ref::<_, Outcome>(&own_rows[0]).position;
            let &EntityRecord { position: start, trigger_range: range, .. } =
                self.stage.record(self.entity(job));
            (self.sight(job), Line { start, delta: flush3(end - start), range })
        };
        let lines: ArrayVec<(Sight, Line), GROUP> =
            group.iter().zip(rows.chunks(self.stride)).map(line_of).collect();
        if !may_sense(self.stage.simd, self.bvh, &lines) {
            return;
        }
        for ((job, (sight, line)), own_rows) in
            group.iter().zip(lines).zip(rows.chunks_mut(self.stride))
        {
            let sensor_pass = SensorPass { stage: self.stage, bvh: self.bvh, sight };
            let passable = sensor_pass.sense(&line, job.request, self.events);
            let outcome: &mut Outcome = bytemuck::cast_mut(&mut own_rows[0]);
            outcome.status |= passable.status;
            outcome.passable = passable.entity;
        }
    }

    fn run_patch(&self, patch: &mut [Job], rows: &mut [ContactRecord], is_first_round: bool) {
        let mut shortcuts: ArrayVec<Shortcut, { PATCH / GROUP }> = ArrayVec::new();
        if is_first_round {
            let mut vicinity: Vicinity = Vicinity::new();
            patch.iter().for_each(|job| prefetch(self.requests, job.request as usize));
            for (group, rows) in patch.chunks(GROUP).zip(rows.chunks_mut(GROUP * self.stride)) {
                let movers: ArrayVec<Sight, GROUP> =
                    group.iter().map(|job| self.sight(job)).collect();
                let bounds = self.neighbour_finder().gather(&movers, &mut vicinity);
                if O::KIND != RequestKind::Rotate {
                    shortcuts.push(Shortcut::new(
                        self.stage.simd,
                        &self.stage.scene.geometry,
                        bounds,
                    ));
                }
                for (sight, own_rows) in movers.iter().zip(rows.chunks_mut(self.stride)) {
                    self.neighbour_finder().list(sight, &vicinity, Neighbours::within(own_rows));
                }
            }
        }
        let mut state = MoveState::default();
        // Returns whether the job is done.
        let mut try_job = |index: usize, job: &mut Job| {
            let own_rows = &mut rows[index * self.stride..];
            if !job.done && self.is_ready(job, Neighbours::within(own_rows)) {
                self.run_job(job, own_rows, shortcuts.get(index / GROUP), &mut state);
            }
            job.done
        };
        let mut waiting: [u16; PATCH] = [0; PATCH];
        let mut count: usize = 0;
        for (index, job) in patch.iter_mut().enumerate() {
            waiting[count] = index as u16;
            count += usize::from(!try_job(index, job));
        }
        let mut before = patch.len();
        while 0 < count && count < before {
            (before, count) = (count, 0);
            for place in 0..before {
                let index = waiting[place];
                waiting[count] = index;
                count += usize::from(!try_job(index.into(), &mut patch[usize::from(index)]));
            }
        }
    }

    fn run_job(
        &self,
        job: &mut Job,
        rows: &mut [ContactRecord],
        shortcut: Option<&Shortcut>,
        state: &mut MoveState,
    ) {
        let (stage, neighbours) = (self.stage, Neighbours::within(rows));
        let sight = self.sight(job);
        // A mover that is likely to stray must also see who stops it beyond its swept AABB.
        let may_stray =
            self.optimism == NO_LONG_WAY && self.request(job).is_long(&stage.record(sight.me).obb);
        let neighbours = neighbours.listed().filter(|_| !may_stray);
        let view = View {
            rank: stage.rank(sight.me),
            neighbours,
            shortcut,
            ..View::still(stage, self.bvh, sight)
        };
        let push = |ContactRecord { point, entity, normal, .. }: ContactRecord| {
            self.events.add(EventRecord { point, receiver: entity, normal, request: job.request });
        };
        let actor = stage.actor(sight.me);
        let outcome = self.request(job).perform(&view, actor, state, push);
        rows[0] = bytemuck::cast(outcome);
        for (row, contact) in rows[1..].iter_mut().zip(&state.contacts) {
            *row = *contact;
        }
        stage.landings[sight.me as usize].land(outcome.position, outcome.status);
        if self.optimism != CERTAIN {
            let footprint = footprint(&stage.scene.geometry.pool, actor.record, &state.visited);
            if has_strayed(&self.bvh.bounds_of(sight.me), &footprint) {
                self.strays.add((sight.me, footprint));
            }
        }
        job.done = true;
    }

    #[inline]
    fn is_ready(&self, job: &Job, neighbours: &mut Neighbours) -> bool {
        self.neighbour_finder().is_ready(|| self.sight(job), neighbours)
    }

    #[inline]
    fn neighbour_finder(&self) -> NeighbourFinder<'_> {
        NeighbourFinder { stage: &self.stage, bvh: self.bvh }
    }

    #[inline]
    fn sight(&self, job: &Job) -> Sight {
        let me = self.entity(job);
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
