//! What a back end needs to know of the queries that answer with a list. Counterparts:
//! `shaders/operations`, which `shaders/passes/surveys.wgsl` calls.

use bytemuck::Pod;

use crate::math::{largest, length3};
use crate::motion::filter::{Sight, scanner_sight, tracer_sight};
use crate::operation::RequestKind;
use crate::records::{
    EntityRecord, FilterRecord, NEAREST, OWN_HULL, ProbeRecord, SWEEP_HULL, ScanRecord, Triangle,
    USE_SHAPE,
};
use crate::shapes::body::girth_of;
use crate::shapes::obb::half_sizes;
use crate::surveys::findings::Findings;
use crate::surveys::lookout::Lookout;
use crate::surveys::probe::run_probe;
use crate::surveys::scan::run_scan;

/// A request that lists what it finds. Those of a batch run in any order, a thread for each.
#[cfg_attr(not(feature = "gpu"), expect(dead_code))]
pub trait Survey: Pod + Send + Sync {
    const KIND: RequestKind;

    fn filtering(&self) -> &FilterRecord;

    /// The longest list that it may have.
    fn most(&self) -> u32;

    fn sight(&self, records: &[EntityRecord]) -> Sight;

    /// As [`Query::radius`](crate::query::Query::radius).
    fn radius(&self, pool: &[Triangle], records: &[EntityRecord]) -> f32;

    /// Leaves the findings in any order.
    fn survey(&self, world: &impl Lookout, findings: &mut Findings);
}

impl Survey for ScanRecord {
    const KIND: RequestKind = RequestKind::Scan;

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn most(&self) -> u32 {
        self.most
    }

    fn sight(&self, _: &[EntityRecord]) -> Sight {
        scanner_sight(&self.filtering, self.me)
    }

    fn radius(&self, _: &[Triangle], _: &[EntityRecord]) -> f32 {
        0.0
    }

    fn survey(&self, world: &impl Lookout, findings: &mut Findings) {
        run_scan(world, self, findings);
    }
}

impl Survey for ProbeRecord {
    const KIND: RequestKind = RequestKind::Probe;

    fn filtering(&self) -> &FilterRecord {
        &self.filtering
    }

    fn most(&self) -> u32 {
        self.most
    }

    fn sight(&self, records: &[EntityRecord]) -> Sight {
        tracer_sight(&self.filtering, self.me, records)
    }

    fn radius(&self, pool: &[Triangle], records: &[EntityRecord]) -> f32 {
        match self.filtering.mode & (NEAREST | OWN_HULL | SWEEP_HULL | USE_SHAPE) {
            // A range may be as wide as the world, and grown boxes would then cull nothing.
            0 | NEAREST => 0.0,
            SWEEP_HULL => largest(half_sizes(&records[self.me as usize].obb)),
            USE_SHAPE => length3(girth_of(pool, &records[self.me as usize]).half),
            _ => 0.5 * largest(self.high - self.low),
        }
    }

    fn survey(&self, world: &impl Lookout, findings: &mut Findings) {
        run_probe(world, self, findings);
    }
}
