//! Drives: lifts, doors and vehicles that carry and push actors.

use glam::Vec3;

use super::batch::{Report, Request};
use super::events::{add_recorded_events, sort_events, take_events};
use super::{Contact, EntityId, Event, EventKind, Filter, Orientation, World, check};
use crate::answers::Arrival;
use crate::motion::rotate::pose_at;
use crate::records::{
    ContactRecord, DriveRecord, EntityRecord, EventRecord, TO_ANGLES, TO_POSITION,
};
use crate::scene::changes::detour_of;
use crate::{Error, Fault, Subject};

/// A kinematic move: a request to take an entity to a pose, along the straight line and the
/// shortest turn.
///
/// Actors that stand on it are carried and pan with it. Actors in its way are pushed, and push
/// others. Where one cannot give way, the drive ends. The level, terrain and map entities hold the
/// actors back, but not the driven entity.
///
/// An *actor* is a solid model or sprite with a hull that can move. One with a higher
/// [`push`](field@crate::Entity::push) than the driven entity never gives way.
///
/// ```
/// # use hullcast::*;
/// # let mut world = World::with_settings(&Mesh::new(), Settings::on(Backend::Cpu))?;
/// let deck = world.add_mesh(&Mesh::cuboid([-100.0, -100.0, -8.0], [100.0, 100.0, 0.0])?)?;
/// let lift = world.add(Entity::new(Kind::Map, deck, [0.0; 3]))?;
/// let rider = world.add(Entity::at([0.0, 0.0, 16.0]))?;
/// let result = world.drive(Drive::new(lift).to([0.0, 0.0, 900.0]))?;
/// assert_eq!(result.blocked_by(), None);
/// assert!((world.entity(rider)?.position.z - 916.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    entity: EntityId,
    position: Option<Vec3>,
    orientation: Option<Orientation>,
    filter: Filter,
}

impl Drive {
    /// A drive that goes nowhere yet. The entity may be of any kind, and its hull may be flat.
    pub fn new(entity: EntityId) -> Self {
        Self { entity, position: None, orientation: None, filter: Filter::new() }
    }

    /// Takes its origin to this position.
    #[must_use]
    pub fn to(self, position: impl Into<Vec3>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// Turns it about its origin, to these angles or this quaternion.
    #[must_use]
    pub fn facing(self, orientation: impl Into<Orientation>) -> Self {
        Self { orientation: Some(orientation.into()), ..self }
    }

    /// Chooses the actors that it meets, by name, kind and group. The rest of the filter has no
    /// effect.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// What came of a [`Drive`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DriveResult {
    /// The entity that was driven.
    pub entity: EntityId,
    /// The drive's rank, which is unique in a batch. Making its drives one at a time, lowest turn
    /// first, gives the same results.
    pub turn: u32,
    /// Where the drive ended. Unless it was blocked, this is the position asked for, bit for bit.
    pub position: Vec3,
    /// Its pan, tilt and roll there, in degrees.
    pub angles: [f32; 3],
    /// Where the actor that could not give way was pressed, if one ended the drive.
    pub contact: Option<Contact>,
    /// An impact for each actor that was pushed or ended the drive, if it receives them.
    pub events: Vec<Event>,
}

impl DriveResult {
    /// The actor that ended the drive early.
    pub fn blocked_by(&self) -> Option<EntityId> {
        self.contact?.entity
    }
}

impl Request for Drive {
    type Record = DriveRecord;
    type Result = DriveResult;

    const SWEEPS_HULL: bool = false;

    fn subject(number: usize) -> Subject {
        Subject::Drive(number)
    }

    fn entity(&self) -> EntityId {
        self.entity
    }

    fn record(&self, world: &World) -> Result<DriveRecord, Fault> {
        let position = self.position.map(|to| check::point("position", to)).transpose()?;
        let angles = self.orientation.map(|to| to.angles(world.scene.rules.up)).transpose()?;
        let mode = position.map_or(0, |_| TO_POSITION) | angles.map_or(0, |_| TO_ANGLES);
        Ok(DriveRecord {
            position: position.unwrap_or_default(),
            entity: self.entity.index,
            angles: angles.unwrap_or_default(),
            filtering: self.filter.record(world, mode)?,
            ..DriveRecord::default()
        })
    }

    fn result(report: &Report, events: Vec<Event>) -> DriveResult {
        let contact =
            |record: &ContactRecord| Contact::new(record, &report.scene.entities.generations);
        DriveResult {
            entity: report.entity,
            turn: report.rank(),
            position: report.outcome.position.to_array().into(),
            angles: report.outcome.vector.to_array(),
            contact: report.contact_records().first().map(contact),
            events,
        }
    }

    fn events_of(result: &mut DriveResult) -> &mut Vec<Event> {
        &mut result.events
    }
}

impl World {
    /// Makes one drive.
    ///
    /// # Errors
    /// As for [`World::drive_batch`].
    pub fn drive(&mut self, request: Drive) -> Result<DriveResult, Error> {
        Ok(self.drive_batch(&[request])?.remove(0))
    }

    /// Makes many drives, and returns their results in the same order.
    ///
    /// The results are exactly those of making them one at a time, by [`DriveResult::turn`].
    ///
    /// # Errors
    /// If a number is out of range, an id is stale, an entity is driven twice, or the GPU fails.
    /// Then nothing has moved.
    pub fn drive_batch(&mut self, requests: &[Drive]) -> Result<Vec<DriveResult>, Error> {
        let mut results: Vec<DriveResult> = Vec::new();
        self.drive_batch_into(requests, &mut results)?;
        Ok(results)
    }

    /// [`World::drive_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::drive_batch`]; `results` is then left empty.
    pub fn drive_batch_into(
        &mut self,
        requests: &[Drive],
        results: &mut Vec<DriveResult>,
    ) -> Result<(), Error> {
        results.clear();
        let records = self.check_all(requests)?.to_vec();
        let start_of = |one: &DriveRecord| self.scene.entities.records[one.entity as usize];
        let starts: Vec<EntityRecord> = records.iter().map(start_of).collect();
        self.engines.drive(&mut self.scene, &records, &mut self.scratch.answers)?;
        sort_events(&mut self.scratch.answers.events);

        let mut found: &[EventRecord] = &self.scratch.answers.events;
        let mut detour: f32 = 0.0;
        for (number, (request, start)) in requests.iter().zip(&starts).enumerate() {
            let report = self.report(request.entity, number, &[]);
            let mut events: Vec<Event> = Vec::new();
            let (sender, own) = (Some(request.entity), take_events(&mut found, number));
            add_recorded_events(&mut events, sender, own, &self.scene.entities);
            events.iter_mut().for_each(|event| event.kind = EventKind::Impact);
            results.push(Drive::result(&report, events));
            detour += detour_of(start, report.outcome.position, self.descriptions.len());
        }
        self.take_arrivals();
        // Passengers are taken to have gone as far as the driven entities.
        let arrivals = &self.scratch.answers.arrivals;
        detour *= arrivals.len() as f32 / requests.len().max(1) as f32;
        let moved = arrivals.iter().map(|arrival| arrival.entity);
        self.engines.note_moved(&self.scene, moved, detour);
        Ok(())
    }

    /// The entities that the last batch of drives may have moved.
    #[cfg(feature = "gpu")]
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = EntityId> {
        let id = |arrival: &Arrival| EntityId::of(arrival.entity, &self.scene.entities);
        self.scratch.answers.arrivals.iter().filter_map(id)
    }

    fn take_arrivals(&mut self) {
        let up = self.scene.rules.up;
        for &Arrival { entity, position, angles } in &self.scratch.answers.arrivals {
            let record = &mut self.scene.entities.records[entity as usize];
            record.position = position;
            if let Some(angles) = angles {
                let stance = &mut self.scene.entities.stances[entity as usize];
                stance.angles = angles;
                record.obb = pose_at(&record.obb, stance, angles, up).obb;
                self.descriptions[entity as usize].turn_to(angles);
            }
        }
    }
}
