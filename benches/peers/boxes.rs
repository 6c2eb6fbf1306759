//! One turned box swept against another. The outcome is the share that hit.

use std::hint::black_box;

use anyhow::Result;
use fastrand::Rng;
use hullcast::demo::terrain::direction;
use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::internals::ellipsoid::ellipsoid_in;
use hullcast::internals::obstacle::{NO_OBSTACLE, Solid, candidate_of};
use hullcast::internals::scene_of;
use hullcast::internals::sweep::{Leg, NO_IMPACT, keep_earliest, leg_search, traced_leg};
use hullcast::{Entity, EntityId, Hull, Mesh, Trace, World};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::Cuboid;

use crate::board::{Board, Run};
use crate::queries::in_batch;
use crate::rapier::in_metres;
use crate::world_of;

const PAIRS: usize = 4096;
const HALF: Vec3 = vec3(16.0, 12.0, 20.0);

/// The mover starts this far from the other box, and aims at a point no further from it.
const APART: f32 = 80.0;

struct Pair {
    /// The entities of the obstacle and of the mover.
    ids: [EntityId; 2],
    poses: [Pose; 2],
    by: Vec3,
}

pub fn in_pairs(board: &mut Board) -> Result<()> {
    let (mut world, mut random): (World, Rng) = (world_of(&Mesh::new(), 1)?, Rng::with_seed(4));
    let (mut pairs, mut traces): (Vec<Pair>, Vec<Trace>) = Default::default();
    for number in 0..PAIRS {
        let middle = vec3((number % 16) as f32, (number / 16 % 16) as f32, (number / 256) as f32)
            * 5.0
            * APART;
        let from = middle + direction(&mut random) * APART;
        let to = middle + direction(&mut random) * APART * random.f32();
        let mut add = |at: Vec3| -> Result<(EntityId, Pose)> {
            let turn = Quat::from_axis_angle(direction(&mut random), 6.0 * random.f32());
            let entity = Entity::at(at).hull(Hull::custom(-HALF, HALF)).orientation(turn);
            let rotation = Rotation::from_array(turn.to_array());
            Ok((world.add(entity)?, Pose::from_parts(in_metres(at), rotation)))
        };
        let [obstacle, mover] = [add(middle)?, add(from)?];
        pairs.push(Pair {
            ids: [obstacle.0, mover.0],
            poses: [obstacle.1, mover.1],
            by: to - from,
        });
        traces.push(Trace::obb(mover.0, from, to));
    }
    board.contest(
        "turned boxes",
        &mut [
            ("parry", &mut || cast_cuboids(&pairs)),
            ("hullcast", &mut || sweep_pairs(&world, &pairs)),
            ("as whole traces", &mut || in_batch(&world, &traces)),
        ],
    );
    Ok(())
}

fn cast_cuboids(pairs: &[Pair]) -> Result<Run> {
    let cuboid = Cuboid::new(in_metres(HALF));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hits = |Pair { poses: [obstacle, mover], by, .. }: &Pair| -> Result<usize> {
        let hit =
            cast_shapes(obstacle, Vector::ZERO, &cuboid, mover, in_metres(*by), &cuboid, options)?;
        Ok(black_box(hit).iter().count())
    };
    Run::of_queries(pairs.len(), || pairs.iter().map(hits).sum())
}

/// The test of one pair, as parry's is: with no search for the obstacle.
fn sweep_pairs(world: &World, pairs: &[Pair]) -> Result<Run> {
    let records = &scene_of(world).entities.records;
    let hits = |pair: &&Pair| -> bool {
        let [obstacle, mover] = pair.ids.map(|id| &records[id.index()]);
        let hull = ellipsoid_in(&mover.obb);
        let leg: Leg = traced_leg(&mover.obb, mover.position, pair.by.to_array().into());
        let search = leg_search(&hull, &leg);
        let candidate = candidate_of(NO_OBSTACLE, Solid::Box(obstacle.position, &obstacle.obb));
        let mut impact = NO_IMPACT;
        keep_earliest(&hull, &leg, &search, &candidate, &mut impact);
        black_box(impact).time <= 1.0
    };
    Run::of_queries(pairs.len(), || Ok(pairs.iter().filter(hits).count()))
}
