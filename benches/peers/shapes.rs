//! Bodies' shapes that are dropped onto their like, as in `hullcast compare`. The outcome is the share
//! that hit.

use std::hint::black_box;

use anyhow::Result;
use fastrand::Rng;
use hullcast::Trace;
use hullcast::demo::debris::{pieces, rock_points};
use hullcast::demo::terrain::{Actor, Terrain, direction};
use hullcast::glam::Vec3;
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::{ColliderHandle, Pose, QueryFilter};

use crate::board::{Board, Run};
use crate::bodies::{BODIES, Heap, Ours, Theirs, triangle_mesh};
use crate::queries::in_batch;
use crate::rapier::in_metres;

const DROP: f32 = 64.0;

pub fn on_terrain(board: &mut Board) -> Result<()> {
    let terrain = Terrain::for_crowd(BODIES);
    let (level, actors, mut random) = (terrain.mesh()?, terrain.crowd(BODIES), Rng::with_seed(5));
    let heap = Heap { pieces: &pieces(&actors), rock: &rock_points() };
    let line = |&Actor { start, .. }: &Actor| {
        [start + Vec3::Z * DROP, start + direction(&mut random) * DROP / 2.0]
    };
    let lines: Vec<[Vec3; 2]> = actors.iter().map(line).collect();

    let Ours { world, ids, .. } = Ours::new(&level, heap, 1)?;
    let traces: Vec<Trace> =
        ids.iter().zip(&lines).map(|(&me, &[from, to])| Trace::shape(me, from, to)).collect();
    let mut theirs = Theirs::new(&triangle_mesh(&level)?, heap)?;
    theirs.collide();
    board.contest(
        "shape sweeps",
        &mut [
            ("parry", &mut || cast_shapes(&theirs, &lines)),
            ("hullcast", &mut || in_batch(&world, &traces)),
        ],
    );
    Ok(())
}

/// Rapier's query pipeline is parry's cast in a BVH of the colliders.
fn cast_shapes(all: &Theirs, lines: &[[Vec3; 2]]) -> Result<Run> {
    let hits = |&(handle, &[from, to]): &(ColliderHandle, &[Vec3; 2])| -> bool {
        let (own, others) = (&all.colliders[handle], QueryFilter::new().exclude_collider(handle));
        let queries = all.broad_phase.as_query_pipeline(
            &DefaultQueryDispatcher,
            &all.bodies,
            &all.colliders,
            others,
        );
        let start = Pose::from_parts(in_metres(from), own.rotation());
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        black_box(queries.cast_shape(&start, in_metres(to - from), own.shape(), options)).is_some()
    };
    let handles = all.handles.iter().map(|&(_, collider)| collider);
    Run::of_queries(lines.len(), || Ok(handles.zip(lines).filter(hits).count()))
}
