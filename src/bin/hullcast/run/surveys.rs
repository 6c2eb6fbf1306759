//! The steps that answer with a list: `scan`, `overlap`, `nearest`, and a `trace` with all hits.

use anyhow::bail;
use hullcast::{
    Error, Hit, Neighbour, Probe, ProbeResult, Scan, ScanResult, Trace, TraceResult, World,
};
use serde::Serialize;

use super::names::Names;
use super::output::{HitLine, Printable, hit_line};
use super::requests::{filter_of, trace_of};
use super::scene::{Mode, NearestRequest, OverlapRequest, ScanRequest, TraceRequest};
use super::shorthand::{HullEntry, Whole};

pub fn scan_of(request: &ScanRequest, names: &Names) -> anyhow::Result<Scan> {
    let ScanRequest { from, range, me, toward, angle, nearest, you, mode, ignore_groups } = request;
    let mut scan =
        Scan::new(*from, *range).filter(filter_of(you.as_deref(), mode, ignore_groups, names)?);
    if let Some(me) = me {
        scan = scan.me(names.id(me)?);
    }
    scan = match (*toward, *angle) {
        (Some(toward), Some(angle)) => scan.cone(toward, angle),
        (None, None) => scan,
        _ => bail!("toward and angle go together"),
    };
    scan = nearest.map_or(scan, |Whole(count)| scan.at_most(count));
    Ok(if mode.contains(&Mode::InSight) { scan.in_sight() } else { scan })
}

pub fn overlap_of(request: &OverlapRequest, names: &Names) -> anyhow::Result<Probe> {
    let OverlapRequest { entity, position, angles, hull, you, mode, ignore_groups } = request;
    let mut probe = match (entity, *hull, *position) {
        (Some(entity), ..) => Probe::overlap(names.id(entity)?),
        (None, Some(HullEntry(hull)), Some(position)) => Probe::overlap_at(hull, position),
        _ => bail!("an overlap needs an entity, or a hull and a position"),
    };
    probe = position.map_or(probe, |position| probe.at(position));
    probe = angles.map_or(probe, |angles| probe.orientation(angles));
    probe = hull.map_or(probe, |HullEntry(hull)| probe.hull(hull));
    Ok(probe.filter(filter_of(you.as_deref(), mode, ignore_groups, names)?))
}

pub fn nearest_of(request: &NearestRequest, names: &Names) -> anyhow::Result<Probe> {
    let NearestRequest { from, range, me, you, mode, ignore_groups } = request;
    let probe = Probe::nearest(*from, *range).filter(filter_of(
        you.as_deref(),
        mode,
        ignore_groups,
        names,
    )?);
    Ok(match me {
        Some(me) => probe.me(names.id(me)?),
        None => probe,
    })
}

/// A trace, and whether all its hits are wanted.
pub fn full_trace_of(request: &TraceRequest, names: &Names) -> anyhow::Result<(Trace, bool)> {
    Ok((trace_of(request, names)?, request.mode.contains(&Mode::AllHits)))
}

pub struct Traced {
    first: TraceResult,
    all: Option<ProbeResult>,
}

pub fn trace_into(
    world: &mut World,
    requests: &[(Trace, bool)],
    results: &mut Vec<Traced>,
) -> Result<(), Error> {
    let traces: Vec<Trace> = requests.iter().map(|&(trace, _)| trace).collect();
    let firsts = world.trace_batch(&traces)?;
    let probes: Vec<Probe> = requests
        .iter()
        .filter(|&&(_, wants_all)| wants_all)
        .map(|&(trace, _)| Probe::all_hits(trace))
        .collect();
    let mut lists = world.probe_batch(&probes)?.into_iter();
    let join = |(first, &(_, wants_all)): (TraceResult, &(Trace, bool))| Traced {
        first,
        all: if wants_all { lists.next() } else { None },
    };
    *results = firsts.into_iter().zip(requests).map(join).collect();
    Ok(())
}

pub struct Nearest(Option<Hit>);

pub fn nearest_into(
    world: &mut World,
    probes: &[Probe],
    results: &mut Vec<Nearest>,
) -> Result<(), Error> {
    *results =
        world.probe_batch(probes)?.iter().map(|all| Nearest(all.hits.first().copied())).collect();
    Ok(())
}

#[derive(Serialize)]
struct TracedLine<'a, T> {
    #[serde(flatten)]
    first: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<HitLine<'a>>>,
}

impl Printable for Traced {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        TracedLine {
            first: self.first.line(step, names),
            hits: self.all.as_ref().map(|all| hit_lines(all, names)),
        }
    }
}

#[derive(Serialize)]
struct NearestLine<'a> {
    step: usize,
    hit: Option<HitLine<'a>>,
}

impl Printable for Nearest {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        NearestLine { step, hit: self.0.map(|hit| hit_line(&hit, names)) }
    }
}

#[derive(Serialize)]
struct FoundLine<T> {
    step: usize,
    found: Vec<T>,
}

#[derive(Serialize)]
struct NeighbourLine<'a> {
    entity: &'a str,
    distance: f32,
}

impl Printable for ScanResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        let line = |one: &Neighbour| NeighbourLine {
            entity: names.name(one.entity),
            distance: one.distance,
        };
        FoundLine { step, found: self.found.iter().map(line).collect() }
    }
}

impl Printable for ProbeResult {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        FoundLine { step, found: hit_lines(self, names) }
    }
}

fn hit_lines<'a>(result: &ProbeResult, names: &'a Names) -> Vec<HitLine<'a>> {
    result.hits.iter().map(|hit| hit_line(hit, names)).collect()
}
