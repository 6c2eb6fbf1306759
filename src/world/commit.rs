//! Gives the entities the poses that a batch has worked out.

use super::description::Description;
use crate::answers::Answers;
use crate::cpu::workers::{LIGHT_TASK, Workers};
use crate::math::Float3;
use crate::motion::rotate::pose_at;
use crate::operation::Operation;
use crate::records::{EntityRecord, MEMORY, Stance, TURNED};
use crate::scene::changes::{WHOLESALE, detour_of};

/// The same rows of each table of entities.
pub type Tables<'a> = (&'a mut [EntityRecord], &'a mut [Stance], &'a mut [Description]);

pub struct Commit<'a, O> {
    pub requests: &'a [O],
    /// Each entity's request. Entries from other batches are still there.
    pub request_of: &'a [u32],
    pub answers: &'a Answers,
    pub up: Float3,
}

/// Each of these methods returns the detour that it causes.
impl<O: Operation> Commit<'_, O> {
    pub fn apply(&self, workers: &Workers, mut tables: Tables) -> f32 {
        if self.requests.len() > self.request_of.len() / WHOLESALE {
            return self.apply_from(0, workers, tables);
        }
        let apply = |(number, request): (usize, &O)| {
            self.apply_one(number, request.entity() as usize, &mut tables)
        };
        self.requests.iter().enumerate().map(apply).sum()
    }

    /// Going by entity gives each thread rows of its own.
    fn apply_from(&self, first: usize, workers: &Workers, mut tables: Tables) -> f32 {
        let count = tables.0.len();
        if count > LIGHT_TASK {
            let (left, right) = split(tables, count / 2);
            let (a, b) = workers.join(
                || self.apply_from(first, workers, left),
                || self.apply_from(first + count / 2, workers, right),
            );
            return a + b;
        }
        let apply = |row: usize| -> Option<f32> {
            let number = self.request_of[first + row] as usize;
            let moves = self.requests.get(number)?.entity() as usize == first + row;
            moves.then(|| self.apply_one(number, row, &mut tables))
        };
        (0..count).filter_map(apply).sum()
    }

    #[inline]
    fn apply_one(&self, number: usize, row: usize, tables: &mut Tables) -> f32 {
        self.answers.read_ahead(number);
        let (record, outcome) = (&mut tables.0[row], self.answers.of(number).0);
        let detour = detour_of(record, outcome.position, self.request_of.len());
        record.position = outcome.position;
        record.traits = (record.traits & !MEMORY) | (outcome.status & MEMORY);
        if outcome.status & TURNED != 0 {
            let stance = &mut tables.1[row];
            stance.angles = outcome.vector;
            record.obb = pose_at(&record.obb, stance, stance.angles, self.up).obb;
            tables.2[row].turn_to(stance.angles);
        }
        detour
    }
}

fn split((records, stances, descriptions): Tables, middle: usize) -> (Tables, Tables) {
    let records = records.split_at_mut(middle);
    let stances = stances.split_at_mut(middle);
    let descriptions = descriptions.split_at_mut(middle);
    ((records.0, stances.0, descriptions.0), (records.1, stances.1, descriptions.1))
}
