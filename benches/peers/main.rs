//! hullcast's CPU back end beside Rapier and parry, and beside itself under other loads.
//!
//! `HULLCAST_LEVEL` names a level file to use in place of the generated scenes. `HULLCAST_SCALE` and
//! `HULLCAST_UP` are then as the options of `hullcast crowd`.

mod board;
mod boxes;
mod contacts;
mod crowds;
mod doors;
mod loads;
mod queries;
mod rapier;

use anyhow::Result;
use clap::Parser;
use fastrand::Rng;
use hullcast::demo::DemoScene;
use hullcast::demo::terrain::{Terrain, crowd_from};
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
    if let Some(scene) = scene_from_environment() {
        let level = scene.level(0)?;
        let mut world = world_of(&level.mesh, 1)?;
        let spots = scene.spots(&mut world, &level, ACTORS_IN_A_FILE, &mut Rng::with_seed(0))?;
        crowds::in_level(&mut board, &level.mesh, &crowd_from(spots));
        queries::in_level(&mut board, &level.mesh)?;
    } else {
        crowds::on_terrain(&mut board)?;
        queries::in_level(&mut board, &Terrain::for_crowd(0).mesh()?)?;
        boxes::in_pairs(&mut board)?;
        contacts::on_terrain(&mut board)?;
        doors::in_towns(&mut board);
        loads::on_a_floor(&mut board);
    }
    board.print();
    Ok(())
}

/// The scene comes from the environment, since the command's arguments are criterion's.
fn scene_from_environment() -> Option<DemoScene> {
    let option = |name: &str| -> Option<String> {
        let value = std::env::var(format!("HULLCAST_{}", name.to_uppercase())).ok()?;
        Some(format!("--{name}={value}"))
    };
    let options = [Some("peers".to_owned()), option("scale"), option("up"), Some(option("level")?)];
    Some(File::parse_from(options.into_iter().flatten()).scene)
}

fn world_of(level: &Mesh, threads: usize) -> Result<World> {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = threads;
    Ok(World::with_settings(level, settings)?)
}
