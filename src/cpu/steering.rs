//! Chooses the courses of a batch of steered actors. Counterpart: `shaders/operations/steering.wgsl`.

use super::Cpu;
use super::surveys::Outlook;
use super::view::View;
use super::workers::LIGHT_TASK;
use crate::math::to_z_up;
use crate::motion::filter::mover_sight;
use crate::prefetch::prefetch;
use crate::records::{Bearing, Course, FIRST_TILE_ROW, NONE, SteerRecord};
use crate::scene::Scene;
use crate::steering::bearing::take_bearing;
use crate::steering::course::choose_course;
use crate::steering::flow::{cell_number, field_of_goal, node_row, rows_from, tile_hash, tile_key};
use crate::steering::giving_way::Bearings;

const COURSES_PER_TASK: usize = 256;

/// A flow field is far larger than a cache, so nodes are asked for this many requests ahead.
const AHEAD: usize = 8;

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
            for (course, number) in courses.iter_mut().zip(first..) {
                if let Some(later) = requests.get(number + AHEAD) {
                    expect_node(scene, later);
                }
                let request = &requests[number];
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

/// Guesses that the actor's node is in the first layer that its tile's hash leads to.
#[inline]
fn expect_node(scene: &Scene, request: &SteerRecord) {
    if request.goal != NONE {
        let pool = &scene.geometry.pool;
        let field = rows_from(pool, field_of_goal(pool, scene.rules.goals, request.goal));
        let here =
            to_z_up(scene.entities.records[request.entity as usize].position, scene.rules.up);
        let [x, y] = [here.x, here.y].map(|at| cell_number(at, field[0].vector.y));
        let mut places = (0..2).map(|tries| {
            field[(FIRST_TILE_ROW + (tile_hash(x, y).wrapping_add(tries) & field[1].word)) as usize]
        });
        if let Some(tile) = places.find(|tile| tile.vector == tile_key(x, y)) {
            prefetch(field, (tile.word + node_row(x, y)) as usize);
        }
    }
}
