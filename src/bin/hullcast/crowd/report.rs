//! What `hullcast crowd` prints at its end.

use std::io::Write;
use std::time::Duration;

use hullcast::{Adapter, AdapterKind, BackendInfo};
use serde::Serialize;

use super::audit::Faults;
use super::steering::Actor;

#[derive(Serialize)]
pub struct Report {
    backend: String,
    adapter: Option<String>,
    /// The adapter is a software driver.
    software: bool,
    threads: usize,
    fallback: Option<String>,
    triangles: usize,
    actors: usize,
    steps: usize,
    ms_per_step: f64,
    ns_per_move: f64,
    checksum: String,
    #[serde(flatten)]
    faults: Faults,
}

impl Report {
    /// `moving` is the time spent in the batches of moves.
    pub fn new(
        info: BackendInfo,
        triangles: usize,
        actors: &[Actor],
        steps: usize,
        moving: Duration,
        faults: Faults,
    ) -> Self {
        let seconds_per_step: f64 = moving.as_secs_f64() / steps.max(1) as f64;
        Self {
            backend: info.backend.to_string(),
            software: info
                .adapter
                .as_ref()
                .is_some_and(|adapter: &Adapter| adapter.kind == AdapterKind::Software),
            adapter: info.adapter.map(|adapter: Adapter| adapter.name),
            threads: info.threads,
            fallback: info.fallback,
            triangles,
            actors: actors.len(),
            steps,
            ms_per_step: seconds_per_step * 1e3,
            ns_per_move: seconds_per_step * 1e9 / actors.len().max(1) as f64,
            checksum: format!("{:016x}", checksum(actors)),
            faults,
        }
    }

    pub fn write_json(&self, out: &mut impl Write) -> anyhow::Result<()> {
        Ok(writeln!(out, "{}", serde_json::to_string(self)?)?)
    }

    pub fn write_text(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let Faults { inside_level, through_level, overlapping }: Faults = self.faults;
        let threads: String = match self.threads {
            0 => String::new(),
            1 => ", 1 thread".to_owned(),
            many => format!(", {many} threads"),
        };
        let remark: String = match &self.fallback {
            Some(reason) => format!(" ({reason})"),
            None if self.software => " (a software driver: its times are not a GPU's)".to_owned(),
            None => String::new(),
        };
        writeln!(
            out,
            "crowd     {} actors, {} steps, {} triangles",
            self.actors, self.steps, self.triangles
        )?;
        writeln!(out, "back end  {}{threads}", self.backend)?;
        writeln!(out, "adapter   {}{remark}", self.adapter.as_deref().unwrap_or("none"))?;
        writeln!(
            out,
            "time      {:.3} ms per step, {:.0} ns per move",
            self.ms_per_step, self.ns_per_move
        )?;
        writeln!(out, "checksum  {}", self.checksum)?;
        writeln!(
            out,
            "faults    {inside_level} inside the level, {through_level} through it, {overlapping} in each other"
        )?;
        Ok(())
    }
}

/// FNV-1a over the little-endian bits of every position.
fn checksum(actors: &[Actor]) -> u64 {
    let bytes = actors
        .iter()
        .flat_map(|actor: &Actor| actor.position.to_array())
        .flat_map(f32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte: u8| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
