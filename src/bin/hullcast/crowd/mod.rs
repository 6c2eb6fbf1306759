//! `hullcast crowd`: walks a crowd through a level, and checks that nobody ends in or through it.

mod audit;
mod picture;
mod render;
mod report;
mod simulation;
mod steering;
mod tracks;

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use fastrand::Rng;
use hullcast::demo::DemoScene;
use hullcast::demo::MAX_ENTITIES;
use hullcast::demo::fixtures::Fixtures;
use hullcast::demo::level::Level;
use hullcast::demo::options::Engine;
use hullcast::{Entity, Settings, World};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};

use crate::tell;
use audit::Audit;
use picture::Picture;
use report::Report;
use simulation::Simulation;
use steering::Actor;
use tracks::Tracks;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: DemoScene,
    /// How many actors to place, if they fit.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_ENTITIES as u64))]
    actors: usize,
    /// How many times each actor turns and walks.
    #[arg(long, value_name = "N", default_value_t = 300)]
    steps: usize,
    /// Decides where the actors start and how they wander.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the last step as a .png, or the last 200 as an animated .gif.
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Print the report as one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let level = arguments.scene.level(arguments.actors)?;
    let mut world = arguments.engine.world(&level.mesh, Settings::default())?;
    let fixtures = Fixtures::install(&mut world, level.fixtures.clone())?;
    let mut random = Rng::with_seed(arguments.seed);
    let actors = populate(&mut world, &level, arguments, &mut random)?;
    let mut picture =
        arguments.picture.as_ref().map(|path| Picture::new(path, &level)).transpose()?;
    let mut audit = Audit::new(&level.mesh, &actors);
    let mut tracks = Tracks::new(&actors);

    let mut crowd = Simulation::new(world, actors, fixtures, random)?;
    for step in (0..arguments.steps).progress_with(progress_bar(arguments.steps)?) {
        if let Some(picture) = &mut picture {
            picture.watch(&crowd, arguments.steps - step);
        }
        crowd.step(step)?;
        audit.follow(&crowd.actors);
        tracks.follow(&crowd.actors);
    }
    if let Some(mut picture) = picture {
        picture.watch(&crowd, 0);
        picture.save()?;
    }

    let report =
        Report::new(&crowd, &level.mesh, arguments.steps, audit.finish(&crowd.actors), &tracks)?;
    if arguments.json {
        report.write_json(&mut std::io::stdout())
    } else {
        report.write_text(&mut std::io::stdout())
    }
}

fn populate(
    world: &mut World,
    level: &Level,
    arguments: &Arguments,
    random: &mut Rng,
) -> anyhow::Result<Vec<Actor>> {
    let wanted = arguments.actors;
    let spots = arguments.scene.spots(world, level, wanted, random)?;
    if spots.len() < wanted {
        let hint =
            if arguments.scene.is_file() { " A larger --scale makes room for more." } else { "" };
        let count = spots.len();
        tell(format_args!("Only {count} of {wanted} actors fit on this level's floors.{hint}"));
    }
    spots
        .into_iter()
        .map(|spot| Ok(Actor::new(world.add(Entity::at(spot))?, spot, random)))
        .collect()
}

fn progress_bar(steps: usize) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left")?;
    Ok(ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}
