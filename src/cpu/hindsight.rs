//! The sensors as a request saw them, looked at once its whole batch has landed.

use super::sieve::NoSieve;
use super::stage::{Events, Stage};
use super::traversal::traverse_path;
use crate::math::Float3;
use crate::motion::filter::Sight;
use crate::motion::sensors::{Line, Passable, Sensors, sense, sensor_bounds};
use crate::operation::Operation;
use crate::records::{EntityRecord, EventRecord, Node, Obb, SENSOR};
use crate::shapes::bounds::{Bounds, NO_BOUNDS, Path};
use crate::shapes::obb::obb_bounds;

pub struct Hindsight<'a> {
    pub stage: Stage<'a>,
    /// The sensors' tree.
    pub nodes: &'a [Node],
    pub sight: Sight,
}

impl Hindsight<'_> {
    pub fn sense(&self, line: &Line, request: u32, events: &Events) -> Passable {
        sense(self, &self.sight, line, self.stage.scene.rules.up, |receiver: u32| {
            events.add(EventRecord { receiver, request, ..EventRecord::default() });
        })
    }
}

impl Sensors for Hindsight<'_> {
    fn along(&self, path: &Path, mut visit: impl FnMut(u32, &EntityRecord, Float3, &Obb)) {
        let stage: &Stage = &self.stage;
        traverse_path(stage.simd, self.nodes, (path, &NoSieve), 1.0, |entity: u32| {
            let record: &EntityRecord = stage.record(entity);
            let (position, obb): (Float3, &Obb) = if stage.turn(entity) < stage.turn(self.sight.me)
            {
                stage.placed(entity)
            } else {
                (record.position, &record.obb)
            };
            visit(entity, record, position, obb);
            1.0
        });
    }
}

/// Holds a sensor both before and after its turn.
pub fn bounds_during_batch(stage: &Stage, requests: &[impl Operation], entity: u32) -> Bounds {
    let record: &EntityRecord = stage.record(entity);
    if record.traits & SENSOR == 0 {
        return NO_BOUNDS;
    }
    let hull: Bounds =
        stage.reach(requests, entity).unwrap_or_else(|| obb_bounds(&record.obb, record.position));
    sensor_bounds(record, &hull, stage.placed(entity).0)
}
