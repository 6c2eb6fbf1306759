//! What batches of moves, walks and rotations have in common.

use smallvec::SmallVec;

use super::events::{add_contact_events, add_recorded_events, sort_events, take_events};
use super::{Contact, Content, EntityId, Event, Orientation, World, check};
use crate::answers::Answers;
use crate::motion::mover::turn_of;
use crate::motion::rotate::pose_at;
use crate::operation::Operation;
use crate::records::{
    CONTACT_COUNT, CORNER, ContactRecord, EntityRecord, EventRecord, NONE, Outcome, Stance, TURNED,
};
use crate::scene::Scene;
use crate::scene::changes::detour_of;
use crate::{Error, Fault, Subject};

pub type Contacts = SmallVec<[Contact; CORNER as usize]>;

/// A request that moves an entity, as the user makes it.
pub trait Request: Copy {
    type Record: Operation;
    type Result;

    fn subject(number: usize) -> Subject;

    fn entity(&self) -> EntityId;

    /// `own` is the record of the request's entity.
    fn record(&self, world: &World, own: &EntityRecord) -> Result<Self::Record, Fault>;

    fn result(report: &Report, events: Vec<Event>) -> Self::Result;

    fn events_of(result: &mut Self::Result) -> &mut Vec<Event>;
}

/// A back end's answer to one request, with the scene as it was before.
pub struct Report<'a> {
    pub entity: EntityId,
    pub outcome: &'a Outcome,
    /// The contacts, and whatever follows them.
    pub rows: &'a [ContactRecord],
    pub recorded_events: &'a [EventRecord],
    pub scene: &'a Scene,
}

impl Report<'_> {
    #[inline]
    pub fn turn(&self) -> u32 {
        turn_of(self.entity.index, self.scene.rules.seed)
    }

    #[inline]
    pub fn contact_records(&self) -> &[ContactRecord] {
        &self.rows[..(self.outcome.status & CONTACT_COUNT) as usize]
    }

    #[inline]
    pub fn contacts(&self) -> Contacts {
        let mut contacts: Contacts = Contacts::new();
        for record in self.contact_records() {
            contacts.push(Contact::new(record, &self.scene.entities));
        }
        contacts
    }

    #[inline]
    pub fn content(&self) -> Option<Content> {
        Content::new(self.outcome.status, self.outcome.passable, &self.scene.entities)
    }

    /// Reuses the memory of `spare`.
    #[inline]
    pub fn events(&self, mut spare: Vec<Event>) -> Vec<Event> {
        spare.clear();
        if self.scene.entities.census.contact_receivers > 0 {
            add_contact_events(
                &mut spare,
                self.entity,
                self.contact_records(),
                &self.scene.entities,
            );
        }
        add_recorded_events(
            &mut spare,
            Some(self.entity),
            self.recorded_events,
            &self.scene.entities,
        );
        spare
    }
}

/// Memory that is kept from batch to batch.
#[derive(Default)]
pub struct Scratch {
    /// The records of the batch, whatever their type.
    words: Vec<u32>,
    /// Each entity's place among them.
    request_of: Vec<u32>,
    answers: Answers,
}

impl World {
    pub(super) fn run_one<R: Request>(&mut self, request: R) -> Result<R::Result, Error> {
        self.answer(&[request])?;
        let result: R::Result = {
            let answers: &Answers = &self.scratch.answers;
            let report: Report = self.report(request.entity(), 0, &answers.events);
            R::result(&report, report.events(Vec::new()))
        };
        self.apply::<R::Record>();
        Ok(result)
    }

    pub(super) fn run_all<R: Request>(&mut self, requests: &[R]) -> Result<Vec<R::Result>, Error> {
        let mut results: Vec<R::Result> = Vec::new();
        self.run_into(requests, &mut results)?;
        Ok(results)
    }

    /// Overwrites each result in its place, so that its list of events keeps its memory.
    pub(super) fn run_into<R: Request>(
        &mut self,
        requests: &[R],
        results: &mut Vec<R::Result>,
    ) -> Result<(), Error> {
        self.answer(requests).inspect_err(|_: &Error| results.clear())?;
        results.truncate(requests.len());
        results.reserve(requests.len() - results.len());
        let mut events: &[EventRecord] = &self.scratch.answers.events;
        for (number, request) in requests.iter().enumerate() {
            let report: Report =
                self.report(request.entity(), number, take_events(&mut events, number));
            match results.get_mut(number) {
                Some(old) => {
                    *old = R::result(&report, report.events(std::mem::take(R::events_of(old))))
                }
                None => results.push(R::result(&report, report.events(Vec::new()))),
            }
        }
        self.apply::<R::Record>();
        Ok(())
    }

    /// Checks the requests, and returns their records.
    pub(crate) fn check_all<R: Request>(&mut self, requests: &[R]) -> Result<&[R::Record], Error> {
        self.scratch.request_of.resize(self.scene.entities.records.len(), NONE);
        self.scratch.words.clear();
        for (number, request) in requests.iter().enumerate() {
            let record: R::Record =
                self.checked(request).map_err(|fault: Fault| fault.of(R::subject(number)))?;
            self.scratch.request_of[record.entity() as usize] = number as u32;
            self.scratch.words.extend_from_slice(bytemuck::cast_slice(&[record]));
        }
        Ok(bytemuck::cast_slice(&self.scratch.words))
    }

    /// Checks the requests and has them worked out, but changes no entity.
    fn answer<R: Request>(&mut self, requests: &[R]) -> Result<(), Error> {
        self.check_all(requests)?;
        let Scratch { words, answers, .. }: &mut Scratch = &mut self.scratch;
        self.engines.run::<R::Record>(&self.scene, bytemuck::cast_slice(words), answers)?;
        sort_events(&mut answers.events);
        Ok(())
    }

    #[inline]
    fn checked<R: Request>(&self, request: &R) -> Result<R::Record, Fault> {
        let own: &EntityRecord = self.record(request.entity())?;
        check::sweepable(&own.obb)?;
        // An entry left from another batch fails to point back, so none needs clearing.
        let entity: u32 = request.entity().index;
        let earlier: usize = self.scratch.request_of[entity as usize] as usize;
        let records: &[R::Record] = bytemuck::cast_slice(&self.scratch.words);
        if records.get(earlier).is_some_and(|other: &R::Record| other.entity() == entity) {
            return Err(Fault::MovedTwice(earlier));
        }
        request.record(self, own)
    }

    #[inline]
    fn report<'a>(
        &'a self,
        entity: EntityId,
        number: usize,
        events: &'a [EventRecord],
    ) -> Report<'a> {
        let (outcome, rows): (&Outcome, &[ContactRecord]) = self.scratch.answers.of(number);
        Report { entity, outcome, rows, recorded_events: events, scene: &self.scene }
    }

    fn apply<O: Operation>(&mut self) {
        let requests: &[O] = bytemuck::cast_slice(&self.scratch.words);
        let entity_count: usize = self.descriptions.len();
        let mut detour: f32 = 0.0;
        for (number, request) in requests.iter().enumerate() {
            let entity: usize = request.entity() as usize;
            let record: &mut EntityRecord = &mut self.scene.entities.records[entity];
            let outcome: &Outcome = self.scratch.answers.of(number).0;
            detour += detour_of(record, outcome.position, entity_count);
            record.position = outcome.position;
            if outcome.status & TURNED != 0 {
                let stance: &mut Stance = &mut self.scene.entities.stances[entity];
                stance.angles = outcome.vector;
                record.obb = pose_at(&record.obb, stance, stance.angles, self.scene.rules.up).obb;
                self.descriptions[entity].orientation =
                    Orientation::Angles(stance.angles.to_array());
            }
        }
        self.engines.note_moved(&self.scene, requests, detour);
    }
}
