//! The CPU back end: SIMD walks through the trees, and all cores share a batch.

mod entity_tree;
mod landing;
mod schedule;
mod view;
mod walk;
pub mod workers;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fearless_simd::Level;

use crate::motion::mover::reach_of;
use crate::motion::trace::run_trace;
use crate::records::{
    EntityRecord, MoveOutcome, MoveRecord, NONE, Node, TraceOutcome, TraceRecord,
};
use crate::scene::Scene;
use crate::scene::changes::{Changes, movers};
use crate::scene::entities::entity_bounds;
use crate::shapes::bounds::Bounds;
use entity_tree::EntityTree;
use landing::Landing;
use schedule::{Batch, Job};
use view::View;
use workers::Workers;

const TRACES_PER_TASK: usize = 256;

pub struct Cpu {
    pub simd: Level,
    pub workers: Workers,
    /// Traces only borrow the world, yet the first after a change must refit the tree.
    index: Mutex<Index>,
    landings: Vec<Landing>,
    jobs: Vec<Job>,
    job_of_request: Vec<u32>,
    waiting: Vec<u32>,
}

struct Index {
    /// Shared, so that no trace holds the lock while it runs.
    tree: Arc<EntityTree>,
    changes: Changes,
}

impl Index {
    /// Returns whether it went through all entities.
    fn catch_up(
        &mut self,
        records: &[EntityRecord],
        queries: usize,
        workers: &Workers,
        bounds_of: impl Fn(u32) -> Bounds + Sync,
    ) -> bool {
        let sort_is_due: bool = self.changes.sort_is_due(queries, records.len());
        if !sort_is_due && self.changes.listed() == Some(&[]) {
            return false;
        }
        let tree: &mut EntityTree = Arc::make_mut(&mut self.tree);
        let sorts: bool = tree.admit(records.len()) || sort_is_due;
        if sorts {
            tree.sort(records);
        }
        let listed: Option<&[u32]> = self.changes.listed().filter(|_: &&[u32]| !sorts);
        let is_wholesale: bool = listed.is_none();
        match listed {
            Some(listed) => listed.iter().for_each(|&one: &u32| tree.fit_one(one, &bounds_of(one))),
            None => tree.fit_all(workers, bounds_of),
        }
        self.changes.clear();
        is_wholesale
    }
}

impl Cpu {
    pub fn new(workers: Workers) -> Self {
        let index: Index = Index { tree: Arc::new(EntityTree::new()), changes: Changes::default() };
        Self {
            simd: Level::new(),
            workers,
            index: Mutex::new(index),
            landings: Vec::new(),
            jobs: Vec::new(),
            job_of_request: Vec::new(),
            waiting: Vec::new(),
        }
    }

    pub fn changes(&mut self) -> &mut Changes {
        &mut self.index.get_mut().unwrap_or_else(PoisonError::into_inner).changes
    }

    pub fn trace(&self, scene: &Scene, requests: &[TraceRecord], outcomes: &mut [TraceOutcome]) {
        let records: &[EntityRecord] = &scene.entities.records;
        let tree: Arc<EntityTree> = {
            let mut index: MutexGuard<Index> =
                self.index.lock().unwrap_or_else(PoisonError::into_inner);
            // No pool under the lock: a waiting thread could steal a task that wants it too.
            index.catch_up(records, requests.len(), &Workers::Caller, |entity: u32| {
                entity_bounds(&records[entity as usize])
            });
            Arc::clone(&index.tree)
        };
        let view: View = whole_view(self.simd, scene, &tree.nodes, &[]);
        self.workers.for_chunks(
            outcomes,
            TRACES_PER_TASK,
            |first: usize, chunk: &mut [TraceOutcome]| {
                for (outcome, request) in chunk.iter_mut().zip(&requests[first..]) {
                    *outcome = run_trace(&View { me: request.me, ..view }, request);
                }
            },
        );
    }

    /// Works out the moves, for [`Self::outcome`]. The caller applies them to the scene, and notes
    /// each mover as changed, which also shrinks its bounds in the tree again.
    pub fn run_moves(&mut self, scene: &Scene, requests: &[MoveRecord]) {
        let records: &[EntityRecord] = &scene.entities.records;
        let index: &mut Index = self.index.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.landings.resize_with(records.len(), || Landing::new(NONE));
        for (request, number) in requests.iter().zip(0..) {
            self.landings[request.entity as usize].request = number;
        }
        index.changes.note(movers(requests), records.len(), 0.0);

        let request_of = |entity: u32| -> u32 { self.landings[entity as usize].request };
        let is_wholesale: bool =
            index.catch_up(records, requests.len(), &self.workers, |entity: u32| {
                let record: &EntityRecord = &records[entity as usize];
                match requests.get(request_of(entity) as usize) {
                    Some(request) => reach_of(record, request, scene.push_out),
                    None => entity_bounds(record),
                }
            });

        self.jobs.resize(requests.len(), Job::default());
        self.job_of_request.resize(requests.len(), 0);
        let mut assigned: usize = 0;
        let assign = |request: u32| {
            self.jobs[assigned].assign(request);
            self.job_of_request[request as usize] = assigned as u32;
            assigned += 1;
        };
        if is_wholesale {
            let by_place = index.tree.order.iter().map(|&entity: &u32| request_of(entity));
            by_place.filter(|&request: &u32| request != NONE).for_each(assign);
        } else {
            (0..requests.len() as u32).for_each(assign);
        }

        let view: View = whole_view(self.simd, scene, &index.tree.nodes, &self.landings);
        Batch { view, requests }.run(&self.workers, &mut self.jobs, &mut self.waiting);
        for request in requests {
            self.landings[request.entity as usize] = Landing::new(NONE);
        }
    }

    #[inline]
    pub fn outcome(&self, request: usize) -> &MoveOutcome {
        &self.jobs[self.job_of_request[request] as usize].outcome
    }
}

fn whole_view<'a>(
    simd: Level,
    scene: &'a Scene,
    entity_nodes: &'a [Node],
    landings: &'a [Landing],
) -> View<'a> {
    View { simd, scene, entity_nodes, landings, me: NONE, neighbours: None }
}
