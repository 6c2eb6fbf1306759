//! The `hullcast` command. Results go to standard output, and all else to standard error.

mod compare;
mod crowd;
mod options;
mod run;
mod venue;

use std::io::{ErrorKind, StdoutLock, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hullcast::Adapter;

/// Collision for crowds, on the GPU and the CPU, with the same bits.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Move a crowd through the built-in level or a level file.
    Crowd(crowd::Arguments),
    /// Run a scene file, and print each result as a line of JSON.
    Run(run::Arguments),
    /// Time the same work on the CPU and on every GPU, and check that the bits are the same.
    Compare(compare::Arguments),
    /// List and test the graphics adapters; `--backend gpu` takes the first.
    Adapters,
}

fn main() -> ExitCode {
    let outcome: anyhow::Result<()> = match Arguments::parse().command {
        Command::Crowd(arguments) => crowd::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Adapters => list_adapters(),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            tell(format_args!("hullcast: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Unlike `eprintln!`, this does not panic when nobody listens.
fn tell(message: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "{message}").ok();
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe)
}

fn list_adapters() -> anyhow::Result<()> {
    let adapters: Vec<Adapter> = hullcast::adapters();
    if adapters.is_empty() {
        tell(format_args!("No graphics adapter was found. The cpu back end needs none."));
    }
    let mut out: StdoutLock = std::io::stdout().lock();
    for adapter in &adapters {
        let Adapter { name, kind, api, driver, .. }: &Adapter = adapter;
        writeln!(out, "{kind:10}  {api:6}  {name}  ({driver})")?;
        writeln!(out, "    buffers      up to {} MiB", adapter.max_buffer_size >> 20)?;
        writeln!(out, "    ray queries  {}", if adapter.has_ray_queries { "yes" } else { "no" })?;
        match adapter.self_test() {
            Ok(exactness) => writeln!(out, "    self-test    passed, with {exactness}")?,
            Err(error) => writeln!(out, "    self-test    {error}")?,
        }
    }
    Ok(())
}
