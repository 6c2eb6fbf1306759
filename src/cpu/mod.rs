//! The CPU back end: SIMD tests in the BVHs, and all cores share a batch.

mod contacts;
mod culling;
mod drives;
mod entity_bvh;
mod entry_points;
pub mod explorer;
mod facets;
mod index;
mod landing;
mod movers;
mod neighbours;
mod packet;
mod queries;
mod schedule;
mod sensor_pass;
mod shortcut;
mod stage;
mod steering;
mod surveys;
mod traversal;
mod view;
pub mod workers;

use std::iter::once;
use std::sync::Arc;

use fearless_simd::Level;

use crate::drives::context::Participants;
use crate::motion::rotate::Pose;
use crate::records::{Bearing, SENSOR};
use crate::scene::Scene;
use crate::scene::entities::Entities;
use crate::shapes::entity_aabb::entity_aabb;
use entity_bvh::EntityBvh;
use facets::Facets;
use index::{Index, SharedIndex};
use landing::Landing;
use schedule::Job;
use stage::Stage;
use workers::Workers;

pub struct Cpu {
    pub simd: Level,
    pub workers: Workers,
    /// All entities, by their hulls, meshes and shapes.
    entity_bvh: SharedIndex,
    /// The passable entities and the triggers.
    sensors: SharedIndex,
    /// All entities by their origins, which need not lie in their hulls. Only scans build this.
    origins: SharedIndex,
    facets: Facets,
    landings: Vec<Landing>,
    targets: Vec<Pose>,
    jobs: Vec<Job>,
    waiting: Vec<u32>,
    participants: Participants,
    bearings: Vec<Bearing>,
}

impl Cpu {
    pub fn new(workers: Workers, scene: &Scene) -> Self {
        Self {
            simd: Level::new(),
            workers,
            entity_bvh: SharedIndex::new(),
            sensors: SharedIndex::new(),
            origins: SharedIndex::new(),
            facets: Facets::of(&scene.geometry),
            landings: Vec::new(),
            targets: Vec::new(),
            jobs: Vec::new(),
            waiting: Vec::new(),
            participants: Participants::default(),
            bearings: Vec::new(),
        }
    }

    /// `traits` are all that the entity had before the change or has after it.
    pub fn note_changed(&mut self, entity: u32, traits: u32, entity_count: usize, detour: f32) {
        self.entity_bvh.get_mut().note_edit(entity, entity_count, detour);
        self.origins.get_mut().note_edit(entity, entity_count, detour);
        if traits & SENSOR != 0 {
            self.sensors.get_mut().note_edit(entity, entity_count, detour);
        }
    }

    /// This also shrinks the movers' bounds in the BVHs again.
    pub fn note_moved(
        &mut self,
        scene: &Scene,
        entities: impl ExactSizeIterator<Item = u32> + Clone,
        detour: f32,
    ) {
        for index in [&mut self.entity_bvh, &mut self.origins] {
            index.get_mut().changes.note(entities.clone(), scene.entities.records.len(), detour);
        }
        note_moving_sensors(self.sensors.get_mut(), scene, entities, detour);
    }

    fn current_bvh(&self, scene: &Scene, queries: usize) -> Arc<EntityBvh> {
        self.entity_bvh.current(&scene.entities.records, queries, |record| {
            entity_aabb(&scene.geometry.pool, record)
        })
    }

    /// The stage for a batch that moves nothing.
    fn still_stage<'a>(&'a self, scene: &'a Scene) -> Stage<'a> {
        Stage { simd: self.simd, scene, facets: &self.facets, landings: &[], targets: &[] }
    }
}

/// Notes the sensors among the entities that moved. `detour` is that of all those entities.
fn note_moving_sensors(
    index: &mut Index,
    scene: &Scene,
    entities: impl ExactSizeIterator<Item = u32>,
    detour: f32,
) {
    let Entities { records, census, .. } = &scene.entities;
    if census.passables + census.triggers == 0 {
        return;
    }
    let count = entities.len();
    for entity in entities {
        if records[entity as usize].traits & SENSOR != 0 {
            index.changes.note(once(entity), records.len(), detour / count as f32);
        }
    }
}
