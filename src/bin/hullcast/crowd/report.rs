//! What `hullcast crowd` prints at its end.

use std::io::Write;
use std::time::Duration;

use hullcast::demo::crowd::{Actor, Crowd, STEPS_PER_SECOND, Times, checksum};
use hullcast::{AdapterKind, Error, Mesh};
use serde::Serialize;

use super::audit::Faults;
use super::evacuation::Tally;
use super::plan::Plan;
use super::tracks::Tracks;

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
    ns_per_turn: f64,
    checksum: String,
    climbed: usize,
    passed_door: usize,
    rode_lift: usize,
    waded: usize,
    #[serde(flatten)]
    faults: Faults,
    stuck: usize,
    #[serde(flatten)]
    tally: Option<Tally>,
}

impl Report {
    pub fn new(
        crowd: &Crowd,
        plan: &Plan,
        level: &Mesh,
        faults: Faults,
        tracks: &Tracks,
    ) -> Result<Self, Error> {
        let (actors, steps) = (&crowd.actors, crowd.steps);
        let info = crowd.world.backend_for(actors.len());
        let Times { walking, turning, walks } = crowd.times;
        let per_step = |time: Duration| time.as_secs_f64() / steps.max(1) as f64;
        let ns_each = |time: Duration| time.as_secs_f64() * 1e9 / walks.max(1) as f64;
        let count = |did: fn(&&Actor) -> bool| actors.iter().filter(did).count();
        Ok(Self {
            backend: info.backend.to_string(),
            software: info
                .adapter
                .as_ref()
                .is_some_and(|adapter| adapter.kind == AdapterKind::Software),
            adapter: info.adapter.map(|adapter| adapter.name),
            threads: info.threads,
            fallback: info.fallback,
            triangles: level.triangles().len(),
            actors: actors.len(),
            steps,
            ms_per_step: per_step(walking + turning) * 1e3,
            ns_per_move: ns_each(walking),
            ns_per_turn: ns_each(turning),
            checksum: format!(
                "{:016x}",
                checksum(actors.iter().map(|actor| actor.position.into()))
            ),
            climbed: tracks.climbers(),
            passed_door: count(|actor| actor.deeds.passed_door),
            rode_lift: count(|actor| actor.deeds.rode_lift),
            waded: count(|actor| actor.deeds.waded),
            faults,
            stuck: tracks.stuck(level, crowd.figure)?,
            tally: plan.evacuation().map(|evacuation| evacuation.tally(crowd)),
        })
    }

    pub fn write_json(&self, out: &mut impl Write) -> anyhow::Result<()> {
        Ok(writeln!(out, "{}", serde_json::to_string(self)?)?)
    }

    pub fn write_text(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let Faults { inside_level, through_level, overlapping } = self.faults;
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
        let each: String = match self.tally {
            Some(_) => format!("{:.0} ns per steered actor", self.ns_per_move),
            None => {
                format!("{:.0} ns per walk, {:.0} ns per turn", self.ns_per_move, self.ns_per_turn)
            }
        };
        writeln!(out, "time      {:.3} ms per step, {each}", self.ms_per_step)?;
        if let Some(Tally { left, unreachable, .. }) = self.tally {
            let (seconds, remain) =
                (self.steps as f64 / STEPS_PER_SECOND as f64, self.actors - left - unreachable);
            writeln!(
                out,
                "exits     {left} left in {seconds:.1} s, {remain} are still on their way, {unreachable} had no way"
            )?;
        }
        writeln!(out, "checksum  {}", self.checksum)?;
        writeln!(
            out,
            "deeds     {} climbed a storey, {} passed a door, {} rode a lift, {} waded",
            self.climbed, self.passed_door, self.rode_lift, self.waded
        )?;
        writeln!(
            out,
            "faults    {inside_level} inside the level, {through_level} through it, {overlapping} in each other, {} stuck",
            self.stuck
        )?;
        Ok(())
    }
}
