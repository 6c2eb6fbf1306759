//! Shares a batch of queries among the threads. Counterpart: `shaders/passes/queries.wgsl`.

use arrayvec::ArrayVec;

use super::Cpu;
use super::entry_points::{EntryPoints, GROUP, find_entry_points};
use super::sensor_pass::SensorPass;
use super::stage::Collector;
use super::view::View;
use crate::motion::sensors::sensor_bounds;
use crate::query::Query;
use crate::records::EventRecord;
use crate::scene::Scene;
use crate::shapes::obb::obb_bounds;

const QUERIES_PER_TASK: usize = 256;

/// A level with no more nodes is mostly in the cache, and finding entry points would only cost time.
const CACHED_NODES: usize = 4096;

impl Cpu {
    pub fn query<Q: Query>(
        &self,
        scene: &Scene,
        requests: &[Q],
        outcomes: &mut [Q::Outcome],
        events: &mut Vec<EventRecord>,
    ) {
        let records = &scene.entities.records;
        let entity_bvh = self.current_bvh(scene, requests.len());
        let senses = |request: &Q| Q::SENSES && scene.has_sensors_for(request.filtering());
        let sensors = requests.iter().any(senses).then(|| {
            self.sensors.current(records, requests.len(), |record| {
                sensor_bounds(record, &obb_bounds(&record.obb, record.position), record.position)
            })
        });

        let (stage, events) = (self.still_stage(scene), Collector::new(events));
        self.workers.for_chunks(outcomes, QUERIES_PER_TASK, |first, outcomes| {
            let mut entry_points: [EntryPoints; GROUP] = Default::default();
            for (outcomes, first) in outcomes.chunks_mut(GROUP).zip((first..).step_by(GROUP)) {
                let group = &requests[first..][..outcomes.len()];
                let descends = group.len() > 1 && scene.geometry.level.nodes.len() > CACHED_NODES;
                if descends {
                    let paths: ArrayVec<_, GROUP> =
                        group.iter().map(|one| one.level_path(records)).collect();
                    find_entry_points(
                        self.simd,
                        (&scene.geometry, &self.facets),
                        &paths,
                        &mut entry_points,
                    );
                }
                for (place, (request, outcome)) in group.iter().zip(outcomes).enumerate() {
                    let sight = request.sight(records);
                    let mut view = View::still(stage, &entity_bvh, sight);
                    if descends {
                        view.entry_points = &entry_points[place];
                    }
                    *outcome = request.answer(&view);
                    if let Some(bvh) = sensors.as_deref().filter(|_| senses(request)) {
                        let (pass, number) =
                            (SensorPass { stage, bvh, sight }, (first + place) as u32);
                        request.sense(records, outcome, |line| pass.sense(line, number, &events));
                    }
                }
            }
        });
    }
}
