//! `hullcast run`: builds the world of a scene file and carries out its steps.

mod names;
mod output;
mod scene;
mod steps;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use hullcast::{Entity, Mesh, import};
use serde_json::de::SliceRead;

use crate::options::Engine;
use names::Names;
use output::Output;
use scene::{EntityEntry, Geometry, Scene, VERSION};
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
    let mut level: Mesh = Mesh::new();
    for (number, block) in scene.level.iter().enumerate() {
        level.append(&mesh_of(block, folder).with_context(|| format!("level[{number}]"))?)?;
    }
    let mut runner: Runner =
        Runner { world: engine.world(&level)?, names: Names::default(), output: Output::default() };
    for (number, entry) in scene.entities.iter().enumerate() {
        add_entity(&mut runner, number, entry).with_context(|| format!("entities[{number}]"))?;
    }
    for (number, step) in scene.steps.iter().enumerate() {
        let is_last: bool = number + 1 == scene.steps.len();
        runner.run_step(number, step, is_last).with_context(|| format!("steps[{number}]"))?;
    }
    runner.output.flush()
}

fn mesh_of(geometry: &Geometry, folder: &Path) -> anyhow::Result<Mesh> {
    let Geometry { file, up, scale, triangles, cuboid, heights, cell }: &Geometry = geometry;
    ensure!(file.is_some() || (up.is_none() && scale.is_none()), "up and scale belong to a file");
    ensure!(heights.is_some() == cell.is_some(), "heights and cell go together");
    Ok(match (file, triangles, cuboid, heights.as_ref().zip(*cell)) {
        (Some(file), None, None, None) => {
            import::load(folder.join(file), up.unwrap_or_default().into(), scale.unwrap_or(1.0))?
        }
        (None, Some(triangles), None, None) => Mesh::from_triangles(triangles.iter().copied())?,
        (None, None, Some(corners), None) => Mesh::cuboid(corners.min, corners.max)?,
        (None, None, None, Some((rows, cell))) => Mesh::from_heights(rows, cell)?,
        _ => bail!("a block needs exactly one of file, triangles, box and heights"),
    })
}

fn add_entity(runner: &mut Runner, number: usize, entry: &EntityEntry) -> anyhow::Result<()> {
    let entity: Entity = Entity::at(entry.position).angles(entry.angles).hull(entry.hull.0);
    let name: String = entry.name.clone().unwrap_or_else(|| format!("#{number}"));
    runner.names.add(name, runner.world.add(entity)?)
}
