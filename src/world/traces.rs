//! Traces: lines and swept hulls that move nothing.

use glam::Vec3;

use super::events::add_recorded_events;
use super::queries::QueryRequest;
use super::{Contact, Content, EntityId, Event, Filter, World, check, vector};
use crate::records::{
    BODY, CONTACT_COUNT, EventRecord, NONE, SWEEP_HULL, TraceOutcome, TraceRecord, USE_POLYGON,
    USE_SHAPE,
};
use crate::{Error, Fault, Subject};

/// A ray cast or a shape cast: a request for the nearest hit between two points, each within
/// ±1,000,000.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    pub(crate) me: Option<EntityId>,
    pub(super) filter: Filter,
    pub(super) mode: u32,
}

impl Trace {
    /// A line, against the level's polygons and each entity's mesh. An entity without one is hit on
    /// its shape, or else on the faces of its box.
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

/// What a trace or a [`Probe`](super::Probe) met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far along the line the trace got, in the world's unit. Divided by the line's length, it
    /// is the time of impact. For [`Probe::nearest`](super::Probe::nearest), how far the point is.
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

impl QueryRequest for Trace {
    type Record = TraceRecord;
    type Result = TraceResult;

    const BLANK: TraceResult = TraceResult { hit: None, content: None, events: Vec::new() };

    fn subject(number: usize) -> Subject {
        Subject::Trace(number)
    }

    #[inline]
    fn record(&self, world: &World) -> Result<TraceRecord, Fault> {
        let me = match self.me {
            None => NONE,
            Some(me) if self.mode & USE_SHAPE != 0 && world.record(me)?.traits & BODY == 0 => {
                return Err(Fault::NoShape);
            }
            Some(me) if self.mode & SWEEP_HULL == 0 => world.record(me).and(Ok(me.index))?,
            Some(me) => check::sweepable(&world.record(me)?.obb).and(Ok(me.index))?,
        };
        Ok(TraceRecord {
            start: check::point("from", self.from)?,
            end: check::point("to", self.to)?,
            me,
            filtering: self.filter.record(world, self.mode)?,
            ..TraceRecord::default()
        })
    }

    #[inline]
    fn read(
        &self,
        world: &World,
        outcome: &TraceOutcome,
        events: &[EventRecord],
        result: &mut TraceResult,
    ) {
        let entities = &world.scene.entities;
        result.hit = (outcome.status & CONTACT_COUNT != 0).then(|| Hit {
            distance: outcome.distance,
            depth: outcome.depth,
            contact: Contact::new(&outcome.contact, &entities.generations),
        });
        result.content = Content::new(outcome.status, outcome.passable, entities);
        result.events.clear();
        add_recorded_events(&mut result.events, self.me, events, entities);
    }
}

impl World {
    /// Runs one trace.
    ///
    /// # Errors
    /// As for [`World::trace_batch`].
    pub fn trace(&self, trace: Trace) -> Result<TraceResult, Error> {
        self.query_one(trace)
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
        self.query_into(traces, results)
    }
}
