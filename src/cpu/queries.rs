//! Shares a batch of queries among the threads. Counterpart: `shaders/passes/queries.wgsl`.

use super::Cpu;
use super::sensor_pass::SensorPass;
use super::stage::Collector;
use super::view::View;
use crate::motion::sensors::sensor_bounds;
use crate::query::Query;
use crate::records::EventRecord;
use crate::scene::Scene;
use crate::shapes::obb::obb_bounds;

const QUERIES_PER_TASK: usize = 256;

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
            for (outcome, number) in outcomes.iter_mut().zip(first..) {
                let request = &requests[number];
                let sight = request.sight(records);
                *outcome = request.answer(&View::still(stage, &entity_bvh, sight));
                if let Some(bvh) = sensors.as_deref().filter(|_| senses(request)) {
                    let pass = SensorPass { stage, bvh, sight };
                    request
                        .sense(records, outcome, |line| pass.sense(line, number as u32, &events));
                }
            }
        });
    }
}
