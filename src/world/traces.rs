//! Traces: lines and swept hulls that move nothing.

use glam::Vec3;

use super::events::{add_recorded_events, sort_events, take_events};
use super::{Contact, Content, EntityId, Event, Filter, World, check, vector};
use crate::records::{
    CONTACT_COUNT, EventRecord, NONE, SWEEP_HULL, TraceOutcome, TraceRecord, USE_POLYGON,
};
use crate::scene::entities::Entities;
use crate::{Error, Fault, Subject};

/// A request for the nearest hit between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    from: Vec3,
    to: Vec3,
    pub(crate) me: Option<EntityId>,
    filter: Filter,
    mode: u32,
}

impl Trace {
    /// A line, against polygons: the level's, and each entity's mesh or the faces of its box.
    pub fn ray(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self {
            from: vector(from),
            to: vector(to),
            me: None,
            filter: Filter::new(),
            mode: USE_POLYGON,
        }
    }

    /// The ellipsoid of `me`, whose origin follows the line, against the same polygons as a ray.
    pub fn ellipsoid(me: EntityId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { mode: SWEEP_HULL | USE_POLYGON, ..Self::ray(from, to).me(me) }
    }

    /// The hull of `me`, meeting things as its move would: polygons as an ellipsoid, and models and
    /// sprites as a box.
    pub fn obb(me: EntityId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { mode: SWEEP_HULL, ..Self::ray(from, to).me(me) }
    }

    /// Names the entity that traces. It is never hit, its hull is the one that is swept, and
    /// entities with a lower push do not block it.
    #[must_use]
    pub fn me(self, me: EntityId) -> Self {
        Self { me: Some(me), ..self }
    }

    /// Chooses what it meets.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// The nearest thing that a trace met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far along the line the trace got.
    pub distance: f32,
    /// How deep the hull overlaps at its start, in which case `distance` is zero. Otherwise zero.
    pub depth: f32,
    /// What was met, and where.
    pub contact: Contact,
}

/// What a [`Trace`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceResult {
    /// The nearest hit, if there is one.
    pub hit: Option<Hit>,
    /// The passable entity that it started in, or entered before its hit.
    pub content: Option<Content>,
    /// The triggers that it set off before its hit.
    pub events: Vec<Event>,
}

impl World {
    /// Runs one trace.
    ///
    /// # Errors
    /// As for [`World::trace_batch`].
    pub fn trace(&self, trace: Trace) -> Result<TraceResult, Error> {
        let mut outcome: [TraceOutcome; 1] = [TraceOutcome::default()];
        let request: TraceRecord = self.trace_record(&trace, 0)?;
        let events: Vec<EventRecord> = self.run_traces(&[request], &mut outcome)?;
        Ok(self.trace_result(&trace, &outcome[0], &events))
    }

    /// Runs traces side by side, and returns their results in the same order.
    ///
    /// # Errors
    /// If a point is out of range, an entity is stale, `me` is too flat to sweep, or the GPU fails.
    pub fn trace_batch(&self, traces: &[Trace]) -> Result<Vec<TraceResult>, Error> {
        let requests: Vec<TraceRecord> = self.trace_records(traces)?;
        let mut outcomes: Vec<TraceOutcome> = vec![TraceOutcome::default(); traces.len()];
        let events: Vec<EventRecord> = self.run_traces(&requests, &mut outcomes)?;
        let mut events: &[EventRecord] = &events;
        let result = |(number, outcome): (usize, &TraceOutcome)| -> TraceResult {
            self.trace_result(&traces[number], outcome, take_events(&mut events, number))
        };
        Ok(outcomes.iter().enumerate().map(result).collect())
    }

    pub(crate) fn trace_records(&self, traces: &[Trace]) -> Result<Vec<TraceRecord>, Error> {
        let mut records: Vec<TraceRecord> = Vec::with_capacity(traces.len());
        for (number, trace) in traces.iter().enumerate() {
            records.push(self.trace_record(trace, number)?);
        }
        Ok(records)
    }

    /// Returns the events, in order.
    fn run_traces(
        &self,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
    ) -> Result<Vec<EventRecord>, Error> {
        let mut events: Vec<EventRecord> = Vec::new();
        self.engines.trace(&self.scene, requests, outcomes, &mut events)?;
        sort_events(&mut events);
        Ok(events)
    }

    #[inline]
    pub(crate) fn trace_record(&self, trace: &Trace, number: usize) -> Result<TraceRecord, Error> {
        let checked = || -> Result<TraceRecord, Fault> {
            let me: u32 = match trace.me {
                None => NONE,
                Some(me) if trace.mode & SWEEP_HULL == 0 => self.record(me).and(Ok(me.index))?,
                Some(me) => check::sweepable(&self.record(me)?.obb).and(Ok(me.index))?,
            };
            Ok(TraceRecord {
                start: check::point("from", trace.from)?,
                end: check::point("to", trace.to)?,
                me,
                filtering: trace.filter.record(self, trace.mode)?,
                ..TraceRecord::default()
            })
        };
        checked().map_err(|fault: Fault| fault.of(Subject::Trace(number)))
    }

    #[inline]
    pub(crate) fn trace_result(
        &self,
        trace: &Trace,
        outcome: &TraceOutcome,
        recorded: &[EventRecord],
    ) -> TraceResult {
        let entities: &Entities = &self.scene.entities;
        let mut events: Vec<Event> = Vec::new();
        add_recorded_events(&mut events, trace.me, recorded, entities);
        TraceResult {
            hit: (outcome.status & CONTACT_COUNT != 0).then(|| Hit {
                distance: outcome.distance,
                depth: outcome.depth,
                contact: Contact::new(&outcome.contact, entities),
            }),
            content: Content::new(outcome.status, outcome.passable, entities),
            events,
        }
    }
}
