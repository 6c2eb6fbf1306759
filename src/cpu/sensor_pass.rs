//! The sensor pass: once a whole batch has landed, it finds the sensors as each request saw them.

use fearless_simd::Level;

use super::culling::SummaryCuller;
use super::entity_bvh::EntityBvh;
use super::stage::{Collector, Stage};
use super::traversal::{traverse_bounds, traverse_path};
use crate::math::{Float3, max_norm, ulp_of};
use crate::motion::filter::Sight;
use crate::motion::sensors::{Line, Passable, Sensors, sense, sensor_bounds};
use crate::motion::summary::{NO_INTEREST, interest_union, sensor_interest};
use crate::records::{EntityRecord, EventRecord, Obb, SENSOR};
use crate::shapes::aabb::{Aabb, NO_BOUNDS, PADDING, Path, bounds_around, bounds_union, padded};
use crate::shapes::obb::obb_bounds;

pub struct SensorPass<'a> {
    pub stage: Stage<'a>,
    /// The sensors' BVH.
    pub bvh: &'a EntityBvh,
    pub sight: Sight,
}

impl SensorPass<'_> {
    pub fn sense(&self, line: &Line, request: u32, events: &Collector<EventRecord>) -> Passable {
        sense(self, &self.sight, line, self.stage.scene.rules.up, |receiver| {
            events.add(EventRecord { receiver, request, ..EventRecord::default() });
        })
    }
}

impl Sensors for SensorPass<'_> {
    fn along(&self, path: &Path, mut visit: impl FnMut(u32, &EntityRecord, Float3, &Obb) -> u32) {
        let (stage, rank) = (&self.stage, self.stage.rank(self.sight.me));
        let mut interest = sensor_interest(&self.sight);
        let culler = SummaryCuller::new(self.bvh, interest);
        traverse_path(stage.simd, &self.bvh.nodes, (path, &culler), 1.0, |entity| {
            let (position, obb) = stage.placed(entity, rank);
            interest.content_before = visit(entity, stage.record(entity), position, obb);
            culler.interest.set(interest);
            1.0
        });
    }
}

/// Whether any sensor of interest is near these lines. As a rule none is, so neighbours ask together.
pub fn may_sense(simd: Level, bvh: &EntityBvh, lines: &[(Sight, Line)]) -> bool {
    let (mut bounds, mut interest) = (NO_BOUNDS, NO_INTEREST);
    for (sight, Line { start, delta, range }) in lines {
        let extent = delta.abs() + Float3::splat(*range);
        bounds = bounds_union(&bounds, &bounds_around(*start, extent, 0.0));
        interest = interest_union(interest, sensor_interest(sight));
    }
    let padding = 4.0 * PADDING * ulp_of(max_norm(bounds.low.abs().max(bounds.high.abs())));
    let (culler, mut is_near) = (SummaryCuller::new(bvh, interest), false);
    traverse_bounds(simd, &bvh.nodes, (&padded(&bounds, padding), &culler), |_| {
        is_near = true;
        false
    });
    is_near
}

/// An AABB that holds a sensor both before and after its own move. Nobody sees where the highest
/// rank lands.
pub fn bounds_during_batch(stage: &Stage, entity: u32) -> Aabb {
    let record = stage.record(entity);
    if record.traits & SENSOR == 0 {
        return NO_BOUNDS;
    }
    let (landing, obb) = stage.placed(entity, u32::MAX);
    let hull = bounds_union(&obb_bounds(&record.obb, record.position), &obb_bounds(obb, landing));
    sensor_bounds(record, &hull, landing)
}
