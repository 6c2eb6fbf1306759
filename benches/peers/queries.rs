//! Rays and sweeps against a level, and loading it. The outcome is the share that hit.

use std::hint::black_box;

use anyhow::{Result, ensure};
use fastrand::Rng;
use hullcast::demo::RADIUS;
use hullcast::demo::terrain::direction;
use hullcast::glam::Vec3;
use hullcast::{Entity, Hull, Mesh, Trace, World};
use parry3d::math::{Pose, Vector};
use parry3d::query::{Ray, RayCast, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, TriMesh};

use crate::board::{Board, Run};
use crate::rapier::{UNIT, in_metres, indexed};
use crate::world_of;

const QUERIES: usize = 10_000;
const RAY_LENGTH: f32 = 200.0;

type Shot = (Vec3, Vec3);

pub fn in_level(board: &mut Board, level: &Mesh) -> Result<()> {
    let shots = shots_in(level, QUERIES)?;
    ensure!(!shots.is_empty(), "no floor has room for a sphere");
    let (vertices, indices) = indexed(level);
    let theirs = TriMesh::new(vertices.clone(), indices.clone())?;
    let mut world = world_of(level, 1)?;
    let traces = |length: f32, make: &dyn Fn(Vec3, Vec3) -> Trace| -> Vec<Trace> {
        shots.iter().map(|&(from, way)| make(from, from + way * length)).collect()
    };

    let rays = traces(RAY_LENGTH, &|from: Vec3, to: Vec3| Trace::ray(from, to));
    board.contest(
        "rays",
        &mut [
            ("parry", &mut || cast_rays(&theirs, &shots)),
            ("hullcast", &mut || in_batch(&world, &rays)),
            ("single calls", &mut || one_by_one(&world, &rays)),
        ],
    );

    // These entities stand aside, and only lend their hulls to the traces.
    let sphere = world.add(Entity::at([-9e5; 3]))?;
    let egg = Hull::custom([-16.0, -12.0, -16.0], [16.0, 12.0, 16.0]);
    let egg = world.add(Entity::at([-9e5; 3]).hull(egg).angles([30.0, 0.0, 0.0]))?;
    for length in [8.0, 200.0] {
        let [spheres, eggs] = [sphere, egg]
            .map(|me| traces(length, &|from: Vec3, to: Vec3| Trace::ellipsoid(me, from, to)));
        board.contest(
            &format!("sweeps of {length}"),
            &mut [
                ("parry", &mut || cast_balls(&theirs, &shots, length)),
                ("hullcast", &mut || in_batch(&world, &spheres)),
                ("ellipsoids", &mut || in_batch(&world, &eggs)),
            ],
        );
    }

    let count = level.triangles().len();
    let load_theirs =
        || Ok(black_box(TriMesh::new(vertices.clone(), indices.clone())?).num_triangles());
    let load_ours = || {
        let mesh = Mesh::from_triangles(level.triangles().iter().copied())?;
        Ok(black_box(world_of(&mesh, 1)?)).map(|_| mesh.triangles().len())
    };
    board.contest(
        "loading",
        &mut [
            ("parry", &mut || Run::of_queries(count, load_theirs)),
            ("hullcast", &mut || Run::of_queries(count, load_ours)),
        ],
    );
    Ok(())
}

pub fn in_batch(world: &World, traces: &[Trace]) -> Result<Run> {
    Run::of_queries(traces.len(), || {
        Ok(world.trace_batch(traces)?.iter().filter(|one| one.hit.is_some()).count())
    })
}

fn one_by_one(world: &World, traces: &[Trace]) -> Result<Run> {
    let hits =
        |&trace: &Trace| -> Result<usize> { Ok(black_box(world.trace(trace)?).hit.iter().count()) };
    Run::of_queries(traces.len(), || traces.iter().map(hits).sum())
}

fn cast_rays(level: &TriMesh, shots: &[Shot]) -> Result<Run> {
    let hits = |&&(from, way): &&Shot| -> bool {
        let ray = Ray::new(in_metres(from), in_metres(way * RAY_LENGTH));
        black_box(level.cast_local_ray_and_get_normal(&ray, 1.0, false)).is_some()
    };
    Run::of_queries(shots.len(), || Ok(shots.iter().filter(hits).count()))
}

fn cast_balls(level: &TriMesh, shots: &[Shot], length: f32) -> Result<Run> {
    let ball = Ball::new(RADIUS / UNIT);
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hits = |&(from, way): &Shot| -> Result<usize> {
        let (start, by) = (Pose::from_translation(in_metres(from)), in_metres(way * length));
        let hit = cast_shapes(&Pose::IDENTITY, Vector::ZERO, level, &start, by, &ball, options)?;
        Ok(black_box(hit).iter().count())
    };
    Run::of_queries(shots.len(), || shots.iter().map(hits).sum())
}

/// Up to `count` free starts for a narrow hull, 17 to 33 above a floor, each with a direction.
fn shots_in(level: &Mesh, count: usize) -> Result<Vec<Shot>> {
    let mut total: f64 = 0.0;
    let floor_so_far = |&[a, b, c]: &[Vec3; 3]| {
        let front = (b - a).cross(c - a);
        total += if front.z > 0.8 * front.length() { f64::from(front.z) } else { 0.0 };
        total
    };
    let areas: Vec<f64> = level.triangles().iter().map(floor_so_far).collect();
    let mut world = world_of(level, 1)?;
    let probe = world.add(Entity::at(Vec3::ZERO))?;
    let (mut random, mut shots): (Rng, Vec<Shot>) = (Rng::with_seed(2), Vec::new());
    for _ in 0..100 * count {
        let share = random.f64() * total;
        let floor = areas.partition_point(|&area| area <= share);
        let Some(&[a, b, c]) = level.triangles().get(floor) else { break };
        let start = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt())
            + Vec3::Z * (1.0 + RADIUS * (1.0 + random.f32()));
        if world.trace(Trace::ellipsoid(probe, start, start))?.hit.is_none() {
            shots.push((start, direction(&mut random)));
        }
        if shots.len() == count {
            break;
        }
    }
    Ok(shots)
}
