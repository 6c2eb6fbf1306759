//! Probes: all hits of a trace, overlaps, and the nearest obstacles.

use glam::Vec3;

use super::queries::QueryRequest;
use super::surveys::{SurveyRequest, most_of};
use super::{
    Contact, Entity, EntityId, Filter, Hit, Hull, Orientation, Trace, World, check, vector,
};
use crate::math::Float3;
use crate::records::{
    AT_ENTITY, Finding, MAX_RANGE, NEAREST, OWN_HULL, ProbeRecord, SWEEP_HULL, TO_ANGLES,
    TraceRecord, USE_POLYGON,
};
use crate::shapes::aabb::Aabb;
use crate::shapes::obb::turned_hull;
use crate::{Error, Fault, Subject};

/// A request for a list of obstacles, with one [`Hit`] for the level and one for each entity.
///
/// It reports no content, and sets off no triggers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub(crate) trace: Trace,
    range: f32,
    hull: Option<Hull>,
    orientation: Option<Orientation>,
    at_most: usize,
}

impl Probe {
    /// The hit that a trace would have on each, if there were nothing else.
    pub fn all_hits(trace: Trace) -> Self {
        Self { trace, range: 0.0, hull: None, orientation: None, at_most: usize::MAX }
    }

    /// All hits of a hull that belongs to no entity, meeting things as [`Trace::obb`] does.
    pub fn sweep(hull: Hull, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self::all_hits(Trace { mode: SWEEP_HULL, ..Trace::ray(from, to) }).hull(hull)
    }

    /// What the hull of `me` overlaps, wherever it is when the probe runs. It meets things as a
    /// move would. Touching is not listed.
    pub fn overlap(me: EntityId) -> Self {
        Self::all_hits(Trace {
            mode: SWEEP_HULL | AT_ENTITY,
            ..Trace::obb(me, Vec3::ZERO, Vec3::ZERO)
        })
    }

    /// What a hull that belongs to no entity would overlap with its origin at `position`.
    pub fn overlap_at(hull: Hull, position: impl Into<[f32; 3]>) -> Self {
        Self::sweep(hull, Vec3::ZERO, Vec3::ZERO).at(position)
    }

    /// The nearest point of any obstacle within a range, from 0 to 4,000,000. It meets things as a
    /// move would. From inside a box, the distance is zero and the depth is that to its nearest face.
    ///
    /// It lists only one, unless [`Probe::at_most`] says otherwise.
    pub fn nearest(from: impl Into<[f32; 3]>, range: f32) -> Self {
        let ray = Trace { mode: NEAREST, ..Trace::ray(Vec3::ZERO, Vec3::ZERO) };
        Self { range, at_most: 1, ..Self::all_hits(ray).at(from) }
    }

    /// Stays at this position, in place of its line or of its entity's position.
    #[must_use]
    pub fn at(self, position: impl Into<[f32; 3]>) -> Self {
        let (at, mode) = (vector(position), self.trace.mode & !AT_ENTITY);
        Self { trace: Trace { from: at, to: at, mode, ..self.trace }, ..self }
    }

    /// Sweeps this hull, in place of whatever else it has. One that comes from a mesh or a shape takes
    /// that from `me`.
    #[must_use]
    pub fn hull(self, hull: Hull) -> Self {
        let mode = self.trace.mode & (AT_ENTITY | USE_POLYGON) | SWEEP_HULL;
        Self { trace: Trace { mode, ..self.trace }, hull: Some(hull), ..self }
    }

    /// Turns the hull that it sweeps. Without this it is turned as `me` is, or not at all.
    #[must_use]
    pub fn orientation(self, orientation: impl Into<Orientation>) -> Self {
        Self { orientation: Some(orientation.into()), ..self }
    }

    /// As [`Trace::me`].
    #[must_use]
    pub fn me(self, me: EntityId) -> Self {
        Self { trace: self.trace.me(me), ..self }
    }

    /// Lists only this many of the first, and at least one.
    #[must_use]
    pub fn at_most(self, count: usize) -> Self {
        Self { at_most: count, ..self }
    }

    /// Chooses what it meets.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { trace: self.trace.filter(filter), ..self }
    }

    fn own_hull(&self, hull: Hull, world: &World) -> Result<Aabb, Fault> {
        let corners = match self.trace.me {
            Some(me) => world.corners_of(&world.described(me)?.hull(hull))?,
            None => world.corners_of(&Entity::at(Vec3::ZERO).hull(hull))?,
        };
        check::sweepable(&turned_hull(&corners, &[Float3::ZERO; 3])).and(Ok(corners))
    }
}

/// What a [`Probe`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProbeResult {
    /// The nearest first, and of those at distance zero the deepest. Ties go to the level, and then
    /// to the lower index.
    pub hits: Vec<Hit>,
}

impl SurveyRequest for Probe {
    type Record = ProbeRecord;
    type Result = ProbeResult;

    fn subject(number: usize) -> Subject {
        Subject::Probe(number)
    }

    fn record(&self, world: &World) -> Result<ProbeRecord, Fault> {
        let mut record = ProbeRecord {
            most: most_of(self.at_most)?,
            range: check::number("range", self.range, 0.0..=MAX_RANGE)?,
            ..ProbeRecord::default()
        };
        // With a hull of its own, that of `me` may be too flat to sweep.
        let swept = if self.hull.is_some() { SWEEP_HULL } else { 0 };
        let trace = Trace { mode: self.trace.mode & !swept, ..self.trace };
        TraceRecord {
            start: record.start,
            me: record.me,
            end: record.end,
            filtering: record.filtering,
            ..
        } = trace.record(world)?;
        if let Some(hull) = self.hull {
            Aabb { low: record.low, high: record.high } = self.own_hull(hull, world)?;
            record.filtering.mode |= SWEEP_HULL | OWN_HULL;
        }
        if let Some(orientation) = self.orientation {
            record.angles = orientation.angles(world.scene.rules.up)?;
            record.filtering.mode |= TO_ANGLES;
        }
        Ok(record)
    }

    fn read(findings: &[Finding], generations: &[u32], result: &mut ProbeResult) {
        let hit = |&Finding { ref contact, distance, depth, .. }: &Finding| Hit {
            distance,
            depth,
            contact: Contact::new(contact, generations),
        };
        result.hits.clear();
        result.hits.extend(findings.iter().map(hit));
    }
}

impl World {
    /// Runs one probe.
    ///
    /// # Errors
    /// As for [`World::probe_batch`].
    pub fn probe(&self, probe: Probe) -> Result<ProbeResult, Error> {
        self.survey_one(probe)
    }

    /// Runs probes side by side, and returns their results in the same order.
    ///
    /// # Errors
    /// If there are over 4 million, a number is out of range, an entity is stale, a hull cannot be swept,
    /// or the GPU fails.
    pub fn probe_batch(&self, probes: &[Probe]) -> Result<Vec<ProbeResult>, Error> {
        self.survey_all(probes)
    }

    /// [`World::probe_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::probe_batch`]; `results` is then left empty.
    pub fn probe_batch_into(
        &self,
        probes: &[Probe],
        results: &mut Vec<ProbeResult>,
    ) -> Result<(), Error> {
        self.survey_into(probes, results)
    }
}
