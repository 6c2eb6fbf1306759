//! Times the terrain crowd on hullcast's CPU back end and on Rapier, in one run.

mod rapier;
mod work;

use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hullcast::{Backend, Entity, Heights, Move, MoveResult, Settings, Up, World};
use serde_json::{Value, json};

use work::{Actor, CELL, STEPS, Work};

/// Each contender's best of this many runs counts. They take turns, so that all share any noise.
const RUNS: usize = 3;

struct Run {
    time: Duration,
    ends: Vec<[f32; 3]>,
}

type Contender<'a> = (&'static str, &'a dyn Fn() -> Result<Run>);

fn main() -> Result<()> {
    let work: Work = Work::new();
    let contenders: [Contender; 4] = [
        ("Rapier, tuned, one thread", &|| rapier::run(&work)),
        ("hullcast, one thread", &|| library(&work, 1)),
        ("hullcast run, one thread", &|| command_line(&work)),
        ("hullcast, all cores", &|| library(&work, 0)),
    ];
    let mut runs: [Vec<Run>; 4] = Default::default();
    for _ in 0..RUNS {
        for ((_, run), own) in contenders.iter().zip(&mut runs) {
            own.push(run()?);
        }
    }
    ensure!(
        runs[2..].iter().flatten().all(|run: &Run| run.ends == runs[1][0].ends),
        "hullcast's runs differ"
    );

    let per_move = |own: &[Run]| -> f64 {
        let best: Duration = own.iter().map(|run: &Run| run.time).min().unwrap_or_default();
        best.as_secs_f64() * 1e6 / (STEPS * work.actors.len()) as f64
    };
    println!("{:28}{:>12}{:>12}{:>14}", "", "µs per move", "× Rapier", "mean travel");
    for ((name, _), own) in contenders.iter().zip(&runs) {
        let (time, travel): (f64, f32) = (per_move(own), work.mean_travel(&own[0].ends));
        println!("{name:28}{time:12.2}{:12.1}{travel:14.1}", per_move(&runs[0]) / time);
    }
    Ok(())
}

fn library(work: &Work, threads: usize) -> Result<Run> {
    let mut settings: Settings = Settings::on(Backend::Cpu);
    settings.threads = threads;
    let mut world: World =
        World::with_settings(&Heights::new(&work.heights, CELL)?.to_mesh(Up::Z)?, settings)?;
    let mut moves: Vec<Move> = Vec::new();
    for actor in &work.actors {
        moves.push(
            Move::new(world.add(Entity::at(actor.start))?).absolute(actor.displacement).glide(),
        );
    }
    let mut results: Vec<MoveResult> = Vec::new();
    let start: Instant = Instant::now();
    for _ in 0..STEPS {
        world.move_batch_into(&moves, &mut results)?;
    }
    Ok(Run {
        time: start.elapsed(),
        ends: results.iter().map(|result: &MoveResult| result.position.into()).collect(),
    })
}

/// Times the whole process: reading the scene, building the level and printing are included.
fn command_line(work: &Work) -> Result<Run> {
    let numbered = || work.actors.iter().zip(0_usize..);
    let entities: Vec<Value> = numbered()
        .map(|(actor, name): (&Actor, usize)| json!({"name": name.to_string(), "position": actor.start}))
        .collect();
    let moves: Vec<Value> = numbered()
        .map(|(actor, name): (&Actor, usize)| json!({"entity": name.to_string(), "absolute": actor.displacement, "mode": ["glide"]}))
        .collect();
    let scene: Value = json!({
        "level": [{"heights": work.heights, "cell": CELL}],
        "entities": entities,
        "steps": [{"move": moves, "repeat": STEPS, "print": "last"}],
    });
    let path: PathBuf = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("terrain_crowd.json");
    std::fs::write(&path, scene.to_string())?;

    let start: Instant = Instant::now();
    let output: Output = Command::new(env!("CARGO_BIN_EXE_hullcast"))
        .args(["run", "--backend", "cpu", "--threads", "1"])
        .arg(&path)
        .output()?;
    let time: Duration = start.elapsed();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let end = |line: &str| -> Result<[f32; 3]> {
        Ok(serde_json::from_value(serde_json::from_str::<Value>(line)?["position"].take())?)
    };
    Ok(Run { time, ends: str::from_utf8(&output.stdout)?.lines().map(end).collect::<Result<_>>()? })
}
