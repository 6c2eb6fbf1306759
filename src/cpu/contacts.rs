//! Finds the contacts of all bodies, in any order.

use std::sync::{Mutex, PoisonError};

use super::Cpu;
use super::view::View;
use crate::bodies::contacts::{body_sight, find_contacts, takes_part};
use crate::bodies::manifolds::BodyTouch;
use crate::records::{ManifoldRecord, QueryRecord};
use crate::scene::Scene;

const BODIES_PER_TASK: usize = 128;

impl Cpu {
    pub fn find_contacts(&self, scene: &Scene, query: &QueryRecord, all: &mut Vec<ManifoldRecord>) {
        let entity_bvh = self.current_bvh(scene, scene.entities.census.bodies);
        let stage = self.still_stage(scene);
        // In the BVH's order, one body finds in the cache what the last one met.
        let mut bodies = entity_bvh.order.clone();
        bodies.retain(|&entity| takes_part(&query.filtering, entity, stage.record(entity).traits));

        let all = Mutex::new(all);
        self.workers.for_chunks(&mut bodies, BODIES_PER_TASK, |_, bodies| {
            let (mut touches, mut found): (Vec<BodyTouch>, Vec<ManifoldRecord>) =
                Default::default();
            for &mut body in bodies {
                let view = View::still(stage, &entity_bvh, body_sight(&query.filtering, body));
                let emit = |manifold: ManifoldRecord| found.push(manifold);
                find_contacts(
                    &view,
                    &scene.geometry.pool,
                    &view.sight,
                    query.margin,
                    &mut touches,
                    emit,
                );
            }
            all.lock().unwrap_or_else(PoisonError::into_inner).append(&mut found);
        });
    }
}
