//! Traces: lines and swept hulls that move nothing.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::events::{add_recorded_events, events_from, sort_events, take_events};
use super::{Contact, Content, EntityId, Event, Filter, World, check, vector};
use crate::cpu::workers::{LIGHT_TASK, Workers};
use crate::records::{
    BODY, CONTACT_COUNT, EventRecord, NONE, SWEEP_HULL, TraceOutcome, TraceRecord, USE_POLYGON,
    USE_SHAPE,
};
use crate::scene::entities::Entities;
use crate::{Error, Fault, Subject};

/// On the CPU this many traces are checked, run and read while they are in the cache.
const PART: usize = 128;

/// A request for the nearest hit between two points, each within ±1,000,000.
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

    /// The shape of the body `me`, whose origin follows the line. It meets bodies by their shapes,
    /// other models and sprites by their boxes, and all else as polygons.
    pub fn shape(me: EntityId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { mode: USE_SHAPE, ..Self::ray(from, to).me(me) }
    }

    /// Names the entity that traces. It is never hit, its hull or shape is the one swept, and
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
    /// How far along the line the trace got, in the world's unit.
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

impl TraceResult {
    pub(crate) const NOTHING: Self = Self { hit: None, content: None, events: Vec::new() };
}

impl World {
    /// Runs one trace.
    ///
    /// # Errors
    /// As for [`World::trace_batch`].
    pub fn trace(&self, trace: Trace) -> Result<TraceResult, Error> {
        let mut result: TraceResult = TraceResult::NOTHING;
        self.trace_part::<1>(&[trace], 0, std::slice::from_mut(&mut result))?;
        Ok(result)
    }

    /// Runs traces side by side, and returns their results in the same order.
    ///
    /// # Errors
    /// If there are over 4 million, a point is out of range, an entity is stale, `me` is too flat
    /// to sweep or has no shape to sweep, or the GPU fails.
    pub fn trace_batch(&self, traces: &[Trace]) -> Result<Vec<TraceResult>, Error> {
        let mut results: Vec<TraceResult> = Vec::new();
        self.trace_batch_into(traces, &mut results)?;
        Ok(results)
    }

    /// [`World::trace_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::trace_batch`]; `results` is then left empty.
    pub fn trace_batch_into(
        &self,
        traces: &[Trace],
        results: &mut Vec<TraceResult>,
    ) -> Result<(), Error> {
        check::batch_size(traces.len()).inspect_err(|_: &Error| results.clear())?;
        results.resize(traces.len(), TraceResult::NOTHING);
        let run = |first: usize, part: &mut [TraceResult]| -> Result<(), Error> {
            self.trace_part::<PART>(&traces[first..][..part.len()], first, part)
        };
        let size: usize =
            if self.engines.takes_gpu(traces.len()) { traces.len().max(1) } else { PART };
        self.engines
            .cpu
            .workers
            .try_for_chunks(results, size, run)
            .inspect_err(|_: &Error| results.clear())
    }

    /// `first` is the number of the first trace. Up to `N` of them need no allocation.
    fn trace_part<const N: usize>(
        &self,
        traces: &[Trace],
        first: usize,
        results: &mut [TraceResult],
    ) -> Result<(), Error> {
        let workers: &Workers = &self.engines.cpu.workers;
        let mut requests: SmallVec<[TraceRecord; N]> =
            smallvec![TraceRecord::default(); traces.len()];
        self.check_traces(traces, first, &mut requests)?;

        let mut outcomes: SmallVec<[TraceOutcome; N]> =
            smallvec![TraceOutcome::default(); traces.len()];
        let mut events: Vec<EventRecord> = Vec::new();
        self.engines.trace(&self.scene, &requests, &mut outcomes, &mut events)?;
        sort_events(&mut events);
        workers.for_chunks(results, LIGHT_TASK, |start: usize, results: &mut [TraceResult]| {
            let mut events: &[EventRecord] = events_from(&events, start);
            for (result, number) in results.iter_mut().zip(start..) {
                let own: &[EventRecord] = take_events(&mut events, number);
                self.read_outcome(&traces[number], &outcomes[number], own, result);
            }
        });
        Ok(())
    }

    pub(crate) fn check_traces(
        &self,
        traces: &[Trace],
        first: usize,
        records: &mut [TraceRecord],
    ) -> Result<(), Error> {
        let check = |start: usize, records: &mut [TraceRecord]| -> Result<(), Error> {
            for (record, number) in records.iter_mut().zip(start..) {
                *record = self.trace_record(&traces[number], first + number)?;
            }
            Ok(())
        };
        self.engines.cpu.workers.try_for_chunks(records, LIGHT_TASK, check)
    }

    #[inline]
    pub(crate) fn trace_record(&self, trace: &Trace, number: usize) -> Result<TraceRecord, Error> {
        let checked = || -> Result<TraceRecord, Fault> {
            let me: u32 = match trace.me {
                None => NONE,
                Some(me) if trace.mode & USE_SHAPE != 0 && self.record(me)?.traits & BODY == 0 => {
                    return Err(Fault::NoShape);
                }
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
    pub(crate) fn read_outcome(
        &self,
        trace: &Trace,
        outcome: &TraceOutcome,
        recorded: &[EventRecord],
        result: &mut TraceResult,
    ) {
        let entities: &Entities = &self.scene.entities;
        result.hit = (outcome.status & CONTACT_COUNT != 0).then(|| Hit {
            distance: outcome.distance,
            depth: outcome.depth,
            contact: Contact::new(&outcome.contact, &entities.generations),
        });
        result.content = Content::new(outcome.status, outcome.passable, entities);
        result.events.clear();
        add_recorded_events(&mut result.events, trace.me, recorded, entities);
    }
}
