//! Rapier's character controller, tuned so that nobody overlaps or sinks.

use std::time::{Duration, Instant};

use anyhow::Result;
use rapier3d::control::KinematicCharacterController;
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::Run;
use crate::work::{Actor, CELL, CELLS, RADIUS, STEPS, Work};

/// Rapier's tolerances are made for metres.
const UNIT: f32 = 32.0;

fn in_metres(quants: [f32; 3]) -> Vector {
    Vector::from_array(quants) / UNIT
}

/// A mesh, because Rapier's controller is faster on that than on a height field.
fn ground(work: &Work) -> Result<ColliderBuilder> {
    let side: u32 = CELLS as u32 + 1;
    let vertex = |(&height, index): (&f32, u32)| -> Vector {
        in_metres([(index % side) as f32 * CELL, (index / side) as f32 * CELL, height])
    };
    let cells = (0..side * (side - 1)).filter(|corner: &u32| corner % side != side - 1);
    let halves = |corner: u32| {
        [[corner, corner + 1, corner + side + 1], [corner, corner + side + 1, corner + side]]
    };
    Ok(ColliderBuilder::trimesh(
        work.heights.iter().flatten().zip(0..).map(vertex).collect(),
        cells.flat_map(halves).collect(),
    )?)
}

pub fn run(work: &Work) -> Result<Run> {
    let mut colliders: ColliderSet = ColliderSet::new();
    let ground: ColliderHandle = colliders.insert(ground(work)?);
    let ball: Ball = Ball::new(RADIUS / UNIT);
    let add = |actor: &Actor| -> ColliderHandle {
        colliders.insert(ColliderBuilder::ball(ball.radius).translation(in_metres(actor.start)))
    };
    let handles: Vec<ColliderHandle> = work.actors.iter().map(add).collect();

    let bodies: RigidBodySet = RigidBodySet::new();
    let parameters: IntegrationParameters = IntegrationParameters::default();
    let mut broad_phase: BroadPhaseBvh = BroadPhaseBvh::new();
    let mut events: Vec<BroadPhasePairEvent> = Vec::new();
    broad_phase.update(
        &parameters,
        &colliders,
        &bodies,
        &[&[ground], &handles[..]].concat(),
        &[],
        &mut events,
    );
    let controller: KinematicCharacterController = KinematicCharacterController {
        up: Vector::Z,
        snap_to_ground: None,
        min_slope_slide_angle: 0.0,
        normal_nudge_factor: 0.02 / UNIT,
        ..KinematicCharacterController::default()
    };

    let start: Instant = Instant::now();
    for _ in 0..STEPS {
        for (&handle, actor) in handles.iter().zip(&work.actors) {
            let others: QueryFilter = QueryFilter::new().exclude_collider(handle);
            let queries: QueryPipeline =
                broad_phase.as_query_pipeline(&DefaultQueryDispatcher, &bodies, &colliders, others);
            let pose: Pose = *colliders[handle].position();
            let moved: Vector = controller
                .move_shape(
                    parameters.dt,
                    &queries,
                    &ball,
                    &pose,
                    in_metres(actor.displacement),
                    drop,
                )
                .translation;
            colliders[handle].set_translation(pose.translation + moved);
            broad_phase.set_aabb(&parameters, handle, colliders[handle].compute_aabb());
        }
        events.clear();
        broad_phase.update(&parameters, &colliders, &bodies, &[], &[], &mut events);
    }
    let time: Duration = start.elapsed();

    let end = |&handle: &ColliderHandle| -> [f32; 3] {
        (colliders[handle].translation() * UNIT).to_array()
    };
    Ok(Run { time, ends: handles.iter().map(end).collect() })
}
