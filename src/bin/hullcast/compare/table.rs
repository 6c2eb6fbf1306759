//! The findings, for reading.

use std::io::{Result, Write};
use std::time::Duration;

use super::contender::Contender;
use super::findings::{Findings, Row, Verdict};

pub fn write(findings: &Findings, out: &mut impl Write) -> Result<()> {
    writeln!(out, "{}", findings.hardware().join("\n"))?;
    for &task in &findings.tasks {
        writeln!(
            out,
            "\n{task:28}{:>11}{:>8}{:>9}{:>10}{:>10}{:>10}  bits",
            "median ms", "spread", "ns each", "upload", "kernels", "readback"
        )?;
        for row in findings.sizes.iter().flat_map(|&size| findings.at(task, size)) {
            write_row(findings, row, out)?;
        }
    }
    writeln!(out)?;
    for Verdict { contender, task, wins_from, largest } in findings.verdicts() {
        match wins_from {
            Some(size) => writeln!(out, "{contender}: {task}: beats the CPU from {size} on")?,
            None => writeln!(out, "{contender}: {task}: does not beat the CPU at {largest}")?,
        }
    }
    if findings.contenders.iter().all(Contender::is_cpu) {
        writeln!(out, "No graphics adapter was found.")?;
    }
    let tasks_of = |one: &Contender| findings.tasks.iter().filter(|task| task.suits(one)).count();
    let planned = findings.contenders.iter().map(tasks_of).sum::<usize>() * findings.sizes.len();
    if findings.rows.len() < planned && findings.failures.is_empty() {
        writeln!(out, "Sizes that would have taken too long are left out; --actors runs them.")?;
    }
    if findings.faults().is_empty() {
        writeln!(out, "All bits are identical.")?;
    }
    Ok(())
}

fn write_row(findings: &Findings, row: &Row, out: &mut impl Write) -> Result<()> {
    let Row { place, size, timing, .. } = row;
    let parts =
        timing.profile.map_or([None; 3], |own| [Some(own.upload), own.kernels, Some(own.readback)]);
    let [upload, kernels, readback] = parts.map(|part| part.map(milliseconds).unwrap_or_default());
    writeln!(
        out,
        "{size:8}  {:18}{:>11}{:7.0}%{:9.0}{upload:>10}{kernels:>10}{readback:>10}  {}",
        findings.contenders[*place],
        milliseconds(timing.median),
        100.0 * timing.spread,
        row.nanoseconds_each(),
        if findings.is_identical(row) { "same" } else { "DIFFER" },
    )
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64() * 1e3)
}
