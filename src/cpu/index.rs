//! The broad phase: a BVH over the entities that catches up with their changes when it is next
//! used.

use std::iter::once;
use std::sync::{Arc, Mutex, PoisonError};

use super::entity_bvh::EntityBvh;
use super::workers::Workers;
use crate::records::EntityRecord;
use crate::scene::changes::Changes;
use crate::shapes::aabb::Aabb;

/// Queries only borrow the world, yet the first after a change must refit the BVH.
pub struct SharedIndex(Mutex<Index>);

impl SharedIndex {
    pub fn new() -> Self {
        Self(Mutex::new(Index {
            bvh: Arc::new(EntityBvh::new()),
            changes: Changes::default(),
            edits: Changes::default(),
        }))
    }

    pub fn get_mut(&mut self) -> &mut Index {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn current(
        &self,
        records: &[EntityRecord],
        queries: usize,
        bounds_of: impl Fn(&EntityRecord) -> Aabb + Sync,
    ) -> Arc<EntityBvh> {
        let mut index = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // No pool under the lock: a waiting thread could steal a task that wants it too.
        index.catch_up(records, queries, &Workers::Caller, |entity| {
            bounds_of(&records[entity as usize])
        });
        Arc::clone(&index.bvh)
    }
}

pub struct Index {
    /// Shared, so that no query holds the lock while it runs.
    pub bvh: Arc<EntityBvh>,
    pub changes: Changes,
    /// Those of the changes that did more than move an entity.
    pub edits: Changes,
}

impl Index {
    pub fn note_edit(&mut self, entity: u32, entity_count: usize, detour: f32) {
        self.changes.note(once(entity), entity_count, detour);
        self.edits.note(once(entity), entity_count, 0.0);
    }

    /// Refits the BVH, and returns whether that went through all entities.
    pub fn catch_up(
        &mut self,
        records: &[EntityRecord],
        queries: usize,
        workers: &Workers,
        bounds_of: impl Fn(u32) -> Aabb + Sync,
    ) -> bool {
        let sort_is_due = self.changes.sort_is_due(queries, records.len());
        if !sort_is_due && self.changes.listed() == Some(&[]) {
            return false;
        }
        let bvh = Arc::make_mut(&mut self.bvh);
        let sorts = bvh.admit(records.len()) || sort_is_due;
        if sorts {
            bvh.sort(workers, records);
        }
        let listed = self.changes.listed().filter(|_| !sorts);
        let is_wholesale = listed.is_none();
        match listed {
            Some(listed) => listed.iter().for_each(|&one| bvh.fit_one(one, &bounds_of(one))),
            None => bvh.fit_all(workers, bounds_of),
        }
        match self.edits.listed().filter(|_| !sorts) {
            Some(listed) => listed.iter().for_each(|&one| bvh.summarize_one(one, records)),
            None => bvh.summarize_all(workers, records),
        }
        self.changes.clear();
        self.edits.clear();
        is_wholesale
    }
}
