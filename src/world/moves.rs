//! Moves: hulls that travel until something is in the way.

use glam::Vec3;

use super::{Contact, EntityId, World, check, vector};
use crate::motion::mover::turn_of;
use crate::records::{
    AT_BOUNDARY, CONTACT_COUNT, EntityRecord, GLIDE, MAX_CONTACTS, MoveOutcome, MoveRecord, NONE,
};
use crate::scene::Scene;
use crate::scene::changes::detour_of;
use crate::{Error, Fault, Subject};

/// A request to move an entity. The displacement is the sum of a relative and an absolute part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    entity: EntityId,
    relative: Vec3,
    absolute: Vec3,
    mode: u32,
}

impl Move {
    /// A move by nothing, which would stop at its first contact.
    pub fn new(entity: EntityId) -> Self {
        Self { entity, relative: Vec3::ZERO, absolute: Vec3::ZERO, mode: 0 }
    }

    /// The part of the displacement along the entity's own axes, such as walking forward.
    #[must_use]
    pub fn relative(self, by: impl Into<[f32; 3]>) -> Self {
        Self { relative: vector(by), ..self }
    }

    /// The part of the displacement along the world's axes, such as gravity.
    #[must_use]
    pub fn absolute(self, by: impl Into<[f32; 3]>) -> Self {
        Self { absolute: vector(by), ..self }
    }

    /// Leaves any overlap first, and glides along what it meets until the third collision.
    #[must_use]
    pub fn glide(self) -> Self {
        Self { mode: self.mode | GLIDE, ..self }
    }
}

/// What came of a [`Move`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveResult {
    /// The entity that moved.
    pub entity: EntityId,
    /// Unique in a batch. Making its moves one at a time, lowest turn first, gives the same results.
    pub turn: u32,
    /// Where the entity is now.
    pub position: Vec3,
    /// The straight distance from where it was.
    pub distance: f32,
    /// The unit direction of the displacement, mirrored at the first contact if there is one.
    pub bounce: Option<Vec3>,
    /// The move stopped at the edge of the coordinate range, ±1,000,000.
    pub at_boundary: bool,
    contacts: [Contact; MAX_CONTACTS],
    contact_count: u8,
}

impl MoveResult {
    /// What the entity ran into, in that order. A plane made of many pieces counts once.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts[..usize::from(self.contact_count)]
    }

    #[inline]
    fn new(entity: EntityId, outcome: &MoveOutcome, scene: &Scene) -> Self {
        let count: usize = (outcome.status & CONTACT_COUNT) as usize;
        let mut contacts: [Contact; MAX_CONTACTS] = [Contact::default(); MAX_CONTACTS];
        for (contact, record) in contacts.iter_mut().zip(&outcome.contacts[..count]) {
            *contact = Contact::new(record, &scene.entities);
        }
        Self {
            entity,
            turn: turn_of(entity.index, scene.seed),
            position: outcome.position.to_array().into(),
            distance: outcome.distance,
            bounce: (count > 0).then(|| outcome.bounce.to_array().into()),
            at_boundary: outcome.status & AT_BOUNDARY != 0,
            contacts,
            contact_count: count as u8,
        }
    }
}

impl World {
    /// Makes one move.
    ///
    /// # Errors
    /// As for [`World::move_batch`].
    pub fn move_entity(&mut self, request: Move) -> Result<MoveResult, Error> {
        self.run_moves(&[request])?;
        Ok(MoveResult::new(request.entity, self.engines.outcome(0), &self.scene))
    }

    /// Makes many moves side by side, and returns their results in the same order.
    ///
    /// The results are exactly those of making the moves one at a time, by [`MoveResult::turn`].
    /// So entities that start apart never overlap.
    ///
    /// # Errors
    /// If a displacement is not a number within ±10¹², an entity is stale, named twice or too flat
    /// to sweep, or the GPU fails. Then nothing moves.
    pub fn move_batch(&mut self, moves: &[Move]) -> Result<Vec<MoveResult>, Error> {
        let mut results: Vec<MoveResult> = Vec::new();
        self.move_batch_into(moves, &mut results)?;
        Ok(results)
    }

    /// [`World::move_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::move_batch`]; `results` is then left empty.
    pub fn move_batch_into(
        &mut self,
        moves: &[Move],
        results: &mut Vec<MoveResult>,
    ) -> Result<(), Error> {
        results.clear();
        self.run_moves(moves)?;
        results.extend(moves.iter().enumerate().map(|(number, request): (usize, &Move)| {
            MoveResult::new(request.entity, self.engines.outcome(number), &self.scene)
        }));
        Ok(())
    }

    /// Shuffles the serial order of later batches. With one seed the same actors always win a race
    /// for a spot; changing it at each step is fairer. It starts as zero.
    pub fn set_seed(&mut self, seed: u32) {
        self.scene.seed = seed;
    }

    fn run_moves(&mut self, moves: &[Move]) -> Result<(), Error> {
        self.check_moves(moves)?;
        self.engines.run_moves(&self.scene, &self.requests)?;

        let records: &mut [EntityRecord] = &mut self.scene.entities.records;
        let entity_count: usize = records.len();
        let mut detour: f32 = 0.0;
        for (number, request) in self.requests.iter().enumerate() {
            let record: &mut EntityRecord = &mut records[request.entity as usize];
            let outcome: &MoveOutcome = self.engines.outcome(number);
            detour += detour_of(record, outcome.position, entity_count);
            record.position = outcome.position;
        }
        self.engines.note_moved(&self.requests, entity_count, detour);
        Ok(())
    }

    /// Fills `self.requests`.
    fn check_moves(&mut self, moves: &[Move]) -> Result<(), Error> {
        self.request_of.resize(self.scene.entities.records.len(), NONE);
        self.requests.clear();
        for (number, request) in moves.iter().enumerate() {
            let record: MoveRecord = self
                .move_record(request)
                .map_err(|fault: Fault| fault.of(Subject::Move(number)))?;
            self.request_of[record.entity as usize] = number as u32;
            self.requests.push(record);
        }
        Ok(())
    }

    #[inline]
    fn move_record(&self, request: &Move) -> Result<MoveRecord, Fault> {
        check::sweepable(&self.record(request.entity)?.obb)?;
        let entity: u32 = request.entity.index;
        // An entry left from another batch fails to point back, so none needs clearing.
        let earlier: usize = self.request_of[entity as usize] as usize;
        if self.requests.get(earlier).is_some_and(|other: &MoveRecord| other.entity == entity) {
            return Err(Fault::MovedTwice(earlier));
        }
        Ok(MoveRecord {
            entity,
            relative: check::displacement("relative", request.relative)?,
            absolute: check::displacement("absolute", request.absolute)?,
            mode: request.mode,
        })
    }
}
