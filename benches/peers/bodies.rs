//! The same bodies on the terrain, in each engine.

use anyhow::{Context, Result};
use hullcast::demo::debris::{
    BALL_RADIUS, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CRATE_HALF_SIZES, Form, Piece,
};
use hullcast::demo::terrain::{CELL, Terrain};
use hullcast::glam::Vec3;
use hullcast::{Convex, EntityId, Mesh, Shape, World};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::rapier::{UNIT, in_metres, indexed};
use crate::world_of;

pub const BODIES: usize = 10_000;

/// Pieces, and the points of the rocks among them.
#[derive(Clone, Copy)]
pub struct Heap<'a> {
    pub pieces: &'a [Piece],
    pub rock: &'a [Vec3],
}

pub struct Ours {
    pub world: World,
    pub rock: Shape,
    pub ids: Vec<EntityId>,
}

impl Ours {
    pub fn new(level: &Mesh, heap: Heap, threads: usize) -> Result<Self> {
        let mut world = world_of(level, threads)?;
        let rock =
            Shape::Convex(world.add_convex(&Convex::from_points(heap.rock.iter().copied())?)?);
        let ids = heap.pieces.iter().map(|piece| world.add(piece.entity(rock)));
        Ok(Self { ids: ids.collect::<Result<_, _>>()?, world, rock })
    }
}

#[derive(Default)]
pub struct Theirs {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub handles: Vec<(RigidBodyHandle, ColliderHandle)>,
    pub broad_phase: BroadPhaseBvh,
    pub narrow_phase: NarrowPhase,
    islands: IslandManager,
    pipeline: CollisionPipeline,
}

impl Theirs {
    pub fn new(ground: &Collider, heap: Heap) -> Result<Self> {
        let half = in_metres(CRATE_HALF_SIZES);
        let points: Vec<Vector> = heap.rock.iter().copied().map(in_metres).collect();
        let rock = SharedShape::convex_hull(&points).context("the rock is flat")?;
        let mut all = Self::default();
        all.colliders.insert(ground.clone());
        for piece in heap.pieces {
            let shape = match piece.form {
                Form::Ball => SharedShape::ball(BALL_RADIUS / UNIT),
                Form::Capsule => {
                    SharedShape::capsule_z(CAPSULE_HALF_LENGTH / UNIT, CAPSULE_RADIUS / UNIT)
                }
                Form::Crate => SharedShape::cuboid(half.x, half.y, half.z),
                Form::Rock => rock.clone(),
            };
            let body = all.bodies.insert(RigidBodyBuilder::dynamic().pose(pose_of(piece)));
            let collider = ColliderBuilder::new(shape);
            all.handles
                .push((body, all.colliders.insert_with_parent(collider, body, &mut all.bodies)));
        }
        Ok(all)
    }

    pub fn collide(&mut self) {
        let Self { bodies, colliders, broad_phase, narrow_phase, islands, pipeline, .. } = self;
        pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &(), &());
    }
}

pub fn pose_of(piece: &Piece) -> Pose {
    Pose::from_parts(in_metres(piece.position), Rotation::from_array(piece.rotation.to_array()))
}

pub fn triangle_mesh(level: &Mesh) -> Result<Collider> {
    let (vertices, indices) = indexed(level);
    Ok(ColliderBuilder::trimesh(vertices, indices)?.build())
}

/// Rapier's height field has y up and its origin in the middle.
pub fn height_field(terrain: &Terrain) -> Collider {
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
