//! Scans: who is near.

use glam::Vec3;

use super::surveys::{SurveyRequest, most_of};
use super::{EntityId, Filter, World, check, vector};
use crate::math::Float3;
use crate::records::{ALL_AROUND, AT_ENTITY, Finding, IN_SIGHT, MAX_RANGE, NONE, ScanRecord};
use crate::{Error, Fault, Subject};

/// A request for the entities whose origins lie within a range, from 0 to 4,000,000.
///
/// It lists entities of any `push`, and passable ones unless its filter ignores them as content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scan {
    from: Vec3,
    pub(crate) me: Option<EntityId>,
    range: f32,
    toward: Vec3,
    angle: f32,
    at_most: usize,
    filter: Filter,
    mode: u32,
}

impl Scan {
    /// All entities around a point.
    pub fn new(from: impl Into<[f32; 3]>, range: f32) -> Self {
        Self {
            from: vector(from),
            me: None,
            range,
            toward: Vec3::ZERO,
            angle: ALL_AROUND,
            at_most: usize::MAX,
            filter: Filter::new(),
            mode: 0,
        }
    }

    /// All others around the origin of `me`, wherever that is when the scan runs.
    pub fn around(me: EntityId, range: f32) -> Self {
        Self { mode: AT_ENTITY, ..Self::new(Vec3::ZERO, range).me(me) }
    }

    /// Names the entity that scans. It is never listed, and hides nothing.
    #[must_use]
    pub fn me(self, me: EntityId) -> Self {
        Self { me: Some(me), ..self }
    }

    /// Only those in a cone about `toward`, whose full angle is from 0 to 360 degrees.
    #[must_use]
    pub fn cone(self, toward: impl Into<[f32; 3]>, angle: f32) -> Self {
        Self { toward: vector(toward), angle, ..self }
    }

    /// Only those whose origins are not hidden by what a mover meets as polygons: as a rule the
    /// level, maps and terrain, and not other actors.
    #[must_use]
    pub fn in_sight(self) -> Self {
        Self { mode: self.mode | IN_SIGHT, ..self }
    }

    /// Only this many of the nearest, and at least one. A wide range then costs little.
    #[must_use]
    pub fn at_most(self, count: usize) -> Self {
        Self { at_most: count, ..self }
    }

    /// Chooses what it lists. What it ignores hides nothing either.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// An entity that a [`Scan`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Which one.
    pub entity: EntityId,
    /// Where its origin is.
    pub position: Vec3,
    /// How far that is from the scan's point.
    pub distance: f32,
}

/// What a [`Scan`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScanResult {
    /// The nearest first, and of two as near the one with the lower index.
    pub found: Vec<Neighbour>,
}

impl SurveyRequest for Scan {
    type Record = ScanRecord;
    type Result = ScanResult;

    fn subject(number: usize) -> Subject {
        Subject::Scan(number)
    }

    fn record(&self, world: &World) -> Result<ScanRecord, Fault> {
        let toward = check::displacement("toward", self.toward)?;
        let angle = check::number("angle", self.angle, 0.0..=ALL_AROUND)?;
        if toward == Float3::ZERO && angle < ALL_AROUND {
            return Err(Fault::ZeroDirection);
        }
        Ok(ScanRecord {
            start: check::point("from", self.from)?,
            me: self.me.map_or(Ok(NONE), |me| world.record(me).and(Ok(me.index)))?,
            toward,
            filtering: self.filter.record(world, self.mode)?,
            most: most_of(self.at_most)?,
            range: check::number("range", self.range, 0.0..=MAX_RANGE)?,
            angle,
            ..ScanRecord::default()
        })
    }

    fn read(findings: &[Finding], generations: &[u32], result: &mut ScanResult) {
        let neighbour = |&Finding { contact, distance, .. }: &Finding| {
            let entity = EntityId::among(contact.entity, generations)?;
            Some(Neighbour { entity, position: contact.point.to_array().into(), distance })
        };
        result.found.clear();
        result.found.extend(findings.iter().filter_map(neighbour));
    }
}

impl World {
    /// Runs one scan.
    ///
    /// # Errors
    /// As for [`World::scan_batch`].
    pub fn scan(&self, scan: Scan) -> Result<ScanResult, Error> {
        self.survey_one(scan)
    }

    /// Runs scans side by side, and returns their results in the same order.
    ///
    /// # Errors
    /// If there are over 4 million, a number is out of range, an entity is stale, a cone has no direction,
    /// or the GPU fails.
    pub fn scan_batch(&self, scans: &[Scan]) -> Result<Vec<ScanResult>, Error> {
        self.survey_all(scans)
    }

    /// [`World::scan_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::scan_batch`]; `results` is then left empty.
    pub fn scan_batch_into(
        &self,
        scans: &[Scan],
        results: &mut Vec<ScanResult>,
    ) -> Result<(), Error> {
        self.survey_into(scans, results)
    }
}
