//! A renderer with the engine inside it. The crowd is steered, moved and drawn on one device, and
//! only the player's result is ever read back.

mod camera;
mod caption;
mod controls;
mod crowd;
mod host;
mod painter;
mod pipelines;
mod player;
mod screenshot;
mod shapes;
mod stage;
mod stopwatch;
mod viewer;
mod window;

use std::path::PathBuf;

use clap::Parser;
use clap::builder::RangedU64ValueParser;
use hullcast::demo::DemoScene;

/// Walk with W, A, S and D. Drag or use the arrows to look around, and scroll or use + and - to
/// zoom. F11 shows the hulls, and Esc quits.
#[derive(Parser)]
#[command(name = "viewer")]
struct Arguments {
    #[command(flatten)]
    scene: DemoScene,
    /// How many actors to place, if they fit.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    actors: usize,
    /// Start with the hulls on show.
    #[arg(long)]
    hulls: bool,
    /// Open no window, and write the last frame to this PNG file.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// How many frames to run for the screenshot.
    #[arg(long, value_name = "N", default_value_t = 100, requires = "screenshot")]
    frames: u32,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    match &arguments.screenshot {
        Some(path) => screenshot::take(&arguments, path),
        None => window::run(arguments),
    }
}
