//! Steered crowds: how they move beside real people, and what a step costs.

mod cost;
mod plot;
mod realism;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use hullcast::{Backend, Settings};

#[derive(Parser)]
struct Arguments {
    /// Runs one part alone.
    only: Option<Part>,
    /// Draws the speeds and the flows as an SVG file.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Realism,
    Cost,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if arguments.only != Some(Part::Cost) {
        let (speeds, flows) = (realism::speeds()?, realism::flows()?);
        realism::clearing_times()?;
        arguments.plot.map(|path| plot::draw(&path, &speeds, &flows)).transpose()?;
    }
    if arguments.only != Some(Part::Realism) {
        cost::by_size()?;
    }
    Ok(())
}

fn one_thread() -> Settings {
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = 1;
    settings
}
