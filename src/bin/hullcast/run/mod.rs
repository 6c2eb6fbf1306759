//! `hullcast run`: builds the world of a scene file and carries out its steps.

mod geometry;
mod limits;
mod names;
mod output;
mod parse;
mod requests;
mod scene;
mod setup;
mod shorthand;
mod spelling;
mod steering;
mod steps;
mod surveys;
mod words;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use hullcast::demo::options::Engine;

use geometry::Folders;
use scene::Scene;
use steps::Runner;

#[derive(Args)]
pub struct Arguments {
    /// The scene file, or - for standard input.
    scene: PathBuf,
    /// Lets a glTF file name files in this folder, and not only in its own.
    #[arg(long, value_name = "FOLDER")]
    buffers_within: Option<PathBuf>,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let path = &arguments.scene;
    let is_piped = path == Path::new("-");
    let run_file = || -> anyhow::Result<()> {
        let scene = if is_piped { parse::stream(std::io::stdin())? } else { parse::file(path)? };
        let folders = Folders {
            scene: path.parent().unwrap_or(Path::new("")),
            buffers: arguments.buffers_within.as_deref(),
        };
        run_scene(&scene, folders, &arguments.engine)
    };
    run_file().with_context(|| {
        if is_piped { "standard input".to_owned() } else { path.display().to_string() }
    })
}

fn run_scene(scene: &Scene, folders: Folders, engine: &Engine) -> anyhow::Result<()> {
    let (world, names) = setup::build(scene, folders, engine)?;
    let mut runner = Runner::new(world, names);
    for (number, step) in scene.steps.iter().enumerate() {
        let is_last = number + 1 == scene.steps.len();
        runner.run_step(number, step, is_last).with_context(|| format!("steps[{number}]"))?;
    }
    runner.output.flush()
}
