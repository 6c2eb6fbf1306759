//! The CPU back end: SIMD tests in the trees, and all cores share a batch.

mod contacts;
mod drives;
mod entity_tree;
mod facets;
mod hindsight;
mod index;
mod landing;
mod movers;
mod neighbours;
mod schedule;
mod sieve;
mod stage;
mod traversal;
mod view;
pub mod workers;

use std::iter::once;
use std::sync::Arc;

use fearless_simd::Level;

use crate::bodies::shape_sweep::trace_shape;
use crate::drives::convoy::Berths;
use crate::motion::filter::{Sight, tracer_sight};
use crate::motion::rotate::Pose;
use crate::motion::sensors::{Line, Passable, sensor_bounds};
use crate::motion::trace::{run_trace, traced_delta};
use crate::records::{EntityRecord, EventRecord, SENSOR, TraceOutcome, TraceRecord, USE_SHAPE};
use crate::scene::Scene;
use crate::scene::entities::Entities;
use crate::shapes::bulk::bulk_bounds;
use crate::shapes::obb::obb_bounds;
use entity_tree::EntityTree;
use facets::Facets;
use hindsight::Hindsight;
use index::{Index, SharedIndex};
use landing::Landing;
use schedule::Job;
use stage::{Collector, Stage};
use view::View;
use workers::Workers;

const TRACES_PER_TASK: usize = 256;

pub struct Cpu {
    pub simd: Level,
    pub workers: Workers,
    /// All entities, by their hulls, meshes and shapes.
    bulks: SharedIndex,
    /// The passable entities and the triggers.
    sensors: SharedIndex,
    facets: Facets,
    landings: Vec<Landing>,
    targets: Vec<Pose>,
    jobs: Vec<Job>,
    waiting: Vec<u32>,
    berths: Berths,
}

impl Cpu {
    pub fn new(workers: Workers, scene: &Scene) -> Self {
        Self {
            simd: Level::new(),
            workers,
            bulks: SharedIndex::new(),
            sensors: SharedIndex::new(),
            facets: Facets::of(&scene.geometry),
            landings: Vec::new(),
            targets: Vec::new(),
            jobs: Vec::new(),
            waiting: Vec::new(),
            berths: Berths::default(),
        }
    }

    /// `traits` are all that the entity had before the change or has after it.
    pub fn note_changed(&mut self, entity: u32, traits: u32, entity_count: usize, detour: f32) {
        self.bulks.get_mut().note_edit(entity, entity_count, detour);
        if traits & SENSOR != 0 {
            self.sensors.get_mut().note_edit(entity, entity_count, detour);
        }
    }

    /// This also shrinks the movers' bounds in the trees again.
    pub fn note_moved(
        &mut self,
        scene: &Scene,
        entities: impl ExactSizeIterator<Item = u32> + Clone,
        detour: f32,
    ) {
        self.bulks.get_mut().changes.note(entities.clone(), scene.entities.records.len(), detour);
        note_moving_sensors(self.sensors.get_mut(), scene, entities, detour);
    }

    pub fn trace(
        &self,
        scene: &Scene,
        requests: &[TraceRecord],
        outcomes: &mut [TraceOutcome],
        events: &mut Vec<EventRecord>,
    ) {
        let records: &[EntityRecord] = &scene.entities.records;
        let bulks: Arc<EntityTree> = self.current_bulks(scene, requests.len());
        let senses = |request: &TraceRecord| -> bool { scene.has_sensors_for(&request.filtering) };
        let sensors: Option<Arc<EntityTree>> = requests.iter().any(senses).then(|| {
            self.sensors.current(records, requests.len(), |record: &EntityRecord| {
                sensor_bounds(record, &obb_bounds(&record.obb, record.position), record.position)
            })
        });

        let events = Collector::new(events);
        let stage: Stage = self.still_stage(scene);
        let trace = |number: usize, outcome: &mut TraceOutcome| {
            let request: &TraceRecord = &requests[number];
            let sight: Sight = tracer_sight(&request.filtering, request.me, records);
            let view = View::still(stage, &bulks, sight);
            *outcome = match request.filtering.mode & USE_SHAPE {
                0 => run_trace(&view, request),
                _ => trace_shape(&view, request),
            };
            if let Some(sensors) = &sensors
                && senses(request)
            {
                let range: f32 = records
                    .get(request.me as usize)
                    .map_or(0.0, |me: &EntityRecord| me.trigger_range);
                let line: Line =
                    Line { start: request.start, delta: traced_delta(request, outcome), range };
                let passable: Passable =
                    Hindsight { stage, tree: sensors, sight }.sense(&line, number as u32, &events);
                (outcome.status, outcome.passable) =
                    (outcome.status | passable.status, passable.entity);
            }
        };
        self.workers.for_chunks(
            outcomes,
            TRACES_PER_TASK,
            |first: usize, chunk: &mut [TraceOutcome]| {
                (first..).zip(chunk).for_each(|(number, outcome): (usize, &mut TraceOutcome)| {
                    trace(number, outcome)
                });
            },
        );
    }

    fn current_bulks(&self, scene: &Scene, queries: usize) -> Arc<EntityTree> {
        self.bulks.current(&scene.entities.records, queries, |record: &EntityRecord| {
            bulk_bounds(&scene.geometry.pool, record)
        })
    }

    /// For a batch that moves nothing.
    fn still_stage<'a>(&'a self, scene: &'a Scene) -> Stage<'a> {
        Stage { simd: self.simd, scene, facets: &self.facets, landings: &[], targets: &[] }
    }
}

/// `detour` is that of all the entities.
fn note_moving_sensors(
    index: &mut Index,
    scene: &Scene,
    entities: impl ExactSizeIterator<Item = u32>,
    detour: f32,
) {
    let Entities { records, census, .. }: &Entities = &scene.entities;
    if census.passables + census.triggers == 0 {
        return;
    }
    let count: usize = entities.len();
    for entity in entities {
        if records[entity as usize].traits & SENSOR != 0 {
            index.changes.note(once(entity), records.len(), detour / count as f32);
        }
    }
}
