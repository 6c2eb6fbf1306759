//! Chooses the courses of a batch of steered actors. Counterpart: `shaders/operations/steering.wgsl`.

use super::Cpu;
use super::surveys::Outlook;
use super::view::View;
use super::workers::LIGHT_TASK;
use crate::motion::filter::mover_sight;
use crate::records::{Bearing, Course, SteerRecord};
use crate::scene::Scene;
use crate::steering::bearing::take_bearing;
use crate::steering::course::choose_course;
use crate::steering::giving_way::Bearings;

const COURSES_PER_TASK: usize = 256;

/// A bearing for each entity. Between batches all are zero.
impl Bearings for Vec<Bearing> {
    #[inline]
    fn of(&self, entity: u32) -> &Bearing {
        &self[entity as usize]
    }
}

impl Cpu {
    pub fn steer(&mut self, scene: &Scene, requests: &[SteerRecord], courses: &mut [Course]) {
        let (pool, records) = (&scene.geometry.pool, &scene.entities.records);
        self.workers.for_chunks(courses, LIGHT_TASK, |first, courses| {
            for (course, request) in courses.iter_mut().zip(&requests[first..]) {
                course.bearing = take_bearing(
                    pool,
                    &scene.rules,
                    request,
                    records[request.entity as usize].position,
                );
            }
        });
        self.bearings.resize(records.len(), Bearing::default());
        for (course, request) in courses.iter().zip(requests) {
            self.bearings[request.entity as usize] = course.bearing;
        }

        let (stage, bvh) = (self.still_stage(scene), self.current_bvh(scene, requests.len()));
        self.workers.for_chunks(courses, COURSES_PER_TASK, |first, courses| {
            for (course, request) in courses.iter_mut().zip(&requests[first..]) {
                let sight =
                    mover_sight(&request.filtering, request.entity, stage.record(request.entity));
                let outlook = Outlook { view: View::still(stage, &bvh, sight), origins: &bvh };
                *course = choose_course(&outlook, &self.bearings, &scene.rules, request);
            }
        });
        requests
            .iter()
            .for_each(|request| self.bearings[request.entity as usize] = Bearing::default());
    }
}
