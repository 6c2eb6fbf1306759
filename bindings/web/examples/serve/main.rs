//! Builds the page into `target/site`, and serves it to this machine.

mod server;
mod site;

use clap::Parser;

/// Builds hullcast's page, and serves it.
#[derive(Parser)]
#[command(name = "serve")]
struct Arguments {
    /// The port on 127.0.0.1. Zero takes any that is free.
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// Only build the folder, for another server.
    #[arg(long, conflicts_with = "port")]
    build: bool,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let folder = site::build()?;
    println!("The page is in {}", folder.display());
    if arguments.build { Ok(()) } else { server::serve(&folder, arguments.port) }
}
