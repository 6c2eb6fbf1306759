//! Where one kind of walker can go.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::{Entity, Filter, FlowField, Hull, World, check, vector};
use crate::limits::MAX_NAV_CELLS;
use crate::math::{Float3, flatten, from_z_up, largest, max, to_z_up};
use crate::motion::filter::{Sight, entity_blocks, is_met_as_polygons, mover_sight};
use crate::navigation::chart::Chart;
use crate::navigation::field::{FieldHeader, flow_field};
use crate::navigation::flood::{Flood, TooLarge};
use crate::navigation::scout::{Gait, Scout};
use crate::records::{
    EntityRecord, MEMORY, NONE, ROUND, TAKES_USUAL_STEP, USUAL_SLOPE, WORLD_LIMIT, WalkRecord,
};
use crate::shapes::aabb::{Aabb, padded};
use crate::shapes::entity_aabb::entity_aabb;
use crate::{Error, Fault, Subject};

/// A navigation grid: where one kind of walker can go, on every storey. It makes [`FlowField`]s.
///
/// Its cells are 1.25 radii wide. Two are linked if the engine's own walk gets from each to the other,
/// so a way never leads off a ledge that cannot be climbed again. It keeps what it has found, at about
/// 60 bytes a cell, so later goals cost far less than the first.
///
/// It meets the level and all that the walker meets as polygons. For a [round](field@Entity::round)
/// walker, all entities that are not round count too. It leaves the rest to giving way.
#[derive(Clone)]
pub struct NavGrid {
    walker: Entity,
    step_height: Option<f32>,
    min_up: f32,
    filter: Filter,
    range: f32,
    chart: Chart,
    /// The fingerprint of the chart's world, and the entities in the chart with their AABBs.
    world: Option<u64>,
    obstacles: BTreeMap<u32, (EntityRecord, Aabb)>,
}

impl NavGrid {
    /// An empty grid for walkers like this one. Its pose does not count.
    pub fn new(walker: Entity) -> Self {
        Self {
            walker,
            step_height: None,
            min_up: USUAL_SLOPE,
            filter: Filter::new(),
            range: f32::MAX,
            chart: Chart::default(),
            world: None,
            obstacles: BTreeMap::new(),
        }
    }

    /// As [`Walk::step_height`](super::Walk::step_height). Actors walk to its goals with this.
    #[must_use]
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height: Some(step_height), world: None, ..self }
    }

    /// As [`Walk::min_up`](super::Walk::min_up). Actors walk to its goals with this.
    #[must_use]
    pub fn min_up(self, min_up: f32) -> Self {
        Self { min_up, world: None, ..self }
    }

    /// Chooses what it meets. Ignore a door that opens for whoever comes near, and ways lead through it.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, world: None, ..self }
    }

    /// Finds no way that is longer than this. By default it covers all ground that is connected to a
    /// goal, which takes time and memory in step with that area.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// The ways to the nearest of these points, in the world as it is now. Each point stands for the
    /// ground at or below it. This runs on the caller's thread, with the same result on any back end.
    ///
    /// # Errors
    /// If a number is out of range, the walker could not be added or walk, a point has no ground, or
    /// the ground has over 32 million cells.
    pub fn flow_to(
        &mut self,
        world: &World,
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
    ) -> Result<FlowField, Error> {
        let (rules, gait) = (&world.scene.rules, self.gait_in(world).map_err(about_goal)?);
        let range = check::number("range", self.range, 0.0..=f32::MAX).map_err(about_goal)?;
        let sight = mover_sight(&gait.walk.filtering, NONE, &gait.walker);
        self.catch_up(world, &gait, &sight);
        let explorer =
            world.engines.cpu.explorer(&world.scene, sight, self.obstacles.keys().copied());
        let mut scout = Scout::new(&gait, explorer, rules);

        let mut places: Vec<Float3> = Vec::new();
        for (number, point) in points.into_iter().enumerate() {
            let place = check::point("the point", vector(point))
                .and_then(|point| scout.stand_at(to_z_up(point, rules.up)).ok_or(Fault::NoGround));
            places.push(place.map_err(|fault| fault.of(Subject::GoalPoint(number)))?);
        }
        let flood =
            Flood::new(&mut self.chart, &mut scout, &places, range).map_err(|TooLarge| {
                let count = std::mem::take(&mut self.chart).nodes.len();
                about_goal(Fault::TooMany {
                    what: "cells of ground within the grid's range",
                    count,
                    limit: MAX_NAV_CELLS,
                })
            })?;

        let Gait { cell, half_height, walk: WalkRecord { step_height, min_z, .. }, .. } = gait;
        let header =
            FieldHeader { cell, headroom: 1.5 * max(half_height, step_height), step_height, min_z };
        let in_world = |&place: &Float3| Vec3::from(from_z_up(place, rules.up).to_array());
        Ok(FlowField {
            prepared: Arc::new(flow_field(header, flood.nodes(&self.chart, cell))),
            up: world.settings.up(),
            places: places.iter().map(in_world).collect(),
            is_whole: flood.is_whole,
        })
    }

    /// The walker may face any way, so its hull is widened to a circle about its origin.
    fn gait_in(&self, world: &World) -> Result<Gait, Fault> {
        let (Aabb { low, high }, up) = (world.corners_of(&self.walker)?, world.scene.rules.up);
        let side = flatten(Float3::splat(largest(flatten(low.abs().max(high.abs()), up))), up);
        let hull = Hull::custom((low * up - side).to_array(), (high * up + side).to_array());
        let plain = Entity {
            round: self.walker.round,
            ..Entity::at(Vec3::ZERO).hull(hull).push(self.walker.push)
        };
        let (walker, _) = world.records_of(&plain)?;
        check::sweepable(&walker.obb)?;
        let step_height =
            self.step_height.map(|height| check::number("step_height", height, 0.0..=WORLD_LIMIT));
        let walk = WalkRecord {
            filtering: self.filter.record(world, 0)?,
            min_z: check::slope(self.min_up)?,
            step_height: step_height.unwrap_or(Ok(TAKES_USUAL_STEP))?,
            ..WalkRecord::default()
        };
        Ok(Gait::new(walker, walk, &world.scene.rules))
    }

    /// Forgets the ground around each obstacle that has come, gone or changed.
    fn catch_up(&mut self, world: &World, gait: &Gait, sight: &Sight) {
        if self.world.replace(world.fingerprint()) != Some(world.fingerprint()) {
            self.chart = Chart::default();
        }
        let is_obstacle = |&(entity, record): &(u32, &EntityRecord)| {
            let is_furniture = self.walker.round && record.obb.shape & ROUND == 0;
            entity_blocks(sight, entity, record.traits, record.push)
                && (is_furniture || is_met_as_polygons(sight, record.traits))
        };
        let noted = |(entity, record): (u32, &EntityRecord)| {
            let plain = EntityRecord { traits: record.traits & !MEMORY, ..*record };
            (entity, (plain, entity_aabb(&world.scene.geometry.pool, record)))
        };
        let now = (0..).zip(&world.scene.entities.records).filter(is_obstacle).map(noted).collect();
        let before = std::mem::replace(&mut self.obstacles, now);
        for (these, those) in [(&before, &self.obstacles), (&self.obstacles, &before)] {
            for (entity, (record, bounds)) in these {
                let is_same = |(other, its): &(EntityRecord, Aabb)| {
                    bytemuck::bytes_of(other) == bytemuck::bytes_of(record) && its == bounds
                };
                if !those.get(entity).is_some_and(is_same) {
                    let [a, b] = [bounds.low, bounds.high]
                        .map(|corner| to_z_up(corner, world.scene.rules.up));
                    self.chart.forget(
                        gait,
                        &padded(&Aabb { low: a.min(b), high: a.max(b) }, gait.reach()),
                    );
                }
            }
        }
    }
}

impl std::fmt::Debug for NavGrid {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("NavGrid").field("cells", &self.chart.nodes.len()).finish_non_exhaustive()
    }
}

pub fn about_goal(fault: Fault) -> Error {
    fault.of(Subject::Goal)
}
