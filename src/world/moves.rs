//! Moves: hulls that travel until something is in the way.

use glam::Vec3;

use super::batch::{Contacts, Report, Request};
use super::{Contact, Content, EntityId, Event, Filter, World, check, vector};
use crate::math::{flush, length3};
use crate::records::{AT_BOUNDARY, GLIDE, KEEP_HEIGHT, MoveRecord, Outcome};
use crate::{Error, Fault, Subject};

/// A request to move an entity by a swept test, which is continuous collision detection.
///
/// The displacement is the sum of a relative and an absolute part, each in the world's unit and
/// within ±10¹². No length tunnels, but a long move must wait for all in its batch that it could
/// meet, and stops at the edge of the coordinate range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    entity: EntityId,
    relative: Vec3,
    absolute: Vec3,
    filter: Filter,
    mode: u32,
    min_up: f32,
    friction: f32,
}

impl Move {
    /// A move by nothing, which would stop at its first contact.
    pub fn new(entity: EntityId) -> Self {
        Self {
            entity,
            relative: Vec3::ZERO,
            absolute: Vec3::ZERO,
            filter: Filter::new(),
            mode: 0,
            min_up: -1.0,
            friction: 0.0,
        }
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

    /// Collide and slide: leaves any overlap first (depenetration), and glides along what it meets
    /// until the collision that [`Settings::max_collisions`](super::Settings::max_collisions)
    /// names.
    #[must_use]
    pub fn glide(self) -> Self {
        Self { mode: self.mode | GLIDE, ..self }
    }

    /// Shortens each glide by this share, from 0 (the default) to 1. At 1 the first contact ends
    /// the move.
    #[must_use]
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// After the first contact the height no longer changes, so gravity slides nobody down a slope.
    #[must_use]
    pub fn keep_height(self) -> Self {
        Self { mode: self.mode | KEEP_HEIGHT, ..self }
    }

    /// A contact whose unit normal points up by less than this never lifts the mover. It is the
    /// cosine of the steepest slope, from −1 to 1: the default of −1 allows all, 0.5 allows 60
    /// degrees, and at 1 even the slightest rise is a wall.
    #[must_use]
    pub fn min_up(self, min_up: f32) -> Self {
        Self { min_up, ..self }
    }

    /// Chooses what it meets.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// What came of a [`Move`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveResult {
    /// The entity that moved.
    pub entity: EntityId,
    /// The move's rank, which is unique in a batch. Making its moves one at a time, lowest turn
    /// first, gives the same results.
    pub turn: u32,
    /// Where the entity is now.
    pub position: Vec3,
    /// The straight distance from where it was.
    pub distance: f32,
    /// The unit direction of the displacement, mirrored at the first contact if there is one.
    pub bounce: Option<Vec3>,
    /// The move stopped at the edge of the coordinate range, ±1,000,000.
    pub at_boundary: bool,
    /// The passable entity that it started in or entered.
    pub content: Option<Content>,
    /// The events that it caused, for the entities that receive them.
    pub events: Vec<Event>,
    pub(crate) contacts: Contacts,
}

impl MoveResult {
    /// What the entity ran into, in that order. A plane made of many pieces counts once.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}

impl Request for Move {
    type Record = MoveRecord;
    type Result = MoveResult;

    fn subject(number: usize) -> Subject {
        Subject::Move(number)
    }

    #[inline]
    fn entity(&self) -> EntityId {
        self.entity
    }

    #[inline]
    fn record(&self, world: &World) -> Result<MoveRecord, Fault> {
        Ok(MoveRecord {
            entity: self.entity.index,
            relative: check::displacement("relative", self.relative)?,
            absolute: check::displacement("absolute", self.absolute)?,
            filtering: self.filter.record(world, self.mode)?,
            min_z: check::slope(self.min_up)?,
            friction: check::number("friction", self.friction, 0.0..=1.0)?,
        })
    }

    #[inline]
    fn result(report: &Report, events: Vec<Event>) -> MoveResult {
        let &Outcome { position, status, vector: bounce, .. } = report.outcome;
        let start = report.scene.entities.records[report.entity.index()].position;
        MoveResult {
            entity: report.entity,
            turn: report.rank(),
            position: position.to_array().into(),
            distance: flush(length3(position - start)),
            bounce: (!report.contact_records().is_empty()).then(|| bounce.to_array().into()),
            at_boundary: status & AT_BOUNDARY != 0,
            content: report.content(),
            events,
            contacts: report.contacts(),
        }
    }

    #[inline]
    fn events_of(result: &mut MoveResult) -> &mut Vec<Event> {
        &mut result.events
    }
}

impl World {
    /// Makes one move.
    ///
    /// # Errors
    /// As for [`World::move_batch`].
    pub fn move_entity(&mut self, request: Move) -> Result<MoveResult, Error> {
        self.run_one(request)
    }

    /// Makes many moves side by side, and returns their results in the same order.
    ///
    /// The results are exactly those of making them one at a time, by [`MoveResult::turn`].
    /// So entities that start apart, and block each other as boxes, never overlap.
    ///
    /// # Errors
    /// If a number is out of range, an entity is stale, named twice or too flat to sweep, or the
    /// GPU fails. Then nothing moves.
    pub fn move_batch(&mut self, requests: &[Move]) -> Result<Vec<MoveResult>, Error> {
        self.run_all(requests)
    }

    /// [`World::move_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::move_batch`]; `results` is then left empty.
    pub fn move_batch_into(
        &mut self,
        requests: &[Move],
        results: &mut Vec<MoveResult>,
    ) -> Result<(), Error> {
        self.run_into(requests, results)
    }
}
