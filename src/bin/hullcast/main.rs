//! The `hullcast` command. Results go to standard output, and all else to standard error.

mod adapters;
mod compare;
mod crowd;
mod run;
#[cfg(feature = "gpu")]
mod verify;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Run every operation on every adapter, and check that the bits are the CPU's.
    #[cfg(feature = "gpu")]
    Verify,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Crowd(arguments) => crowd::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Adapters => adapters::run(),
        #[cfg(feature = "gpu")]
        Command::Verify => verify::run(),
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
