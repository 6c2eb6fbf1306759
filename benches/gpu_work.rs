//! Counts what decides a card's time in one step of a crowd. A software driver does the same work as
//! a card, but splits a large batch into more parts. The arguments are the crowds' sizes.

use anyhow::{Context, Result};
use clap::Parser;
use fastrand::Rng;
use hullcast::demo::DemoScene;
use hullcast::demo::terrain::{Actor, Terrain, crowd_from};
use hullcast::internals::{TestHooks, mover::rank_of, outcome_of, world_with_hooks};
use hullcast::{Backend, Entity, EntityId, Error, GpuProfile, Mesh, Move, Settings, Walk, World};

/// The steps before the one that is counted. The CPU makes them, with the same bits.
const STEPS: usize = 30;

/// The threads that run in step with each other on an NVIDIA card.
const LANES: usize = 32;

#[derive(Parser)]
struct Arguments {
    #[arg(default_values_t = [10_000, 1_000_000])]
    sizes: Vec<usize>,
    #[command(flatten)]
    town: DemoScene,
    /// Cargo passes this.
    #[arg(long)]
    bench: bool,
}

/// What one mover's thread did.
struct Thread {
    exact_tests: usize,
    round: usize,
    /// Its place in the round's dispatch.
    place: usize,
    /// The movers in its part of the batch.
    part_size: usize,
}

fn main() -> Result<()> {
    let Arguments { sizes, town, .. } = Arguments::parse();
    println!(
        "{:16}{:>9}{:>7}{:>7}{:>7}{:>13}{:>7}{:>12}",
        "", "actors", "parts", "heavy", "chain", "tests each", "lanes", "bytes each"
    );
    for size in sizes {
        let terrain = Terrain::for_crowd(size);
        let ground = terrain.mesh()?;
        count("terrain, moves", &ground, &terrain.crowd(size), glide)?;
        count("jam, moves", &ground, &terrain.jam(size), glide)?;

        let level = town.level(size)?;
        let mut world = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
        let spots = town.spots(&mut world, &level, size, &mut Rng::with_seed(0))?;
        count("town, walks", &level.mesh, &crowd_from(spots), walk)?;
    }
    Ok(())
}

type Step = fn(&mut World, &[(&Actor, EntityId)]) -> Result<(), Error>;

fn glide(world: &mut World, crowd: &[(&Actor, EntityId)]) -> Result<(), Error> {
    let moves: Vec<Move> = crowd.iter().map(|&(actor, id)| actor.glide(id)).collect();
    world.move_batch(&moves).map(drop)
}

fn walk(world: &mut World, crowd: &[(&Actor, EntityId)]) -> Result<(), Error> {
    let walks: Vec<Walk> = crowd.iter().map(|&(actor, id)| actor.walk(id)).collect();
    world.walk_batch(&walks).map(drop)
}

fn count(name: &str, level: &Mesh, actors: &[Actor], step: Step) -> Result<()> {
    let mut world = World::with_settings(level, Settings::on(Backend::Cpu))?;
    let add = |actor: &Actor| world.add(Entity::at(actor.start));
    let ids: Vec<EntityId> = actors.iter().map(add).collect::<Result<_, _>>()?;
    let crowd: Vec<(&Actor, EntityId)> = actors.iter().zip(ids).collect();
    (1..STEPS).try_for_each(|_| step(&mut world, &crowd))?;
    let snapshot = world.save();
    let hooks = TestHooks { instrument, ..TestHooks::default() };
    world = world_with_hooks(level, Settings::on(Backend::Gpu), &hooks)?;
    world.restore(&snapshot)?;
    // The first step on the device also uploads the world.
    step(&mut world, &crowd)?;
    let (outcome, profile) = world.profile(|world| step(world, &crowd));
    outcome?;
    let GpuProfile { bytes_up, bytes_down, .. } = profile.context("no profile")?;

    let mut by_rank: Vec<usize> = (0..crowd.len()).collect();
    by_rank.sort_unstable_by_key(|&number| rank_of(crowd[number].1.index() as u32, 0));
    let mut threads: Vec<Thread> =
        by_rank.iter().map(|&number| thread_of(&world, crowd[number].1, number)).collect();
    let exact_tests: usize = threads.iter().map(|thread| thread.exact_tests).sum();
    let (mut parts, mut heavy, mut chain, mut lane_tests): (usize, usize, usize, usize) =
        Default::default();
    let mut left: &mut [Thread] = &mut threads;
    while let Some(size) = left.first().map(|thread| thread.part_size) {
        let part = left.split_off_mut(..size).context("the parts do not add up")?;
        part.sort_unstable_by_key(|thread| (thread.round, thread.place));
        // A round lasts as long as its slowest thread, and so does each group of lanes.
        let slowest =
            |threads: &[Thread]| threads.iter().map(|one| one.exact_tests).max().unwrap_or(0);
        for round in part.chunk_by(|a, b| a.round == b.round) {
            (heavy, chain) = (heavy + 1, chain + slowest(round));
            lane_tests += round.chunks(LANES).map(|group| LANES * slowest(group)).sum::<usize>();
        }
        parts += 1;
    }
    let (size, useful) = (actors.len(), 100.0 * exact_tests as f64 / lane_tests as f64);
    let (each, bytes) = (exact_tests as f64 / size as f64, (bytes_up + bytes_down) / size as u64);
    println!("{name:16}{size:9}{parts:7}{heavy:7}{chain:7}{each:13.1}{useful:6.0}%{bytes:12}");
    Ok(())
}

fn thread_of(world: &World, entity: EntityId, request: usize) -> Thread {
    let [work, place, part_size] =
        outcome_of(world, entity, request).vector.to_array().map(|word| word as usize);
    Thread { exact_tests: work >> 8, round: work & 0xff, place, part_size }
}

/// Makes each mover report its [`Thread`] in place of its outcome's vector.
fn instrument(mut source: String) -> String {
    let report = "answers[number].outcome = outcome;";
    if !source.contains(report) {
        return source;
    }
    for function in ["fn ellipsoid_triangle(", "fn box_box("] {
        let body = source.find(function).and_then(|at| Some(at + source[at..].find('{')?));
        source.insert_str(body.expect(function) + 1, "exact_tests++;");
    }
    let thread = "answers[number].outcome.vector = vec3f(whole_number((exact_tests << 8u) | this_round.index),
        whole_number(own_place), whole_number(batch.request_count)); exact_tests = 0u;";
    source
        .replace(report, &format!("{report} {thread}"))
        .replace("visits = 0u;", "visits = 0u; own_place = id.x;")
        + "var<private> exact_tests: u32; var<private> own_place: u32;"
}
