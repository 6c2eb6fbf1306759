//! `hullcast crowd`: walks a crowd through a level, and checks that nobody ends in or through it.

mod audit;
mod evacuation;
mod picture;
mod plan;
mod render;
mod report;
mod tracks;
mod trajectories;

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use fastrand::Rng;
use hullcast::Settings;
use hullcast::demo::crowd::{Crowd, Wandering};
use hullcast::demo::fixtures::Fixtures;
use hullcast::demo::level::Level;
use hullcast::demo::options::Engine;
use hullcast::demo::{DemoScene, Figure, MAX_ENTITIES};
use hullcast::glam::Vec3;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::tell;
use audit::Audit;
use evacuation::{Evacuation, parse_point};
use picture::Picture;
use plan::Plan;
use report::Report;
use tracks::Tracks;
use trajectories::Trajectories;

/// Those who leave are not there at the end, so an evacuation is inspected after this many steps.
const INSPECT_EVERY: usize = 50;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: DemoScene,
    /// A point that actors head for and leave at, after scaling and with z up. It may be given many
    /// times. The actors are then people, 0.4 m wide and 1.75 m tall.
    #[arg(long = "exit", value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    exits: Vec<Vec3>,
    /// How many actors to place, if they fit [default: 10000, or 1000 with --exit].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_ENTITIES as u64))]
    actors: Option<usize>,
    /// How many times each actor turns and walks [default: 300, or with --exit until all are out].
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Decides where the actors start and how they wander.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the last step as a .png, or the last 200 as an animated .gif. With --exit, a .png
    /// shows an early step and a .gif the whole run.
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Write each actor's place at each step, in metres, as text that PedPy reads.
    #[arg(long, value_name = "FILE")]
    trajectories: Option<PathBuf>,
    /// Print the report as one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let wanders = arguments.exits.is_empty();
    let wanted = arguments.actors.unwrap_or(if wanders { 10_000 } else { 1000 });
    let steps = arguments.steps.unwrap_or(if wanders { 300 } else { usize::MAX });
    let level = arguments.scene.level(wanted)?;
    let mut crowd =
        populate(&level, if wanders { Figure::BALL } else { Figure::PERSON }, wanted, arguments)?;
    let mut plan = if wanders {
        Plan::Wander(Wandering::new(&mut crowd)?)
    } else {
        Plan::Leave(Evacuation::new(&mut crowd, &arguments.exits)?)
    };
    let mut picture = arguments
        .picture
        .as_ref()
        .map(|path| Picture::new(path, &level, &plan, steps))
        .transpose()?;
    let mut trajectories = arguments.trajectories.as_deref().map(Trajectories::new).transpose()?;
    let mut audit = Audit::new(&level.mesh, crowd.figure, &crowd.actors);
    let mut tracks = Tracks::new(&crowd.actors);

    let progress = progress_bar(&plan, steps)?;
    loop {
        picture.iter_mut().for_each(|picture| picture.watch(&crowd));
        trajectories.iter_mut().try_for_each(|file| file.watch(&crowd))?;
        if crowd.steps == steps || plan.evacuation().is_some_and(Evacuation::is_over) {
            break;
        }
        plan.step(&mut crowd)?;
        audit.follow(&crowd.actors);
        tracks.follow(&crowd.actors);
        if !wanders && crowd.steps.is_multiple_of(INSPECT_EVERY) {
            audit.inspect(&crowd.actors);
        }
        progress
            .set_position(plan.evacuation().map_or(crowd.steps, |it| it.tally(&crowd).left) as u64);
    }
    drop(progress);
    picture.map(|picture| picture.save(crowd.figure)).transpose()?;
    trajectories.map(Trajectories::finish).transpose()?;

    let report = Report::new(&crowd, &plan, &level.mesh, audit.finish(&crowd.actors), &tracks)?;
    if arguments.json {
        report.write_json(&mut std::io::stdout())
    } else {
        report.write_text(&mut std::io::stdout())
    }
}

fn populate(
    level: &Level,
    figure: Figure,
    wanted: usize,
    arguments: &Arguments,
) -> anyhow::Result<Crowd> {
    let mut world = arguments.engine.world(&level.mesh, Settings::default())?;
    let fixtures = Fixtures::install(&mut world, level.fixtures.clone())?;
    let mut random = Rng::with_seed(arguments.seed);
    let spots = arguments.scene.spots_for(figure, &mut world, level, wanted, &mut random)?;
    if spots.len() < wanted {
        let hint =
            if arguments.scene.is_file() { " A larger --scale makes room for more." } else { "" };
        let count = spots.len();
        tell(format_args!("Only {count} of {wanted} actors fit on this level's floors.{hint}"));
    }
    Ok(Crowd::new(world, fixtures, figure, &spots, random)?)
}

fn progress_bar(plan: &Plan, steps: usize) -> anyhow::Result<ProgressBar> {
    let (length, template) = match plan.evacuation() {
        Some(evacuation) => (evacuation.remaining(), "{bar:40} {pos} of {len} are out"),
        None => (steps, "{bar:40} step {pos} of {len}, {eta} left"),
    };
    let style = ProgressStyle::with_template(template)?;
    Ok(ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}
