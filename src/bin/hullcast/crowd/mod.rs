//! `hullcast crowd`: walks a crowd through a level, and checks that nobody ends in or through it.

mod audit;
mod camera;
mod fixtures;
mod level;
mod picture;
mod placement;
mod render;
mod report;
mod simulation;
mod steering;
mod town;
mod tracks;

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use fastrand::Rng;
use hullcast::glam::Vec3;
use hullcast::{Entity, EntityId, Settings, Trace, Up, World, import};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};

use crate::options::{Engine, UpAxis};
use crate::tell;
use audit::Audit;
use fixtures::Fixtures;
use level::Level;
use picture::Picture;
use report::Report;
use simulation::Simulation;
use steering::Actor;
use tracks::Tracks;

/// Of the narrow hull, which all actors have.
const RADIUS: f32 = 16.0;

#[derive(Args)]
pub struct Arguments {
    /// An OBJ, glTF or GLB file [default: a generated town].
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// The file's up axis.
    #[arg(long, value_enum, default_value_t = UpAxis::Y, requires = "level")]
    up: UpAxis,
    /// Multiplies the file's coordinates; an actor is 32 wide.
    #[arg(long, value_name = "S", default_value_t = 1.0, requires = "level")]
    scale: f32,
    /// How many actors to place, if they fit.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = RangedU64ValueParser::<usize>::new().range(0..=4_000_000))]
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
    let level: Level = match &arguments.level {
        Some(path) => {
            Level::from_file(import::load(path, arguments.up.into(), Up::Z, arguments.scale)?)?
        }
        None => town::town(arguments.actors)?,
    };
    let mut world: World = arguments.engine.world(&level.mesh, Settings::default())?;
    let fixtures: Fixtures = Fixtures::install(&mut world, level.fixtures.clone())?;
    let mut random: Rng = Rng::with_seed(arguments.seed);
    let actors: Vec<Actor> = populate(&mut world, &level, arguments, &mut random)?;
    let mut picture: Option<Picture> =
        arguments.picture.as_ref().map(|path: &PathBuf| Picture::new(path, &level)).transpose()?;
    let mut audit: Audit = Audit::new(&level.mesh, &actors);
    let mut tracks: Tracks = Tracks::new(&actors);

    let mut crowd: Simulation = Simulation::new(world, actors, fixtures, random)?;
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

    let report: Report =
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
    let wanted: usize = arguments.actors;
    let probe: EntityId = world.add(Entity::at(Vec3::ZERO))?;
    let spots: Vec<Vec3> = placement::find_spots(world, probe, level, wanted, random)?;
    world.remove(probe)?;
    ensure!(
        !spots.is_empty() || wanted == 0,
        "{}: no floor has room for an actor, which is 32 wide; try a larger --scale, or the other --up",
        arguments.level.clone().unwrap_or_default().display()
    );
    if spots.len() < wanted {
        tell(format_args!("Only {} of {wanted} actors fit on this level's floors.", spots.len()));
    }
    spots
        .into_iter()
        .map(|spot: Vec3| Ok(Actor::new(world.add(Entity::at(spot))?, spot, random)))
        .collect()
}

fn progress_bar(steps: usize) -> anyhow::Result<ProgressBar> {
    let style: ProgressStyle =
        ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left")?;
    Ok(ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// The nearest point that the engine accepts.
fn in_range(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-1e6), Vec3::splat(1e6))
}

/// A ray between the nearest points that the engine accepts.
fn ray_in_range(from: Vec3, to: Vec3) -> Trace {
    Trace::ray(in_range(from), in_range(to))
}
