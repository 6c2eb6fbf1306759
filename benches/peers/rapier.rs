//! Rapier's character controller, tuned so that nobody overlaps or sinks.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use hullcast::Mesh;
use hullcast::demo::terrain::Actor;
use hullcast::demo::{Figure, RADIUS};
use hullcast::glam::Vec3;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::board::Run;
use crate::crowds::{STEPS, run_of};

/// Rapier's and parry's tolerances are made for metres.
pub const UNIT: f32 = 32.0;

pub fn in_metres(quants: Vec3) -> Vector {
    Vector::from_array(quants.into()) / UNIT
}

/// Vertices and indices. Even terrain is a mesh, on which Rapier's controller is faster than on a
/// height field.
pub fn indexed(level: &Mesh) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let (mut vertices, mut known): (Vec<Vector>, HashMap<[u32; 3], u32>) = Default::default();
    let mut index_of = |corner: Vec3| {
        *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(in_metres(corner));
            vertices.len() as u32 - 1
        })
    };
    let indices: Vec<[u32; 3]> =
        level.triangles().iter().map(|corners| corners.map(&mut index_of)).collect();
    (vertices, indices)
}

fn gliding() -> KinematicCharacterController {
    KinematicCharacterController {
        up: Vector::Z,
        snap_to_ground: None,
        min_slope_slide_angle: 0.0,
        normal_nudge_factor: 0.02 / UNIT,
        ..KinematicCharacterController::default()
    }
}

pub fn glide(level: &Mesh, actors: &[Actor]) -> Result<Run> {
    run(level, actors, (&SharedShape::ball(RADIUS / UNIT), gliding()), STEPS)
}

/// Capsules that climb steps and snap down as far as hullcast's people do.
pub fn walk(level: &Mesh, actors: &[Actor], figure: Figure, steps: usize) -> Result<Run> {
    let Figure { radius, half_height, .. } = figure;
    let step = CharacterLength::Absolute(0.75 * (radius * half_height).sqrt() / UNIT);
    let min_width = CharacterLength::Absolute(0.5 * radius / UNIT);
    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: step,
            min_width,
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(step),
        ..gliding()
    };
    let capsule = SharedShape::capsule_z((half_height - radius) / UNIT, radius / UNIT);
    run(level, actors, (&capsule, controller), steps)
}

fn run(
    level: &Mesh,
    actors: &[Actor],
    (shape, controller): (&SharedShape, KinematicCharacterController),
    steps: usize,
) -> Result<Run> {
    let mut colliders: ColliderSet = ColliderSet::new();
    let (vertices, indices) = indexed(level);
    let ground = colliders.insert(ColliderBuilder::trimesh(vertices, indices)?);
    let add = |actor: &Actor| {
        colliders.insert(ColliderBuilder::new(shape.clone()).translation(in_metres(actor.start)))
    };
    let handles: Vec<ColliderHandle> = actors.iter().map(add).collect();

    let bodies: RigidBodySet = RigidBodySet::new();
    let parameters = IntegrationParameters::default();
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

    let start = Instant::now();
    for _ in 0..steps {
        for (&handle, actor) in handles.iter().zip(actors) {
            let others: QueryFilter = QueryFilter::new().exclude_collider(handle);
            let queries =
                broad_phase.as_query_pipeline(&DefaultQueryDispatcher, &bodies, &colliders, others);
            let pose = *colliders[handle].position();
            let moved = controller
                .move_shape(
                    parameters.dt,
                    &queries,
                    &**shape,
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
    let time = start.elapsed();

    let end = |&handle: &ColliderHandle| -> Vec3 {
        (colliders[handle].translation() * UNIT).to_array().into()
    };
    Ok(run_of(time, steps, actors, handles.iter().map(end)))
}
