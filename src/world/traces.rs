//! Traces: lines and swept hulls that move nothing.

use glam::Vec3;

use super::{Contact, EntityId, World, check, vector};
use crate::records::{
    CONTACT_COUNT, NONE, SHAPE_ELLIPSOID, SHAPE_MOVER, SHAPE_RAY, TraceOutcome, TraceRecord,
};
use crate::{Error, Fault, Subject};

/// A request for the nearest hit between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    from: Vec3,
    to: Vec3,
    me: Option<EntityId>,
    shape: u32,
}

impl Trace {
    /// A line, against the level and the faces of the entities' boxes.
    pub fn ray(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { from: vector(from), to: vector(to), me: None, shape: SHAPE_RAY }
    }

    /// The ellipsoid of `me`, whose origin follows the line, against the same polygons as a ray.
    pub fn ellipsoid(me: EntityId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { shape: SHAPE_ELLIPSOID, ..Self::ray(from, to).me(me) }
    }

    /// The hull of `me`, meeting things as its move would: the level as an ellipsoid, and other
    /// entities as a box.
    pub fn obb(me: EntityId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { shape: SHAPE_MOVER, ..Self::ray(from, to).me(me) }
    }

    /// Names the entity that traces. It is never hit, and its hull is the one that is swept.
    #[must_use]
    pub fn me(self, me: EntityId) -> Self {
        Self { me: Some(me), ..self }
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
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceResult {
    /// The nearest hit, if there is one.
    pub hit: Option<Hit>,
}

impl World {
    /// Runs one trace.
    ///
    /// # Errors
    /// As for [`World::trace_batch`].
    pub fn trace(&self, trace: Trace) -> Result<TraceResult, Error> {
        let mut outcome: [TraceOutcome; 1] = [TraceOutcome::default()];
        self.engines.trace(&self.scene, &[self.trace_record(&trace, 0)?], &mut outcome)?;
        Ok(self.trace_result(&outcome[0]))
    }

    /// Runs traces side by side, and returns their results in the same order.
    ///
    /// # Errors
    /// If a point is out of range, `me` is stale or too flat to sweep, or the GPU fails.
    pub fn trace_batch(&self, traces: &[Trace]) -> Result<Vec<TraceResult>, Error> {
        let mut requests: Vec<TraceRecord> = Vec::with_capacity(traces.len());
        for (number, trace) in traces.iter().enumerate() {
            requests.push(self.trace_record(trace, number)?);
        }
        let mut outcomes: Vec<TraceOutcome> = vec![TraceOutcome::default(); traces.len()];
        self.engines.trace(&self.scene, &requests, &mut outcomes)?;
        Ok(outcomes.iter().map(|outcome: &TraceOutcome| self.trace_result(outcome)).collect())
    }

    #[inline]
    fn trace_record(&self, trace: &Trace, number: usize) -> Result<TraceRecord, Error> {
        let checked = || -> Result<TraceRecord, Fault> {
            let me: u32 = match trace.me {
                None => NONE,
                Some(me) if trace.shape == SHAPE_RAY => self.record(me).and(Ok(me.index))?,
                Some(me) => check::sweepable(&self.record(me)?.obb).and(Ok(me.index))?,
            };
            Ok(TraceRecord {
                start: check::point("from", trace.from)?,
                end: check::point("to", trace.to)?,
                me,
                shape: trace.shape,
            })
        };
        checked().map_err(|fault: Fault| fault.of(Subject::Trace(number)))
    }

    #[inline]
    fn trace_result(&self, outcome: &TraceOutcome) -> TraceResult {
        TraceResult {
            hit: (outcome.status & CONTACT_COUNT != 0).then(|| Hit {
                distance: outcome.distance,
                depth: outcome.depth,
                contact: Contact::new(&outcome.contact, &self.scene.entities),
            }),
        }
    }
}
