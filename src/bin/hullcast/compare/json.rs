//! The findings as JSON lines, each of which stands by itself.

use std::io::{Result, Write};
use std::time::Duration;

use hullcast::{Adapter, GpuProfile};
use serde::Serialize;

use super::contender::Contender;
use super::findings::{Findings, Row, VERSION, Verdict};
use super::track::Task;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: Record,
    work: String,
    backend: String,
    threads: usize,
    processor: &'a str,
    #[serde(flatten)]
    adapter: Option<AdapterFields<'a>>,
    software: bool,
    version: &'a str,
}

#[derive(Serialize)]
struct AdapterFields<'a> {
    adapter: &'a str,
    adapter_index: usize,
    api: &'a str,
    driver: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "record", rename_all = "lowercase")]
enum Record {
    Time {
        size: usize,
        runs: usize,
        median_ms: f64,
        spread: f64,
        ns_each: f64,
        #[serde(flatten)]
        parts: Option<Parts>,
        identical: bool,
    },
    Verdict {
        wins_from: Option<usize>,
        largest: usize,
    },
}

#[derive(Serialize)]
struct Parts {
    upload_ms: f64,
    kernel_ms: Option<f64>,
    readback_ms: f64,
    dispatches: usize,
    bytes_up: u64,
    bytes_down: u64,
}

pub fn write(findings: &Findings, out: &mut impl Write) -> Result<()> {
    let mut write_line = |contender: &Contender, task: Task, record: Record| -> Result<()> {
        let adapter: Option<AdapterFields> =
            contender.adapter.as_ref().map(|Adapter { name, api, driver, .. }: &Adapter| {
                AdapterFields {
                    adapter: name,
                    adapter_index: contender.settings.adapter,
                    api,
                    driver,
                }
            });
        let line: Line = Line {
            record,
            work: task.to_string(),
            backend: contender.settings.backend.to_string(),
            threads: contender.settings.threads,
            processor: &findings.processor,
            adapter,
            software: contender.is_software(),
            version: VERSION,
        };
        writeln!(out, "{}", serde_json::to_string(&line)?)
    };
    for row in &findings.rows {
        write_line(&findings.contenders[row.place], row.task, time_of(findings, row))?;
    }
    for Verdict { contender, task, wins_from, largest } in findings.verdicts() {
        write_line(contender, task, Record::Verdict { wins_from, largest })?;
    }
    Ok(())
}

fn time_of(findings: &Findings, row: &Row) -> Record {
    let milliseconds = |time: Duration| -> f64 { time.as_nanos() as f64 / 1e6 };
    Record::Time {
        size: row.size,
        runs: row.timing.runs,
        median_ms: milliseconds(row.timing.median),
        spread: row.timing.spread,
        ns_each: row.nanoseconds_each(),
        parts: row.timing.profile.map(|profile: GpuProfile| Parts {
            upload_ms: milliseconds(profile.upload),
            kernel_ms: profile.kernels.map(milliseconds),
            readback_ms: milliseconds(profile.readback),
            dispatches: profile.dispatches,
            bytes_up: profile.bytes_up,
            bytes_down: profile.bytes_down,
        }),
        identical: findings.is_identical(row),
    }
}
