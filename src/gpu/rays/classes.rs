//! The radii by which boxes are grown, chosen by what the batches ask for.
//!
//! No choice can change a result: a search that fits no class takes the BVH.

use crate::math::{largest, length3};
use crate::operation::{Operation, RequestKind};
use crate::query::Query;
use crate::records::{BODY, EntityRecord, MODEL, PASSABLE};
use crate::scene::Scene;
use crate::shapes::body::girth_of;
use crate::shapes::obb::half_sizes;
use crate::survey::Survey;

/// Each class costs a structure over all triangles.
const MAX_CLASSES: usize = 4;

/// A class gives way to a new one after this many batches without use.
const IDLE_BATCHES: u64 = 64;

/// Requests that are looked at in each batch.
const SAMPLE: usize = 64;

/// A mover also looks around for as far as it may go, which is seldom more than its own size.
const MOVER_GROWTH: f32 = 2.0;

/// A swept hull's bounds are padded.
const SWEEP_GROWTH: f32 = 1.05;

struct Class {
    radius: f32,
    last_use: u64,
}

#[derive(Default)]
pub struct Classes {
    classes: Vec<Class>,
    batches: u64,
}

impl Classes {
    pub fn radii(&self) -> impl Iterator<Item = f32> {
        self.classes.iter().map(|class| class.radius)
    }

    /// Notes what a batch wants, and returns whether the classes have changed.
    pub fn serve(&mut self, wanted: impl Iterator<Item = f32>) -> bool {
        self.batches += 1;
        let mut has_changed = false;
        for radius in wanted {
            let suits = |class: &&mut Class| (radius..=2.0 * radius).contains(&class.radius);
            if let Some(class) = self.classes.iter_mut().find(suits) {
                class.last_use = self.batches;
                continue;
            }
            let is_idle = |class: &Class| class.last_use + IDLE_BATCHES < self.batches;
            if self.classes.len() == MAX_CLASSES {
                let Some(idle) = self.classes.iter().position(is_idle) else {
                    continue;
                };
                self.classes.remove(idle);
            }
            self.classes.push(Class { radius: rounded_up(radius), last_use: self.batches });
            has_changed = true;
        }
        has_changed
    }
}

/// Rounds a radius up to a power of two, or to one and a half times that.
fn rounded_up(radius: f32) -> f32 {
    f32::from_bits(radius.to_bits().next_multiple_of(1 << 22))
}

pub fn query_radii<Q: Query>(scene: &Scene, requests: &[Q]) -> impl Iterator<Item = f32> {
    let (pool, records) = (&scene.geometry.pool, &scene.entities.records);
    sample_of(requests).map(|request| SWEEP_GROWTH * request.radius(pool, records))
}

pub fn survey_radii<S: Survey>(scene: &Scene, requests: &[S]) -> impl Iterator<Item = f32> {
    let (pool, records) = (&scene.geometry.pool, &scene.entities.records);
    sample_of(requests).map(|request| SWEEP_GROWTH * request.radius(pool, records))
}

pub fn body_radii(scene: &Scene, margin: f32) -> impl Iterator<Item = f32> {
    let bodies = scene.entities.records.iter().filter(|one| one.traits & BODY != 0);
    (bodies.step_by(scene.entities.census.bodies.div_ceil(SAMPLE).max(1)))
        .map(move |body| body_radius(scene, body, margin))
}

/// A radius that holds the body however it turns.
fn body_radius(scene: &Scene, body: &EntityRecord, margin: f32) -> f32 {
    SWEEP_GROWTH * (length3(girth_of(&scene.geometry.pool, body).half) + margin)
}

pub fn mover_radii<O: Operation>(scene: &Scene, requests: &[O]) -> impl Iterator<Item = f32> {
    sample_of(requests).map(|request| MOVER_GROWTH * radius_of(scene, request.entity()))
}

/// The radii to expect of a batch whose requests the CPU never sees.
pub fn likely_radii(scene: &Scene, kind: RequestKind) -> impl Iterator<Item = f32> {
    let actors = sample_of(&scene.entities.records)
        .filter(|entity| entity.traits & (MODEL | PASSABLE) == MODEL)
        .map(|entity| MOVER_GROWTH * largest(half_sizes(&entity.obb)));
    kind.is_query().then_some(0.0).into_iter().chain(actors)
}

fn sample_of<T>(requests: &[T]) -> impl Iterator<Item = &T> {
    requests.iter().step_by(requests.len().div_ceil(SAMPLE).max(1))
}

fn radius_of(scene: &Scene, entity: u32) -> f32 {
    largest(half_sizes(&scene.entities.records[entity as usize].obb))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_sizes_share_a_class_and_only_an_idle_one_gives_way() {
        let mut classes = Classes::default();
        assert!(classes.serve([0.0, 17.0, 13.0, 32.0, 400.0, 3.0].into_iter()));
        assert_eq!(classes.radii().collect::<Vec<_>>(), [0.0, 24.0, 32.0, 512.0]);
        let changes =
            (0..100).filter(|_| classes.serve([0.0, 17.0, 32.0, 3.0].into_iter())).count();
        assert_eq!((changes, classes.radii().collect()), (1, vec![0.0, 24.0, 32.0, 3.0]));
    }
}
