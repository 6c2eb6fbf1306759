//! Counts what a GPU does for the terrain crowd. A software driver does the same work as a card,
//! but splits a large batch into more parts.

use anyhow::{Context, Result};
use hullcast::demo::terrain::Terrain;
use hullcast::glam::DVec3;
use hullcast::internals::{TestHooks, world_with_hooks};
use hullcast::{Backend, Entity, GpuProfile, Move, MoveResult, Settings};

const STEPS: usize = 30;

fn main() -> Result<()> {
    println!("   actors  dispatches  bytes up  bytes down     nodes  triangles     boxes");
    for actors in [10_000, 100_000, 1_000_000] {
        let terrain = Terrain::for_crowd(actors);
        let hooks = TestHooks { instrument, ..TestHooks::default() };
        let mut world = world_with_hooks(&terrain.mesh()?, Settings::on(Backend::Gpu), &hooks)?;
        let mut moves: Vec<Move> = Vec::new();
        for actor in terrain.crowd(actors) {
            moves.push(actor.glide(world.add(Entity::at(actor.start))?));
        }
        let mut results: Vec<MoveResult> = Vec::new();
        for _ in 0..STEPS {
            world.move_batch_into(&moves, &mut results)?;
        }
        let (outcome, profile) = world.profile(|world| world.move_batch_into(&moves, &mut results));
        outcome?;
        let GpuProfile { dispatches, bytes_up, bytes_down, .. } = profile.context("no profile")?;
        let counts = results.iter().filter_map(|result| Some(result.bounce?.as_dvec3()));
        let mean = counts.clone().sum::<DVec3>() / counts.count() as f64;
        let [up, down] = [bytes_up, bytes_down].map(|bytes| bytes / actors as u64);
        println!(
            "{actors:9}{dispatches:12}{up:10}{down:12}{:10.1}{:11.1}{:10.1}",
            mean.x, mean.y, mean.z
        );
    }
    Ok(())
}

/// Makes each move report, in place of its bounce, the nodes that it tested, and its exact tests of
/// triangles and of boxes.
fn instrument(mut source: String) -> String {
    for (function, count) in
        [("fn test_children(", "x"), ("fn ellipsoid_triangle(", "y"), ("fn box_box(", "z")]
    {
        let body = source
            .find(function)
            .and_then(|at| Some(at + source[at..].find('{')?))
            .expect(function);
        source.insert_str(body + 1, &format!("work.{count} += 1.0;"));
    }
    let report = "answers[number].outcome = outcome;";
    source.replace(
        report,
        &format!("{report} answers[number].outcome.vector = work; work = vec3f();"),
    ) + "var<private> work: vec3f;"
}
