//! Crowds that glide. The outcome is how far an actor got on average.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use hullcast::demo::terrain::{Actor, CELL, Terrain};
use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, Hull, Mesh, Move, MoveResult};
use serde_json::{Value, json};

use crate::board::{Board, Run};
use crate::{rapier, world_of};

pub const STEPS: usize = 100;
const ACTORS: usize = 10_000;

/// Fewer steps, so that a million actors take seconds.
const STEPS_AT_SCALE: usize = 16;

/// What differs from the plain run.
#[derive(Clone, Copy)]
struct Variant {
    threads: usize,
    steps: usize,
    hull: Hull,
    /// An entity that stands by, and makes no move.
    bystander: Option<Entity>,
    is_batched: bool,
}

const PLAIN: Variant =
    Variant { threads: 1, steps: STEPS, hull: Hull::Narrow, bystander: None, is_batched: true };

pub fn in_level(board: &mut Board, level: &Mesh, actors: &[Actor]) {
    board.contest(
        "crowd",
        &mut [
            ("Rapier", &mut || rapier::glide(level, actors)),
            ("hullcast", &mut || glide(level, actors, PLAIN)),
        ],
    );
}

pub fn on_terrain(board: &mut Board) -> Result<()> {
    let terrain = Terrain::for_crowd(ACTORS);
    let (level, actors) = (terrain.mesh()?, terrain.crowd(ACTORS));
    board.contest(
        "crowd",
        &mut [
            ("Rapier", &mut || rapier::glide(&level, &actors)),
            ("hullcast", &mut || glide(&level, &actors, PLAIN)),
            ("hullcast run", &mut || command_line(&terrain, &actors)),
            ("turn and walk in the town", &mut town_crowd),
        ],
    );
    variants(board, &level, &actors);

    let of_size = |count: usize, threads: usize| -> Result<Run> {
        let terrain = Terrain::for_crowd(count);
        let variant = Variant { steps: STEPS_AT_SCALE, threads, ..PLAIN };
        glide(&terrain.mesh()?, &terrain.crowd(count), variant)
    };
    board.contest(
        "scale",
        &mut [
            ("10,000", &mut || of_size(10_000, 1)),
            ("100,000", &mut || of_size(100_000, 1)),
            ("100,000 on 2", &mut || of_size(100_000, 2)),
            ("1,000,000", &mut || of_size(1_000_000, 1)),
        ],
    );
    Ok(())
}

fn variants(board: &mut Board, level: &Mesh, actors: &[Actor]) {
    let egg = Hull::custom([-16.0, -12.0, -16.0], [16.0, 12.0, 16.0]);
    let giant = Entity::at(Vec3::ZERO).hull(Hull::custom([-9e4, -9e4, -9e4], [9e4, 9e4, 40.0]));
    let giant = Some(giant.push(-1.0));
    // The bullet flies over the crowd and never lands, but its swept AABB holds them all.
    let bullet = Actor { start: vec3(0.0, 0.0, 200.0), displacement: vec3(9e3, 9e3, 0.0) };
    let with_bullet = [actors, &[bullet]].concat();
    // Every other actor falls through empty space, anywhere in the range.
    let (mut scattered, mut random) = (actors.to_vec(), Rng::with_seed(3));
    for actor in scattered.iter_mut().step_by(2) {
        actor.start = Vec3::from_array([(); 3].map(|()| 1.9e6 * (random.f32() - 0.5)));
    }
    board.contest(
        "variant",
        &mut [
            ("plain", &mut || glide(level, actors, PLAIN)),
            ("two threads", &mut || glide(level, actors, Variant { threads: 2, ..PLAIN })),
            ("ellipsoids", &mut || glide(level, actors, Variant { hull: egg, ..PLAIN })),
            ("single calls", &mut || glide(level, actors, Variant { is_batched: false, ..PLAIN })),
            ("one giant", &mut || glide(level, actors, Variant { bystander: giant, ..PLAIN })),
            ("one very fast", &mut || glide(level, &with_bullet, PLAIN)),
            ("half far away", &mut || glide(level, &scattered, PLAIN)),
        ],
    );
}

fn glide(level: &Mesh, actors: &[Actor], variant: Variant) -> Result<Run> {
    let mut world = world_of(level, variant.threads)?;
    variant.bystander.map(|bystander| world.add(bystander)).transpose()?;
    let mut moves: Vec<Move> = Vec::new();
    for actor in actors {
        let entity = Entity::at(actor.start).hull(variant.hull);
        moves.push(actor.glide(world.add(entity)?));
    }
    let mut results: Vec<MoveResult> = Vec::new();
    let start = Instant::now();
    for _ in 0..variant.steps {
        if variant.is_batched {
            world.move_batch_into(&moves, &mut results)?;
        } else {
            results.clear();
            for &request in &moves {
                results.push(world.move_entity(request)?);
            }
        }
    }
    let ends = results.iter().map(|result| result.position);
    Ok(run_of(start.elapsed(), variant.steps, actors, ends))
}

pub fn run_of(
    time: Duration,
    steps: usize,
    actors: &[Actor],
    ends: impl Iterator<Item = Vec3>,
) -> Run {
    let travel = |(actor, end): (&Actor, Vec3)| (end - actor.start).truncate().length();
    let outcome = actors.iter().zip(ends).map(travel).sum::<f32>() / actors.len() as f32;
    Run { time, count: steps * actors.len(), outcome }
}

/// Times the whole process: reading the scene, building the level and printing are included.
fn command_line(terrain: &Terrain, actors: &[Actor]) -> Result<Run> {
    let entity = |(name, actor): (usize, &Actor)| json!({"name": name.to_string(), "position": actor.start.to_array()});
    let request = |(name, actor): (usize, &Actor)| -> Value {
        let by: [f32; 3] = actor.displacement.into();
        json!({"entity": name.to_string(), "absolute": by, "mode": ["glide"]})
    };
    let moves: Vec<Value> = actors.iter().enumerate().map(request).collect();
    let scene = json!({
        "level": [{"heights": terrain.heights, "cell": CELL}],
        "entities": actors.iter().enumerate().map(entity).collect::<Value>(),
        "steps": [{"move": moves, "repeat": STEPS, "print": "last"}],
    });
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("terrain_crowd.json");
    std::fs::write(&path, scene.to_string())?;

    let start = Instant::now();
    let output: Output = Command::new(env!("CARGO_BIN_EXE_hullcast"))
        .args(["run", "--backend", "cpu", "--threads", "1"])
        .arg(&path)
        .output()?;
    let time = start.elapsed();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let end = |line: &str| -> Result<[f32; 3]> {
        Ok(serde_json::from_value(serde_json::from_str::<Value>(line)?["position"].take())?)
    };
    let ends: Vec<[f32; 3]> =
        str::from_utf8(&output.stdout)?.lines().map(end).collect::<Result<_>>()?;
    Ok(run_of(time, STEPS, actors, ends.into_iter().map(Vec3::from)))
}

/// The turns and walks of `hullcast crowd`, as it reports them.
fn town_crowd() -> Result<Run> {
    let output: Output = Command::new(env!("CARGO_BIN_EXE_hullcast"))
        .args(["crowd", "--backend", "cpu", "--threads", "1", "--json", "--steps"])
        .arg(STEPS.to_string())
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let part = |key: &str| report[key].as_f64().context("the report lacks a time");
    let nanoseconds = (part("ns_per_move")? + part("ns_per_turn")?) * ACTORS as f64;
    Ok(Run { time: Duration::from_nanos(nanoseconds as u64), count: ACTORS, outcome: 0.0 })
}
