//! A batch of drives, one after another. They change the scene as they go.

use std::sync::Arc;

use fearless_simd::Level;

use super::Cpu;
use super::culling::SummaryCuller;
use super::entity_bvh::EntityBvh;
use super::facets::Facets;
use super::stage::Stage;
use super::traversal::traverse_bounds;
use super::view::View;
use crate::answers::{Answers, Arrival};
use crate::drives::context::{DriveContext, DriveWorld};
use crate::motion::filter::{Sight, mover_sight};
use crate::motion::mover::rank_of;
use crate::motion::obstacle::Surroundings;
use crate::motion::summary::obstacle_interest;
use crate::records::{DriveRecord, EntityRecord, NONE, Placement, Rules, Stance, Triangle};
use crate::scene::Scene;
use crate::shapes::aabb::Aabb;
use crate::shapes::entity_aabb::entity_aabb;

/// The scene, with a BVH that follows each change at once.
struct LiveScene<'a> {
    simd: Level,
    scene: &'a mut Scene,
    facets: &'a Facets,
    bvh: &'a mut EntityBvh,
}

impl DriveWorld for LiveScene<'_> {
    fn pool(&self) -> &[Triangle] {
        &self.scene.geometry.pool
    }

    fn record(&self, entity: u32) -> &EntityRecord {
        &self.scene.entities.records[entity as usize]
    }

    fn stance(&self, entity: u32) -> &Stance {
        &self.scene.entities.stances[entity as usize]
    }

    fn put(&mut self, entity: u32, placement: &Placement) {
        let record = &mut self.scene.entities.records[entity as usize];
        (record.position, record.obb) = (placement.position, placement.obb);
        self.scene.entities.stances[entity as usize].angles = placement.angles;
        self.bvh.fit_one(entity, &entity_aabb(&self.scene.geometry.pool, record));
    }

    fn view(&self, sight: Sight) -> impl Surroundings {
        let Self { simd, scene, facets, bvh } = self;
        View::still(Stage { simd: *simd, scene, facets, landings: &[], targets: &[] }, bvh, sight)
    }

    fn entities_within(&self, sight: &Sight, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let any_push = Sight { push: f32::MIN, ..*sight };
        let culler = SummaryCuller::new(self.bvh, obstacle_interest(&any_push, false));
        traverse_bounds(self.simd, &self.bvh.nodes, (bounds, &culler), |entity| {
            visit(entity);
            true
        });
    }
}

impl Cpu {
    pub fn drive(&mut self, scene: &mut Scene, requests: &[DriveRecord], answers: &mut Answers) {
        let Self { simd, facets, workers, entity_bvh, participants, .. } = self;
        let (Rules { up, seed, .. }, records) = (scene.rules, &scene.entities.records);
        entity_bvh.get_mut().catch_up(records, requests.len(), workers, |entity| {
            entity_aabb(&scene.geometry.pool, &records[entity as usize])
        });
        participants.reset(records.len());
        answers.prepare(requests.len(), 2);
        let bvh = Arc::make_mut(&mut entity_bvh.get_mut().bvh);
        let mut world = LiveScene { simd: *simd, scene, facets, bvh };

        let mut order: Vec<(&DriveRecord, u32)> = requests.iter().zip(0..).collect();
        order.sort_unstable_by_key(|(request, _)| rank_of(request.entity, seed));
        for (request, number) in order {
            let mut context = DriveContext {
                sight: mover_sight(
                    &request.filtering,
                    request.entity,
                    world.record(request.entity),
                ),
                world: &mut world,
                participants,
                events: &mut answers.events,
                up,
                request: number,
                blocker: NONE,
            };
            let (outcome, contact) = context.drive(request);
            answers.rows[2 * number as usize..][..2]
                .copy_from_slice(&[bytemuck::cast(outcome), contact]);
        }
        answers.arrivals.extend(participants.all.iter().map(|participant| Arrival {
            entity: participant.entity,
            position: world.record(participant.entity).position,
            angles: participant.has_turned.then_some(world.stance(participant.entity).angles),
        }));
    }
}
