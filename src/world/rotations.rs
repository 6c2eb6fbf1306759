//! Rotations, which take a new pose if nothing is in its way.

use glam::Vec3;

use super::batch::{Report, Request};
use super::{Contact, EntityId, Event, Filter, Orientation, World};
use crate::records::{
    ABOUT_SELF, ABOUT_WORLD, ContactRecord, GLIDE, IGNORE_CONTENT, Outcome, RotateRecord, TURNED,
};
use crate::{Error, Fault, Subject};

/// A request to turn an entity.
///
/// The new pose is taken if it deepens no overlap and the hull's centre crosses no polygon on its
/// way there. The poses between are not tested. Otherwise the entity stays as it was, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotate {
    entity: EntityId,
    by: Orientation,
    filter: Filter,
    mode: u32,
}

impl Rotate {
    /// Adds to the entity's pan, tilt and roll, in degrees. A sum beyond ±3,600 loses its whole
    /// turns.
    pub fn by(entity: EntityId, angles: impl Into<[f32; 3]>) -> Self {
        Self::new(entity, Orientation::Angles(angles.into()), 0)
    }

    /// Turns it by angles or a quaternion about the world's axes.
    pub fn about_world(entity: EntityId, by: impl Into<Orientation>) -> Self {
        Self::new(entity, by.into(), ABOUT_WORLD)
    }

    /// Turns it by angles or a quaternion about its own axes, as an aircraft turns.
    pub fn about_self(entity: EntityId, by: impl Into<Orientation>) -> Self {
        Self::new(entity, by.into(), ABOUT_SELF)
    }

    /// If something is in the way, moves away from it up to four times, turns, and comes back as
    /// far as it can. It never strays further than twice the hull's reach.
    #[must_use]
    pub fn glide(self) -> Self {
        Self { mode: self.mode | GLIDE, ..self }
    }

    /// Chooses what it meets.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    fn new(entity: EntityId, by: Orientation, mode: u32) -> Self {
        Self { entity, by, filter: Filter::new(), mode }
    }
}

/// What came of a [`Rotate`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RotateResult {
    /// The entity that was to turn.
    pub entity: EntityId,
    /// The rotation's rank, which is unique in a batch. Making its rotations one at a time, lowest
    /// turn first, gives the same results.
    pub turn: u32,
    /// Whether it took the new pose. If so, its orientation is now given by `angles`.
    pub turned: bool,
    /// Where the entity is now.
    pub position: Vec3,
    /// Its pan, tilt and roll now, in degrees.
    pub angles: [f32; 3],
    /// What was in the way at the start, even if it then made room.
    pub contact: Option<Contact>,
    /// The events that it caused, for the entities that receive them.
    pub events: Vec<Event>,
}

impl Request for Rotate {
    type Record = RotateRecord;
    type Result = RotateResult;

    fn subject(number: usize) -> Subject {
        Subject::Rotation(number)
    }

    fn entity(&self) -> EntityId {
        self.entity
    }

    fn record(&self, world: &World) -> Result<RotateRecord, Fault> {
        Ok(RotateRecord {
            entity: self.entity.index,
            by: self.by.angles(world.scene.rules.up)?,
            filtering: self.filter.record(world, self.mode | IGNORE_CONTENT)?,
            ..RotateRecord::default()
        })
    }

    fn result(report: &Report, events: Vec<Event>) -> RotateResult {
        let &Outcome { position, status, vector: aimed, .. } = report.outcome;
        let turned = status & TURNED != 0;
        let before = report.scene.entities.stances[report.entity.index()].angles;
        let contact =
            |record: &ContactRecord| Contact::new(record, &report.scene.entities.generations);
        RotateResult {
            entity: report.entity,
            turn: report.rank(),
            turned,
            position: position.to_array().into(),
            angles: if turned { aimed } else { before }.to_array(),
            contact: report.contact_records().first().map(contact),
            events,
        }
    }

    fn events_of(result: &mut RotateResult) -> &mut Vec<Event> {
        &mut result.events
    }
}

impl World {
    /// Makes one rotation.
    ///
    /// # Errors
    /// As for [`World::rotate_batch`].
    pub fn rotate(&mut self, request: Rotate) -> Result<RotateResult, Error> {
        self.run_one(request)
    }

    /// Makes many rotations side by side, and returns their results in the same order.
    ///
    /// The results are exactly those of making them one at a time, by [`RotateResult::turn`].
    ///
    /// # Errors
    /// As for [`World::move_batch`].
    pub fn rotate_batch(&mut self, requests: &[Rotate]) -> Result<Vec<RotateResult>, Error> {
        self.run_all(requests)
    }

    /// [`World::rotate_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::rotate_batch`]; `results` is then left empty.
    pub fn rotate_batch_into(
        &mut self,
        requests: &[Rotate],
        results: &mut Vec<RotateResult>,
    ) -> Result<(), Error> {
        self.run_into(requests, results)
    }
}
