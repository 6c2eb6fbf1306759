//! What the requests of a batch ask for, which decides the kernels that it needs.

use super::shaders::{Needs, Program};
use crate::operation::{Operation, RequestKind};
use crate::query::Query;
use crate::records::{Finding, USE_POLYGON, USE_SHAPE};
use crate::scene::Scene;
use crate::survey::Survey;

#[derive(Clone, Copy)]
pub struct Workload {
    pub program: Program,
    /// The number of requests.
    pub count: usize,
    /// Some request looks for content or triggers.
    pub senses: bool,
    /// Some query uses no body's shape, and some query uses one.
    pub has_plain_queries: bool,
    pub has_shape_queries: bool,
    /// The findings that each survey has room for.
    pub finding_room: usize,
}

impl Workload {
    /// Requests that use polygons, and neither push nor sense.
    pub fn new(scene: &Scene, kind: RequestKind, count: usize) -> Self {
        Self {
            program: Program::new(kind, kind.contact_room(&scene.rules), Needs::Polygons),
            count,
            senses: false,
            has_plain_queries: kind.is_query(),
            has_shape_queries: false,
            finding_room: 0,
        }
    }

    pub fn of_queries<Q: Query>(scene: &Scene, requests: &[Q]) -> Self {
        let uses_shape = |request: &Q| request.filtering().mode & USE_SHAPE != 0;
        Self {
            senses: Q::SENSES && requests.iter().any(|one| scene.has_sensors_for(one.filtering())),
            has_plain_queries: !requests.iter().all(uses_shape),
            has_shape_queries: requests.iter().any(uses_shape),
            ..Self::new(scene, Q::KIND, requests.len())
        }
    }

    pub fn of_surveys<S: Survey>(scene: &Scene, requests: &[S]) -> Self {
        let uses_shape = |request: &S| request.filtering().mode & USE_SHAPE != 0;
        Self {
            has_plain_queries: !requests.iter().all(uses_shape),
            has_shape_queries: requests.iter().any(uses_shape),
            ..Self::new(scene, S::KIND, requests.len())
        }
    }

    pub fn of_movers<O: Operation>(scene: &Scene, requests: &[O]) -> Self {
        let pushes =
            |one: &O| scene.entities.records[one.entity() as usize].push > scene.rules.lowest_push;
        let mut work = Self::new(scene, O::KIND, requests.len());
        work.senses = requests.iter().any(|one| scene.has_sensors_for(one.filtering()));
        if has_push_receivers(scene) && requests.iter().any(pushes) {
            work.program.needs = Needs::Trails;
        } else if !has_polygon_obstacles(scene)
            && requests.iter().all(|one| one.filtering().mode & USE_POLYGON == 0)
        {
            work.program.needs = Needs::Boxes;
        }
        work
    }

    /// Requests that the CPU never sees may ask for all that the scene has.
    pub fn unseen(scene: &Scene, kind: RequestKind, count: usize) -> Self {
        let census = &scene.entities.census;
        let mut work = Self::new(scene, kind, count);
        work.senses = kind != RequestKind::Drive
            && !kind.is_survey()
            && census.passables + census.triggers > 0;
        work.has_shape_queries =
            matches!(kind, RequestKind::Trace | RequestKind::Probe) && census.bodies > 0;
        if has_push_receivers(scene) && !kind.is_query() && kind != RequestKind::Drive {
            work.program.needs = Needs::Trails;
        }
        work
    }

    /// The bytes of all answers.
    pub fn answers_size(&self) -> usize {
        self.count * (self.program.answer_size() + self.finding_room * size_of::<Finding>())
    }

    /// The workload of a part of the batch.
    pub fn part(self, count: usize) -> Self {
        Self { count, ..self }
    }
}

/// Whether there are polygons beyond the level's triangles that a request meets without asking.
pub fn has_polygon_obstacles(scene: &Scene) -> bool {
    scene.entities.census.polygons > 0 || scene.geometry.field.triangle_count > 0
}

fn has_push_receivers(scene: &Scene) -> bool {
    scene.rules.lowest_push < f32::MAX
}
