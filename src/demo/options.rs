//! Options that the commands and the examples share.

use clap::{Args, ValueEnum};

use crate::{Backend, Mesh, Settings, World};

#[derive(Args)]
pub struct Engine {
    /// Which processor runs the batches; all give the same bits.
    #[arg(long, value_enum, ignore_case = true, default_value_t = BackendName::Auto)]
    backend: BackendName,
    /// CPU threads [default: one for each core].
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Auto,
    Cpu,
    Gpu,
    Rt,
}

impl Engine {
    pub fn world(&self, level: &Mesh, mut settings: Settings) -> anyhow::Result<World> {
        settings.backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Rt => Backend::Rt,
        };
        settings.threads = self.threads.unwrap_or(0);
        Ok(World::with_settings(level, settings)?)
    }
}
