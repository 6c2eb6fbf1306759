//! hullcast's CPU back end beside Rapier and parry, and beside itself under other loads.
//!
//! `HULLCAST_LEVEL` names level files, listed as in `PATH`, to use in place of the generated scenes.
//! `HULLCAST_SCALE` and `HULLCAST_UP` are then as the options of `hullcast crowd`.

mod board;
mod bodies;
mod boxes;
mod contacts;
mod crowds;
mod doors;
mod loads;
mod people;
mod queries;
mod rapier;
mod shapes;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use fastrand::Rng;
use hullcast::demo::terrain::{Actor, Terrain, crowd_from};
use hullcast::demo::{DemoScene, Figure};
use hullcast::{Backend, Mesh, Settings, World};

use board::Board;

const ACTORS_IN_A_FILE: usize = 500;

#[derive(Parser)]
struct File {
    #[command(flatten)]
    scene: DemoScene,
}

fn main() -> Result<()> {
    let mut board: Board = Board::new();
    if let Some(paths) = std::env::var_os("HULLCAST_LEVEL") {
        let levels = std::env::split_paths(&paths).map(|path| in_level(&mut board, &path));
        let levels: Vec<(String, Mesh, Vec<Actor>)> = levels.collect::<Result<_>>()?;
        people::in_levels(&mut board, &levels);
    } else {
        crowds::on_terrain(&mut board)?;
        people::on_terrain(&mut board)?;
        queries::in_level(&mut board, &Terrain::for_crowd(0).mesh()?)?;
        boxes::in_pairs(&mut board)?;
        contacts::on_terrain(&mut board)?;
        shapes::on_terrain(&mut board)?;
        doors::in_towns(&mut board);
        loads::on_a_floor(&mut board);
    }
    board.print();
    Ok(())
}

/// Runs the contests of one level, and returns its name, its mesh and people for it.
fn in_level(board: &mut Board, path: &Path) -> Result<(String, Mesh, Vec<Actor>)> {
    let (scene, name) =
        (scene_of(path), path.file_stem().unwrap_or_default().display().to_string());
    let level = scene.level(0)?;
    let mut world = world_of(&level.mesh, 1)?;
    let mut crowd_of = |figure: Figure| -> Result<Vec<Actor>> {
        let random = &mut Rng::with_seed(0);
        Ok(crowd_from(scene.spots_for(figure, &mut world, &level, ACTORS_IN_A_FILE, random)?))
    };
    let (balls, people) = (crowd_of(Figure::BALL)?, crowd_of(people::PERSON)?);
    board.set_level(&name);
    crowds::in_level(board, &level.mesh, &balls);
    queries::in_level(board, &level.mesh)?;
    board.set_level("");
    Ok((name, level.mesh, people))
}

/// The options come from the environment, since the command's arguments are criterion's.
fn scene_of(path: &Path) -> DemoScene {
    let option = |name: &str| -> Option<String> {
        let value = std::env::var(format!("HULLCAST_{}", name.to_uppercase())).ok()?;
        Some(format!("--{name}={value}"))
    };
    let level = format!("--level={}", path.display());
    let options = [Some("peers".to_owned()), Some(level), option("scale"), option("up")];
    File::parse_from(options.into_iter().flatten()).scene
}

fn world_of(level: &Mesh, threads: usize) -> Result<World> {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = threads;
    Ok(World::with_settings(level, settings)?)
}
