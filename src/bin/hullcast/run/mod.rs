//! `hullcast run`: builds the world of a scene file and carries out its steps.

mod names;
mod output;
mod requests;
mod scene;
mod setup;
mod shapes;
mod shorthand;
mod steps;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use hullcast::World;
use serde_json::de::SliceRead;

use crate::options::Engine;
use names::Names;
use output::Output;
use scene::{Scene, VERSION};
use steps::Runner;

#[derive(Args)]
pub struct Arguments {
    /// The scene file, or - for standard input.
    scene: PathBuf,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let path: &Path = &arguments.scene;
    let is_piped: bool = path == Path::new("-");
    let run_file = || -> anyhow::Result<()> {
        let mut bytes: Vec<u8> = Vec::new();
        if is_piped {
            std::io::stdin().read_to_end(&mut bytes)?;
        } else {
            bytes = std::fs::read(path)?;
        }
        run_scene(&parse(&bytes)?, path.parent().unwrap_or(Path::new("")), &arguments.engine)
    };
    run_file().with_context(|| {
        if is_piped { "standard input".to_owned() } else { path.display().to_string() }
    })
}

fn parse(bytes: &[u8]) -> anyhow::Result<Scene> {
    let text: &[u8] = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut json: serde_json::Deserializer<SliceRead> = serde_json::Deserializer::from_slice(text);
    let scene: Scene = match serde_path_to_error::deserialize(&mut json) {
        Ok(scene) => scene,
        Err(error) if error.inner().is_data() => bail!("{error}"),
        Err(error) => bail!("{}", error.inner()),
    };
    json.end()?;
    let version: u32 = scene.version.unwrap_or(VERSION);
    ensure!(
        version == VERSION,
        "version: it is {version}, but this program reads version {VERSION}"
    );
    Ok(scene)
}

fn run_scene(scene: &Scene, folder: &Path, engine: &Engine) -> anyhow::Result<()> {
    let (world, names): (World, Names) = setup::build(scene, folder, engine)?;
    let mut runner: Runner = Runner { world, names, output: Output::default() };
    for (number, step) in scene.steps.iter().enumerate() {
        let is_last: bool = number + 1 == scene.steps.len();
        runner.run_step(number, step, is_last).with_context(|| format!("steps[{number}]"))?;
    }
    runner.output.flush()
}
