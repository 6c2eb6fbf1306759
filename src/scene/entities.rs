//! The table of entities. Slots are reused, and a generation tells their tenants apart.

use crate::math::min;
use crate::records::{
    BLOCK_EVENT, BODY, ENTITY_EVENT, EntityRecord, IMPACT_EVENT, PASSABLE, POLYGON, PUSH_EVENT,
    Stance, TRIGGER_EVENT,
};

#[derive(Default)]
pub struct Entities {
    pub records: Vec<EntityRecord>,
    pub stances: Vec<Stance>,
    pub census: Census,
    pub generations: Vec<u32>,
    vacant: Vec<u32>,
}

/// Tells which searches would find nothing, so that a world pays only for what it uses.
#[derive(Default)]
pub struct Census {
    pub passables: usize,
    pub triggers: usize,
    pub polygons: usize,
    pub bodies: usize,
    pub contact_receivers: usize,
    push_receivers: usize,
    /// The lowest push among all that have received push events since none did.
    lowest_push: f32,
}

impl Census {
    /// No entity that receives push events has a lower `push`.
    pub fn lowest_push(&self) -> f32 {
        if self.push_receivers == 0 { f32::MAX } else { self.lowest_push }
    }

    fn replace(&mut self, old: &EntityRecord, new: &EntityRecord) {
        let recount = |count: &mut usize, bit: u32| {
            *count =
                *count + usize::from(new.traits & bit != 0) - usize::from(old.traits & bit != 0);
        };
        if new.traits & PUSH_EVENT != 0 {
            self.lowest_push = min(self.lowest_push(), new.push);
        }
        recount(&mut self.passables, PASSABLE);
        recount(&mut self.polygons, POLYGON);
        recount(&mut self.bodies, BODY);
        recount(&mut self.triggers, TRIGGER_EVENT);
        recount(&mut self.contact_receivers, BLOCK_EVENT | ENTITY_EVENT | IMPACT_EVENT);
        recount(&mut self.push_receivers, PUSH_EVENT);
    }
}

impl Entities {
    pub fn count(&self) -> usize {
        self.records.len() - self.vacant.len()
    }

    /// Takes a slot, which holds no entity until [`Self::replace`] puts one there.
    pub fn reserve(&mut self) -> u32 {
        self.vacant.pop().unwrap_or_else(|| {
            self.records.push(EntityRecord::default());
            self.stances.push(Stance::default());
            self.generations.push(0);
            self.records.len() as u32 - 1
        })
    }

    pub fn replace(&mut self, index: u32, record: &EntityRecord, stance: &Stance) {
        self.census.replace(&self.records[index as usize], record);
        (self.records[index as usize], self.stances[index as usize]) = (*record, *stance);
    }

    pub fn remove(&mut self, index: u32) {
        let gone = EntityRecord { traits: 0, ..self.records[index as usize] };
        self.replace(index, &gone, &Stance::default());
        let generation = &mut self.generations[index as usize];
        *generation += 1;
        // A slot that has run out of generations retires, so no old handle comes back to life.
        if *generation < u32::MAX {
            self.vacant.push(index);
        }
    }

    /// Takes on the generations and the vacant slots of a snapshot. Back ends never give up a slot, so
    /// those beyond the snapshot's stay, and are given out as if they were new.
    pub fn restore_slots(
        &mut self,
        generations: impl ExactSizeIterator<Item = u32>,
        vacant: &[u32],
    ) {
        let (used, count) = (generations.len(), generations.len().max(self.records.len()));
        self.records.resize(count, EntityRecord::default());
        self.stances.resize(count, Stance::default());
        self.generations = generations.chain(std::iter::repeat(0)).take(count).collect();
        self.vacant = (used as u32..count as u32).rev().chain(vacant.iter().copied()).collect();
    }

    /// How many slots there are, and which are vacant, without those that a restore has left over.
    pub fn slots_ever_used(&self) -> (usize, &[u32]) {
        let spare = self.vacant.partition_point(|&index| self.generation(index) == 0);
        (self.records.len() - spare, &self.vacant[spare..])
    }

    #[inline]
    pub fn generation(&self, index: u32) -> u32 {
        self.generations[index as usize]
    }

    #[inline]
    pub fn holds(&self, index: u32, generation: u32) -> bool {
        self.generations.get(index as usize) == Some(&generation)
            && self.records[index as usize].traits != 0
    }
}
