//! A batch of drives, one after another. They change the scene as they go.

use std::sync::Arc;

use fearless_simd::Level;

use super::Cpu;
use super::entity_tree::EntityTree;
use super::facets::Facets;
use super::sieve::SummarySieve;
use super::stage::Stage;
use super::traversal::traverse_bounds;
use super::view::View;
use crate::answers::{Answers, Arrival};
use crate::drives::convoy::{Berth, Convoy, Traffic};
use crate::motion::filter::{Sight, mover_sight};
use crate::motion::mover::turn_of;
use crate::motion::obstacle::Surroundings;
use crate::motion::summary::obstacle_interest;
use crate::records::{DriveRecord, EntityRecord, NONE, Placement, Rules, Stance, Triangle};
use crate::scene::Scene;
use crate::shapes::bounds::Bounds;
use crate::shapes::bulk::bulk_bounds;

/// The scene, with a tree that follows each change at once.
struct LiveScene<'a> {
    simd: Level,
    scene: &'a mut Scene,
    facets: &'a Facets,
    tree: &'a mut EntityTree,
}

impl Traffic for LiveScene<'_> {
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
        self.tree.fit_one(entity, &bulk_bounds(&self.scene.geometry.pool, record));
    }

    fn view(&self, sight: Sight) -> impl Surroundings {
        let Self { simd, scene, facets, tree } = self;
        View::still(Stage { simd: *simd, scene, facets, landings: &[], targets: &[] }, tree, sight)
    }

    fn entities_within(&self, sight: &Sight, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let any_push = Sight { push: f32::MIN, ..*sight };
        let sieve = SummarySieve::new(self.tree, obstacle_interest(&any_push, false));
        traverse_bounds(self.simd, &self.tree.nodes, (bounds, &sieve), |entity| {
            visit(entity);
            true
        });
    }
}

impl Cpu {
    pub fn drive(&mut self, scene: &mut Scene, requests: &[DriveRecord], answers: &mut Answers) {
        let Self { simd, facets, workers, bulks, berths, .. } = self;
        let (Rules { up, seed, .. }, records) = (scene.rules, &scene.entities.records);
        bulks.get_mut().catch_up(records, requests.len(), workers, |entity| {
            bulk_bounds(&scene.geometry.pool, &records[entity as usize])
        });
        berths.reset(records.len());
        answers.prepare(requests.len(), 2);
        let tree = Arc::make_mut(&mut bulks.get_mut().tree);
        let mut traffic = LiveScene { simd: *simd, scene, facets, tree };

        let mut order: Vec<(&DriveRecord, u32)> = requests.iter().zip(0..).collect();
        order.sort_unstable_by_key(|(request, _)| turn_of(request.entity, seed));
        for (request, number) in order {
            let mut convoy = Convoy {
                sight: mover_sight(
                    &request.filtering,
                    request.entity,
                    traffic.record(request.entity),
                ),
                traffic: &mut traffic,
                berths,
                events: &mut answers.events,
                up,
                request: number,
                blocker: NONE,
            };
            let (outcome, contact) = convoy.drive(request);
            answers.rows[2 * number as usize..][..2]
                .copy_from_slice(&[bytemuck::cast(outcome), contact]);
        }
        answers.arrivals.extend(berths.all.iter().map(|berth| Arrival {
            entity: berth.entity,
            position: traffic.record(berth.entity).position,
            angles: berth.has_turned.then_some(traffic.stance(berth.entity).angles),
        }));
    }
}
