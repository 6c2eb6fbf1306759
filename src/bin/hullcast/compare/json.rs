//! The findings as JSON lines, each of which stands by itself.

use std::io::{Result, Write};
use std::time::Duration;

use hullcast::Adapter;
use serde::Serialize;

use super::findings::{Findings, Row, VERSION};

#[derive(Serialize)]
struct Line<'a> {
    workload: String,
    count: usize,
    backend: String,
    threads: usize,
    runs: usize,
    median_ms: f64,
    spread: f64,
    ns_per_query: f64,
    identical: bool,
    #[serde(flatten)]
    parts: Option<Parts>,
    processor: &'a str,
    adapter: Option<&'a str>,
    #[serde(flatten)]
    gpu: Option<GpuFields<'a>>,
    software: bool,
    version: &'a str,
}

#[derive(Serialize)]
struct GpuFields<'a> {
    adapter_index: usize,
    api: &'a str,
    driver: &'a str,
    wins_from: Option<usize>,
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
    for row in &findings.rows {
        writeln!(out, "{}", serde_json::to_string(&line_of(findings, row))?)?;
    }
    Ok(())
}

fn line_of<'a>(findings: &'a Findings, row: &Row) -> Line<'a> {
    let contender = &findings.contenders[row.place];
    Line {
        workload: row.task.to_string(),
        count: row.size,
        backend: contender.settings.backend.to_string(),
        threads: contender.settings.threads,
        runs: row.timing.runs,
        median_ms: milliseconds(row.timing.median),
        spread: row.timing.spread,
        ns_per_query: row.nanoseconds_each(),
        identical: findings.is_identical(row),
        parts: row.timing.profile.map(|profile| Parts {
            upload_ms: milliseconds(profile.upload),
            kernel_ms: profile.kernels.map(milliseconds),
            readback_ms: milliseconds(profile.readback),
            dispatches: profile.dispatches,
            bytes_up: profile.bytes_up,
            bytes_down: profile.bytes_down,
        }),
        processor: &findings.processor,
        adapter: contender.adapter.as_ref().map(|adapter| adapter.name.as_str()),
        gpu: contender.adapter.as_ref().map(|Adapter { api, driver, .. }| GpuFields {
            adapter_index: contender.settings.adapter,
            api,
            driver,
            wins_from: findings.wins_from(row.place, row.task),
        }),
        software: contender.is_software(),
        version: VERSION,
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
