//! What batches of moves, walks, rotations and drives have in common.

use bytemuck::Pod;
use smallvec::SmallVec;

use super::commit::{Commit, Tables};
use super::events::{
    add_contact_events, add_recorded_events, events_from, sort_events, take_events,
};
use super::steering::SteeringScratch;
use super::{Contact, Content, EntityId, Event, World, check};
use crate::answers::Answers;
use crate::cpu::workers::LIGHT_TASK;
use crate::motion::mover::rank_of;
use crate::operation::Operation;
use crate::records::{CONTACT_COUNT, CORNER, ContactRecord, EventRecord, NONE, Outcome};
use crate::scene::Scene;
use crate::scene::changes::movers;
use crate::scene::entities::Entities;
use crate::{Error, Fault, Subject};

pub type Contacts = SmallVec<[Contact; CORNER as usize]>;

/// A request that moves an entity, as the user makes it.
pub trait Request: Copy + Sync {
    type Record: Pod + Send;
    type Result: Clone + Send;

    /// Whether the request sweeps the hull. If so, a flat hull is a fault.
    const SWEEPS_HULL: bool = true;

    fn subject(number: usize) -> Subject;

    fn entity(&self) -> EntityId;

    fn record(&self, world: &World) -> Result<Self::Record, Fault>;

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
    pub fn rank(&self) -> u32 {
        rank_of(self.entity.index, self.scene.rules.seed)
    }

    #[inline]
    pub fn contact_records(&self) -> &[ContactRecord] {
        &self.rows[..(self.outcome.status & CONTACT_COUNT) as usize]
    }

    #[inline(always)]
    pub fn contacts(&self) -> Contacts {
        let contact =
            |record: &ContactRecord| Contact::new(record, &self.scene.entities.generations);
        match self.contact_records() {
            many @ [_, _, _, _, ..] => many.iter().map(contact).collect(),
            few => {
                let own = |index: usize| few.get(index).map_or_else(Contact::default, contact);
                Contacts::from_buf_and_len(std::array::from_fn(own), few.len())
            }
        }
    }

    #[inline]
    pub fn content(&self) -> Option<Content> {
        Content::new(self.outcome.status, self.outcome.passable, &self.scene.entities)
    }

    /// The request's events, in the memory of `spare`.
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
    /// Each entity's place among the records.
    request_of: Vec<u32>,
    pub answers: Answers,
    pub steering: SteeringScratch,
}

/// A bad request's number, and what is wrong with it.
type Flaw = (usize, Fault);

impl Scratch {
    /// Notes the places of requests that have passed their checks.
    fn list_movers<R: Request>(&mut self, requests: &[R]) -> Result<(), Flaw> {
        for (number, request) in requests.iter().enumerate() {
            let place = &mut self.request_of[request.entity().index()];
            let earlier = std::mem::replace(place, number as u32) as usize;
            // An entry left from another batch fails to point back, so none needs clearing.
            if earlier < number && requests[earlier].entity() == request.entity() {
                return Err((number, Fault::MovedTwice(earlier)));
            }
        }
        Ok(())
    }
}

impl World {
    pub(super) fn run_one<R: Request<Record: Operation>>(
        &mut self,
        request: R,
    ) -> Result<R::Result, Error> {
        self.answer(&[request])?;
        let result: R::Result = {
            let answers = &self.scratch.answers;
            let report = self.report(request.entity(), 0, &answers.events);
            R::result(&report, report.events(Vec::new()))
        };
        self.apply::<R::Record>();
        Ok(result)
    }

    pub(super) fn run_all<R: Request<Record: Operation>>(
        &mut self,
        requests: &[R],
    ) -> Result<Vec<R::Result>, Error> {
        let mut results: Vec<R::Result> = Vec::new();
        self.run_into(requests, &mut results)?;
        Ok(results)
    }

    /// Overwrites each result in its place, so that its list of events keeps its memory.
    pub(super) fn run_into<R: Request<Record: Operation>>(
        &mut self,
        requests: &[R],
        results: &mut Vec<R::Result>,
    ) -> Result<(), Error> {
        self.answer(requests).inspect_err(|_| results.clear())?;
        self.write_results(requests, results, |result| result, |own| own);
        self.apply::<R::Record>();
        Ok(())
    }

    /// Writes the answered requests' results. Each is the `part` of an item, which `wrap` makes of one.
    #[inline]
    pub(super) fn write_results<R: Request, Item: Clone + Send>(
        &self,
        requests: &[R],
        items: &mut Vec<Item>,
        wrap: impl FnOnce(R::Result) -> Item,
        part: impl Fn(&mut Item) -> &mut R::Result + Sync,
    ) {
        items.truncate(requests.len());
        if let Some(next) = requests.get(items.len()) {
            // Any result will do to hold the new places.
            let report = self.report(next.entity(), items.len(), &[]);
            items.resize(requests.len(), wrap(R::result(&report, Vec::new())));
        }
        let fill = |first: usize, items: &mut [Item]| {
            let mut events = events_from(&self.scratch.answers.events, first);
            for (result, number) in items.iter_mut().map(&part).zip(first..) {
                self.scratch.answers.read_ahead(number);
                let report = self.report(
                    requests[number].entity(),
                    number,
                    take_events(&mut events, number),
                );
                *result = R::result(&report, report.events(std::mem::take(R::events_of(result))));
            }
        };
        self.engines.cpu.workers.for_chunks(items, LIGHT_TASK, fill);
    }

    /// Checks the requests, and returns their records.
    pub(crate) fn check_all<R: Request>(&mut self, requests: &[R]) -> Result<&[R::Record], Error> {
        check::batch_size(requests.len())?;
        let mut words = std::mem::take(&mut self.scratch.words);
        words.resize(requests.len() * size_of::<R::Record>() / size_of::<u32>(), 0);
        let check = |first: usize, records: &mut [R::Record]| -> Result<(), Flaw> {
            for (record, number) in records.iter_mut().zip(first..) {
                *record = self.checked(&requests[number]).map_err(|fault| (number, fault))?;
            }
            Ok(())
        };
        let verdict: Result<(), Flaw> = self.engines.cpu.workers.try_for_chunks(
            bytemuck::cast_slice_mut(&mut words),
            LIGHT_TASK,
            check,
        );
        self.scratch.words = words;
        self.scratch.request_of.resize(self.scene.entities.records.len(), NONE);
        let good = verdict.as_ref().err().map_or(requests.len(), |flaw| flaw.0);
        (self.scratch.list_movers(&requests[..good]).and(verdict))
            .map_err(|(number, fault)| fault.of(R::subject(number)))?;
        Ok(bytemuck::cast_slice(&self.scratch.words))
    }

    /// Checks the requests and has them worked out, but changes no entity.
    pub(super) fn answer<R: Request<Record: Operation>>(
        &mut self,
        requests: &[R],
    ) -> Result<(), Error> {
        self.check_all(requests)?;
        let Scratch { words, answers, .. } = &mut self.scratch;
        self.engines.run::<R::Record>(&self.scene, bytemuck::cast_slice(words), answers)?;
        sort_events(&mut answers.events);
        Ok(())
    }

    #[inline]
    fn checked<R: Request>(&self, request: &R) -> Result<R::Record, Fault> {
        let own = self.record(request.entity())?;
        if R::SWEEPS_HULL {
            check::sweepable(&own.obb)?;
        }
        request.record(self)
    }

    #[inline]
    pub(crate) fn report<'a>(
        &'a self,
        entity: EntityId,
        number: usize,
        events: &'a [EventRecord],
    ) -> Report<'a> {
        let (outcome, rows) = self.scratch.answers.of(number);
        Report { entity, outcome, rows, recorded_events: events, scene: &self.scene }
    }

    pub(super) fn apply<O: Operation>(&mut self) {
        let Scratch { words, request_of, answers, .. } = &self.scratch;
        let (requests, entities): (&[O], &mut Entities) =
            (bytemuck::cast_slice(words), &mut self.scene.entities);
        let commit = Commit { requests, request_of, answers, up: self.scene.rules.up };
        let tables: Tables = (&mut entities.records, &mut entities.stances, &mut self.descriptions);
        let detour: f32 = commit.apply(&self.engines.cpu.workers, tables);
        self.engines.note_moved(&self.scene, movers(requests), detour);
    }
}
