//! All contacts of mixed bodies on terrain, from cold: neither engine has a BVH of the bodies or
//! any earlier contact. The outcome is the number of pairs that touch, for each body.

use std::time::{Duration, Instant};

use anyhow::Result;
use hullcast::demo::debris::{
    BALL_RADIUS, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CRATE_HALF_SIZES, Form, Piece, add_rock,
    pieces, rock_points,
};
use hullcast::demo::terrain::{CELL, Terrain};
use hullcast::{ContactQuery, ContactResult, Manifold, Mesh};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::board::{Board, Run};
use crate::rapier::{UNIT, in_metres, indexed};
use crate::world_of;

const BODIES: usize = 10_000;

pub fn on_terrain(board: &mut Board) -> Result<()> {
    let terrain = Terrain::for_crowd(BODIES);
    let (level, pieces) = (terrain.mesh()?, pieces(&terrain.crowd(BODIES)));
    let (vertices, indices) = indexed(&level);
    let (mesh, field) =
        (ColliderBuilder::trimesh(vertices, indices)?.build(), height_field(&terrain));
    board.contest(
        "contacts",
        &mut [
            ("rapier, heights", &mut || collide(&field, &pieces)),
            ("rapier, mesh", &mut || collide(&mesh, &pieces)),
            ("hullcast", &mut || find(&level, &pieces, 1)),
            ("on two threads", &mut || find(&level, &pieces, 2)),
        ],
    );
    Ok(())
}

fn run_of(time: Duration, pairs: usize) -> Run {
    Run { time, count: BODIES, outcome: pairs as f32 / BODIES as f32 }
}

fn find(level: &Mesh, pieces: &[Piece], threads: usize) -> Result<Run> {
    let mut world = world_of(level, threads)?;
    let rock = add_rock(&mut world)?;
    for piece in pieces {
        world.add(piece.entity(rock))?;
    }
    let start = Instant::now();
    let found: ContactResult = world.contacts(ContactQuery::new())?;
    let time = start.elapsed();
    let same_pair = |one: &Manifold, next: &Manifold| (one.a, one.b) == (next.a, next.b);
    Ok(run_of(time, found.manifolds.chunk_by(same_pair).count()))
}

/// Rapier's height field has y up and its origin in the middle.
fn height_field(terrain: &Terrain) -> Collider {
    let side = terrain.heights.len();
    let width: f32 = (side - 1) as f32 * CELL / UNIT;
    let heights: Array2<f32> =
        Array2::from_fn(side, side, |row, column| terrain.heights[side - 1 - row][column]);
    ColliderBuilder::heightfield(heights, Vector::new(width, 1.0 / UNIT, width))
        .position(Pose::from_parts(
            Vector::new(width / 2.0, width / 2.0, 0.0),
            Rotation::from_rotation_x(std::f32::consts::FRAC_PI_2),
        ))
        .build()
}

fn collide(ground: &Collider, pieces: &[Piece]) -> Result<Run> {
    let half = in_metres(CRATE_HALF_SIZES);
    let rock = SharedShape::convex_hull(&rock_points().map(in_metres));
    let rock = rock.ok_or_else(|| anyhow::anyhow!("the rock is flat"))?;
    let (mut bodies, mut colliders): (RigidBodySet, ColliderSet) = Default::default();
    colliders.insert(ground.clone());
    for piece in pieces {
        let shape = match piece.form {
            Form::Ball => SharedShape::ball(BALL_RADIUS / UNIT),
            Form::Capsule => {
                SharedShape::capsule_z(CAPSULE_HALF_LENGTH / UNIT, CAPSULE_RADIUS / UNIT)
            }
            Form::Crate => SharedShape::cuboid(half.x, half.y, half.z),
            Form::Rock => rock.clone(),
        };
        let rotation = Rotation::from_array(piece.rotation.to_array());
        let pose = Pose::from_parts(in_metres(piece.position), rotation);
        let body = bodies.insert(RigidBodyBuilder::dynamic().pose(pose));
        colliders.insert_with_parent(ColliderBuilder::new(shape), body, &mut bodies);
    }
    let (mut islands, mut broad_phase, mut narrow_phase): (
        IslandManager,
        BroadPhaseBvh,
        NarrowPhase,
    ) = Default::default();

    let start = Instant::now();
    CollisionPipeline::new().step(
        0.0,
        &mut islands,
        &mut broad_phase,
        &mut narrow_phase,
        &mut bodies,
        &mut colliders,
        &(),
        &(),
    );
    let time = start.elapsed();
    let touches = |pair: &&ContactPair| pair.has_any_active_contact();
    Ok(run_of(time, narrow_phase.contact_pairs().filter(touches).count()))
}
