//! All contacts of bodies on terrain. The outcome is the number of pairs that touch, for each body.
//!
//! From *cold*, neither engine has a BVH of the bodies or any earlier contact. In a *warm* step, each
//! body has moved a little since the last, as those do that are awake.

use std::time::{Duration, Instant};

use anyhow::Result;
use hullcast::demo::debris::{Form, Piece, pieces, rock_points};
use hullcast::demo::terrain::Terrain;
use hullcast::glam::{Quat, Vec2, Vec3};
use hullcast::{ContactQuery, ContactResult, Manifold, Mesh};
use rapier3d::prelude::{Collider, ContactPair};

use crate::board::{Board, Run};
use crate::bodies::{BODIES, Heap, Ours, Theirs, height_field, pose_of, triangle_mesh};

const WARM_STEPS: usize = 4;

/// How far a body slides in a warm step, which is 0.2 m a second at 60 Hz, and how far it turns.
const SLIDE: f32 = 0.1;
const TURN: f32 = 0.005;

const BOULDER_RADIUS: f32 = 25.0;

pub fn on_terrain(board: &mut Board) -> Result<()> {
    let terrain = Terrain::for_crowd(BODIES);
    let (level, actors) = (terrain.mesh()?, terrain.crowd(BODIES));
    let (mesh, field) = (triangle_mesh(&level)?, height_field(&terrain));
    let mixed = Heap { pieces: &pieces(&actors), rock: &rock_points() };
    for (work, steps) in [("cold contacts", 0), ("warm contacts", WARM_STEPS)] {
        board.contest(
            work,
            &mut [
                ("Rapier, heights", &mut || collide(&field, mixed, steps)),
                ("Rapier, mesh", &mut || collide(&mesh, mixed, steps)),
                ("hullcast", &mut || find(&level, mixed, steps, 1)),
                ("on two threads", &mut || find(&level, mixed, steps, 2)),
            ],
        );
    }

    let boulders: Vec<Piece> = (mixed.pieces.iter().zip(&actors))
        .map(|(piece, actor)| Piece {
            form: Form::Rock,
            position: actor.start + Vec3::Z * 4.0,
            ..*piece
        })
        .collect();
    for points in [12, 120] {
        let heap = Heap { pieces: &boulders, rock: &boulder_points(points) };
        board.contest(
            &format!("warm hulls of {points}"),
            &mut [
                ("Rapier", &mut || collide(&field, heap, WARM_STEPS)),
                ("hullcast", &mut || find(&level, heap, WARM_STEPS, 1)),
            ],
        );
    }
    Ok(())
}

/// Points that are spread evenly over a sphere.
fn boulder_points(count: usize) -> Vec<Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let point = |number: usize| {
        let z = 1.0 - (2 * number + 1) as f32 / count as f32;
        (Vec2::from_angle(number as f32 * GOLDEN_ANGLE) * (1.0 - z * z).sqrt()).extend(z)
    };
    (0..count).map(|number| point(number) * BOULDER_RADIUS).collect()
}

/// The piece with this number, after so many warm steps.
fn stirred(piece: &Piece, number: usize, steps: usize) -> Piece {
    let slide = Vec2::from_angle(number as f32).extend(0.0) * (SLIDE * steps as f32);
    let rotation = (Quat::from_rotation_z(TURN * steps as f32) * piece.rotation).normalize();
    Piece { position: piece.position + slide, rotation, ..*piece }
}

/// Times the cold step if there are no warm ones, and otherwise only those.
fn run_of(times: &[Duration], pairs: usize) -> Run {
    let timed = &times[usize::from(times.len() > 1)..];
    Run {
        time: timed.iter().sum(),
        count: timed.len() * BODIES,
        outcome: pairs as f32 / BODIES as f32,
    }
}

fn find(level: &Mesh, heap: Heap, warm_steps: usize, threads: usize) -> Result<Run> {
    let Ours { mut world, rock, ids } = Ours::new(level, heap, threads)?;
    let (mut found, mut times): (ContactResult, Vec<Duration>) = Default::default();
    for step in 0..=warm_steps {
        for (number, (&id, piece)) in ids.iter().zip(heap.pieces).enumerate() {
            world.set(id, stirred(piece, number, step).entity(rock))?;
        }
        let start = Instant::now();
        world.contacts_into(ContactQuery::new(), &mut found)?;
        times.push(start.elapsed());
    }
    let same_pair = |one: &Manifold, next: &Manifold| (one.a, one.b) == (next.a, next.b);
    Ok(run_of(&times, found.manifolds.chunk_by(same_pair).count()))
}

fn collide(ground: &Collider, heap: Heap, warm_steps: usize) -> Result<Run> {
    let (mut all, mut times): (Theirs, Vec<Duration>) = (Theirs::new(ground, heap)?, Vec::new());
    for step in 0..=warm_steps {
        for (number, (&(body, _), piece)) in all.handles.iter().zip(heap.pieces).enumerate() {
            all.bodies[body].set_position(pose_of(&stirred(piece, number, step)), true);
        }
        let start = Instant::now();
        all.collide();
        times.push(start.elapsed());
    }
    let touches = |pair: &&ContactPair| pair.has_any_active_contact();
    Ok(run_of(&times, all.narrow_phase.contact_pairs().filter(touches).count()))
}
