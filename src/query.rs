//! What a back end needs to know of the requests that move nothing. Counterparts:
//! `shaders/operations`, which `shaders/passes/queries.wgsl` calls.

use bytemuck::Pod;

use crate::bodies::shape_sweep::trace_shape;
use crate::math::{flush3, largest, length3};
use crate::motion::filter::{Sight, tracer_sight};
use crate::motion::obstacle::Surroundings;
use crate::motion::sensors::{Line, Passable};
use crate::motion::sweep::{leg_search, traced_leg};
use crate::motion::trace::{run_trace, traced_delta};
use crate::operation::RequestKind;
use crate::records::{
    EntityRecord, FilterRecord, IGNORE_LEVEL, SWEEP_HULL, TraceOutcome, TraceRecord, Triangle,
    USE_SHAPE,
};
use crate::shapes::aabb::{Path, line_path};
use crate::shapes::body::girth_of;
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::obb::half_sizes;

/// A request that only looks at the world. Those of a batch run in any order, a thread for each.
#[cfg_attr(not(any(feature = "gpu", feature = "internals")), expect(dead_code))]
pub trait Query: Pod + Send + Sync {
    type Outcome: Pod + Send + Sync;

    const KIND: RequestKind;

    /// Whether the sensor pass follows, which calls [`Self::sense`].
    const SENSES: bool = false;

    fn filtering(&self) -> &FilterRecord;

    fn sight(&self, records: &[EntityRecord]) -> Sight;

    /// How far from its centre line the query searches. Ray queries need that; no result depends on
    /// it.
    fn radius(&self, pool: &[Triangle], records: &[EntityRecord]) -> f32;

    /// The one path along which the query searches the level, if that is known beforehand, and whether
    /// it is a mere line. The CPU reads ahead along it; no result depends on that.
    fn level_path(&self, _: &[EntityRecord]) -> Option<(Path, bool)> {
        None
    }

    fn answer(&self, world: &impl Surroundings) -> Self::Outcome;

    /// The word that has [`FINISHED`](crate::records::FINISHED), unless a driver cut the rule short.
    fn status(outcome: &Self::Outcome) -> u32;

    /// Adds to the outcome the content that `along` finds on a line. That also fires its triggers.
    fn sense(
        &self,
        _records: &[EntityRecord],
        _outcome: &mut Self::Outcome,
        _along: impl FnOnce(&Line) -> Passable,
    ) {
    }
}

impl Query for TraceRecord {
    type Outcome = TraceOutcome;

    const KIND: RequestKind = RequestKind::Trace;
    const SENSES: bool = true;

    #[inline]
    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    #[inline]
    fn sight(&self, records: &[EntityRecord]) -> Sight {
        tracer_sight(&self.filtering, self.me, records)
    }

    fn radius(&self, pool: &[Triangle], records: &[EntityRecord]) -> f32 {
        match self.filtering.mode & (SWEEP_HULL | USE_SHAPE) {
            0 => 0.0,
            SWEEP_HULL => largest(half_sizes(&records[self.me as usize].obb)),
            _ => length3(girth_of(pool, &records[self.me as usize]).half),
        }
    }

    #[inline]
    fn level_path(&self, records: &[EntityRecord]) -> Option<(Path, bool)> {
        let delta = flush3(self.end - self.start);
        match self.filtering.mode & (SWEEP_HULL | USE_SHAPE | IGNORE_LEVEL) {
            0 => Some((line_path(self.start, delta, 0.0), true)),
            SWEEP_HULL => {
                let obb = &records[self.me as usize].obb;
                let leg = traced_leg(obb, self.start, delta);
                Some((leg_search(&ellipsoid_in(obb), &leg).polygons, false))
            }
            _ => None,
        }
    }

    #[inline]
    fn answer(&self, world: &impl Surroundings) -> TraceOutcome {
        match self.filtering.mode & USE_SHAPE {
            0 => run_trace(world, self),
            _ => trace_shape(world, self),
        }
    }

    fn status(outcome: &TraceOutcome) -> u32 {
        outcome.status
    }

    #[inline]
    fn sense(
        &self,
        records: &[EntityRecord],
        outcome: &mut TraceOutcome,
        along: impl FnOnce(&Line) -> Passable,
    ) {
        let range = records.get(self.me as usize).map_or(0.0, |me| me.trigger_range);
        let passable =
            along(&Line { start: self.start, delta: traced_delta(self, outcome), range });
        outcome.status |= passable.status;
        outcome.passable = passable.entity;
    }
}
