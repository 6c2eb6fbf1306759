//! Walks: moves that climb steps and keep to the ground.

use glam::Vec3;

use super::batch::{Contacts, Report, Request};
use super::check;
use super::{Contact, Content, EntityId, Event, Filter, World, vector};
use crate::limits::MAX_DISPLACEMENT;
use crate::records::{
    AT_BOUNDARY, GROUNDED, Outcome, TAKES_USUAL_STEP, USUAL_SLOPE, WORLD_LIMIT, WalkRecord,
};
use crate::{Error, Fault, Subject};

/// A request to move an entity as a kinematic character controller does: by its own forces first,
/// and then by gravity.
///
/// The walker climbs steps, keeps to the ground on its way down stairs and slopes, stands still on
/// a slope that it can walk on and slides off a steeper one. It never steps onto an entity that it
/// meets as a box, though it can stand on one.
///
/// Displacements are in the world's unit and within ±10¹². A walk of over eight times the hull's
/// width follows the ground only coarsely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    entity: EntityId,
    relative: Vec3,
    absolute: Vec3,
    filter: Filter,
    fall: f32,
    step_height: Option<f32>,
    min_up: f32,
}

impl Walk {
    /// A walk by nothing, with no gravity.
    pub fn new(entity: EntityId) -> Self {
        Self {
            entity,
            relative: Vec3::ZERO,
            absolute: Vec3::ZERO,
            filter: Filter::new(),
            fall: 0.0,
            step_height: None,
            min_up: USUAL_SLOPE,
        }
    }

    /// The part of the displacement along the entity's own axes, such as walking forward.
    #[must_use]
    pub fn relative(self, by: impl Into<[f32; 3]>) -> Self {
        Self { relative: vector(by), ..self }
    }

    /// The part of the displacement along the world's axes, such as wind or a jump. A walker that
    /// rises by more than it falls leaves the ground.
    #[must_use]
    pub fn absolute(self, by: impl Into<[f32; 3]>) -> Self {
        Self { absolute: vector(by), ..self }
    }

    /// The distance that gravity pulls it down in this walk, in the world's unit, from 0 (the
    /// default) to 10¹². At zero it still keeps to the ground, but hovers once it has left it.
    #[must_use]
    pub fn fall(self, fall: f32) -> Self {
        Self { fall, ..self }
    }

    /// The step offset: the highest step that it climbs or is drawn down, in the world's unit, from
    /// 0 to 1,000,000. It counts from the hull's lowest point. With too little, stairs are walls.
    /// With too much, it walks up onto tables and fences.
    ///
    /// The default is 0.75 × √(smallest radius × half the height): 12 for the narrow hull, and 0.36 m
    /// for a person of radius 0.25 m who is 1.8 m tall.
    #[must_use]
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height: Some(step_height), ..self }
    }

    /// The slope limit: the cosine of the steepest slope that it walks on, from −1 to 1. The
    /// default, 0.7, allows 45 degrees. At 0 or less all but an upright wall is ground, and at 1 it
    /// slides off all that is not exactly level. An edge counts as its flattest face.
    #[must_use]
    pub fn min_up(self, min_up: f32) -> Self {
        Self { min_up, ..self }
    }

    /// Chooses what it meets.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// What a walker stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The unit normal of the surface. On an edge, that of its flattest face.
    pub normal: Vec3,
    /// The entity, or `None` for the level.
    pub entity: Option<EntityId>,
    /// The triangle's place in its mesh, or `None` for an entity's box.
    pub triangle: Option<u32>,
}

/// What came of a [`Walk`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkResult {
    /// The entity that walked.
    pub entity: EntityId,
    /// The walk's rank, which is unique in a batch. Making its walks one at a time, lowest turn
    /// first, gives the same results.
    pub turn: u32,
    /// Where the entity is now.
    pub position: Vec3,
    /// What it stands on, or `None` in the air and on a slope that is too steep.
    pub ground: Option<Ground>,
    /// The walk stopped at the edge of the coordinate range, ±1,000,000.
    pub at_boundary: bool,
    /// The passable entity that it started in or entered.
    pub content: Option<Content>,
    /// The events that it caused, for the entities that receive them.
    pub events: Vec<Event>,
    pub(crate) contacts: Contacts,
}

impl WalkResult {
    /// The walls that it ran into, and then what gravity pulled it against. Slopes that it
    /// followed, steps that it climbed and whatever it only probed are not among them.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}

impl Request for Walk {
    type Record = WalkRecord;
    type Result = WalkResult;

    fn subject(number: usize) -> Subject {
        Subject::Walk(number)
    }

    fn entity(&self) -> EntityId {
        self.entity
    }

    fn record(&self, world: &World) -> Result<WalkRecord, Fault> {
        let step_height: f32 = match self.step_height {
            Some(height) => check::number("step_height", height, 0.0..=WORLD_LIMIT)?,
            None => TAKES_USUAL_STEP,
        };
        Ok(WalkRecord {
            entity: self.entity.index,
            relative: check::displacement("relative", self.relative)?,
            absolute: check::displacement("absolute", self.absolute)?,
            filtering: self.filter.record(world, 0)?,
            min_z: check::slope(self.min_up)?,
            fall: check::number("fall", self.fall, 0.0..=MAX_DISPLACEMENT)?,
            step_height,
            ..WalkRecord::default()
        })
    }

    #[inline(always)]
    fn result(report: &Report, events: Vec<Event>) -> WalkResult {
        let &Outcome { position, status, .. } = report.outcome;
        let ground = || {
            let record = &report.rows[report.contact_records().len()];
            let Contact { normal, entity, triangle, .. } =
                Contact::new(record, &report.scene.entities.generations);
            Ground { normal, entity, triangle }
        };
        WalkResult {
            entity: report.entity,
            turn: report.rank(),
            position: position.to_array().into(),
            ground: (status & GROUNDED != 0).then(ground),
            at_boundary: status & AT_BOUNDARY != 0,
            content: report.content(),
            events,
            contacts: report.contacts(),
        }
    }

    fn events_of(result: &mut WalkResult) -> &mut Vec<Event> {
        &mut result.events
    }
}

impl World {
    /// Makes one walk.
    ///
    /// # Errors
    /// As for [`World::walk_batch`].
    pub fn walk(&mut self, request: Walk) -> Result<WalkResult, Error> {
        self.run_one(request)
    }

    /// Makes many walks side by side, and returns their results in the same order.
    ///
    /// The results are exactly those of making them one at a time, by [`WalkResult::turn`].
    ///
    /// # Errors
    /// As for [`World::move_batch`].
    pub fn walk_batch(&mut self, requests: &[Walk]) -> Result<Vec<WalkResult>, Error> {
        self.run_all(requests)
    }

    /// [`World::walk_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::walk_batch`]; `results` is then left empty.
    pub fn walk_batch_into(
        &mut self,
        requests: &[Walk],
        results: &mut Vec<WalkResult>,
    ) -> Result<(), Error> {
        self.run_into(requests, results)
    }
}
