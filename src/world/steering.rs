//! Steering: actors that find their way, give way, turn and walk.

use glam::Vec3;

use super::batch::{Report, Request};
use super::description::Description;
use super::{EntityId, Event, Filter, GoalId, Rotate, Walk, WalkResult, Way, World, check, vector};
use crate::limits::MAX_DISPLACEMENT;
use crate::records::{
    Course, EntityRecord, HEEDLESS, MAX_SECONDS, NONE, RotateRecord, Stance, SteerRecord,
    WORLD_LIMIT, WalkRecord,
};
use crate::{Error, Fault, Subject};

/// Calibrated so that people pass doors and fill corridors as real ones do.
const USUAL_TIME_GAP: f32 = 0.57;

/// A request for one step of an actor: it finds its way, gives way to its neighbours, pans to where it
/// goes, and walks. Make the actors of a crowd [round](field@super::Entity::round).
///
/// Those in one batch know each other's headings. All others are obstacles that stand still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steer {
    entity: EntityId,
    goal: Option<GoalId>,
    toward: Vec3,
    speed: f32,
    seconds: f32,
    fall: f32,
    time_gap: f32,
    filter: Filter,
    mode: u32,
}

impl Steer {
    /// A step of up to 1,000 `seconds` toward a goal, at up to `speed` units a second. With no way the
    /// actor stands still. At the goal it stays there as well as it can, so remove it or steer it no more.
    ///
    /// Beside walls and edges a step is no longer than about a radius, whatever the speed.
    pub fn new(entity: EntityId, goal: GoalId, speed: f32, seconds: f32) -> Self {
        Self { goal: Some(goal), ..Self::toward(entity, Vec3::ZERO, speed, seconds) }
    }

    /// A step along a way of your own, with no goal. Only its level part counts, and with none the
    /// actor stands still. Nothing keeps it from walking off an edge.
    pub fn toward(
        entity: EntityId,
        direction: impl Into<[f32; 3]>,
        speed: f32,
        seconds: f32,
    ) -> Self {
        Self {
            entity,
            goal: None,
            toward: vector(direction),
            speed,
            seconds,
            fall: 2.0 * (speed * seconds),
            time_gap: USUAL_TIME_GAP,
            filter: Filter::new(),
            mode: 0,
        }
    }

    /// As [`Walk::fall`]. By default it falls twice as fast as it walks.
    #[must_use]
    pub fn fall(self, fall: f32) -> Self {
        Self { fall, ..self }
    }

    /// The seconds that it keeps behind the one ahead, from 0 to 1,000. The default, 0.57, is that of
    /// people. With less a crowd is denser and flows faster.
    #[must_use]
    pub fn time_gap(self, seconds: f32) -> Self {
        Self { time_gap: seconds, ..self }
    }

    /// Gives way to nobody. It still collides.
    #[must_use]
    pub fn heedless(self) -> Self {
        Self { mode: HEEDLESS, ..self }
    }

    /// Chooses what it meets, and gives way to.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    fn rotation(&self, course: &Course) -> Option<Rotate> {
        (course.turn != 0.0)
            .then(|| Rotate::by(self.entity, [course.turn, 0.0, 0.0]).filter(self.filter))
    }

    fn walk(&self, course: &Course) -> Walk {
        let walk = Walk::new(self.entity)
            .absolute(course.step.to_array())
            .fall(self.fall)
            .min_up(course.min_z);
        if course.step_height < 0.0 { walk } else { walk.step_height(course.step_height) }
            .filter(self.filter)
    }
}

/// What came of a [`Steer`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SteerResult {
    /// Its way before this step. `None` if it has no goal, if the goal cannot be reached from where it
    /// is, and while it is well above the ground.
    pub way: Option<Way>,
    /// Its pan now, in degrees. Turning causes no events.
    pub pan: f32,
    /// Its walk.
    pub walk: WalkResult,
}

impl Request for Steer {
    type Record = SteerRecord;
    type Result = WalkResult;

    fn subject(number: usize) -> Subject {
        Subject::Steer(number)
    }

    fn entity(&self) -> EntityId {
        self.entity
    }

    #[inline]
    fn record(&self, world: &World) -> Result<SteerRecord, Fault> {
        Ok(SteerRecord {
            toward: check::displacement("the direction", self.toward)?,
            entity: self.entity.index,
            filtering: self.filter.record(world, self.mode)?,
            goal: self.goal.map_or(Ok(NONE), |goal| world.goal_index(goal))?,
            speed: check::number("speed", self.speed, 0.0..=WORLD_LIMIT)?,
            seconds: check::number("seconds", self.seconds, 0.0..=MAX_SECONDS)?,
            fall: check::number("fall", self.fall, 0.0..=MAX_DISPLACEMENT)?,
            time_gap: check::number("time_gap", self.time_gap, 0.0..=MAX_SECONDS)?,
        })
    }

    fn result(report: &Report, events: Vec<Event>) -> WalkResult {
        Walk::result(report, events)
    }

    fn events_of(result: &mut WalkResult) -> &mut Vec<Event> {
        &mut result.events
    }
}

/// Memory that is kept from step to step.
#[derive(Default)]
pub struct SteeringScratch {
    records: Vec<SteerRecord>,
    courses: Vec<Course>,
    rotations: Vec<Rotate>,
    /// Those who turn, as they were before.
    unturned: Vec<(u32, Description, EntityRecord, Stance)>,
    walks: Vec<Walk>,
}

impl World {
    /// Steers one actor for one step.
    ///
    /// # Errors
    /// As for [`World::steer_batch`].
    pub fn steer(&mut self, request: Steer) -> Result<SteerResult, Error> {
        Ok(self.steer_batch(&[request])?.swap_remove(0))
    }

    /// Steers a crowd for one step, and returns the results in the same order. All choose their
    /// steps from where they stand. Then they make one batch of rotations, and one of walks.
    ///
    /// # Errors
    /// If a goal is stale, and as for [`World::move_batch`].
    pub fn steer_batch(&mut self, requests: &[Steer]) -> Result<Vec<SteerResult>, Error> {
        let mut results: Vec<SteerResult> = Vec::new();
        self.steer_batch_into(requests, &mut results)?;
        Ok(results)
    }

    /// [`World::steer_batch`], reusing the memory of `results`, whose contents it replaces.
    ///
    /// # Errors
    /// As for [`World::steer_batch`]; `results` is then left empty.
    pub fn steer_batch_into(
        &mut self,
        requests: &[Steer],
        results: &mut Vec<SteerResult>,
    ) -> Result<(), Error> {
        let mut scratch = std::mem::take(&mut self.scratch.steering);
        let outcome =
            self.take_steps(requests, &mut scratch, results).inspect_err(|_| results.clear());
        self.scratch.steering = scratch;
        outcome
    }

    fn take_steps(
        &mut self,
        requests: &[Steer],
        scratch: &mut SteeringScratch,
        results: &mut Vec<SteerResult>,
    ) -> Result<(), Error> {
        let SteeringScratch { records, courses, rotations, unturned, walks } = scratch;
        self.check_all(requests)?.clone_into(records);
        courses.resize(requests.len(), Course::default());
        self.engines.steer(&self.scene, records, courses)?;
        let both = || requests.iter().zip(courses.iter());
        rotations.clear();
        rotations.extend(both().filter_map(|(request, course)| request.rotation(course)));
        walks.clear();
        walks.extend(both().map(|(request, course)| request.walk(course)));

        // Only a GPU can fail from here on. If it does so in the walks, the turns are taken back.
        unturned.clear();
        if self.engines.gpus.current().is_some() {
            let entities = &self.scene.entities;
            let as_it_is = |at: usize| {
                (at as u32, self.descriptions[at], entities.records[at], entities.stances[at])
            };
            unturned.extend(rotations.iter().map(|rotation| as_it_is(rotation.entity().index())));
        }
        self.answer(rotations)?;
        self.apply::<RotateRecord>();
        self.answer(walks).inspect_err(|_| {
            for (index, description, record, stance) in unturned.iter() {
                self.store(*index, *description, record, stance, 0.0);
            }
        })?;
        self.write_results(
            walks,
            results,
            |walk| SteerResult { way: None, pan: 0.0, walk },
            |result| &mut result.walk,
        );
        self.apply::<WalkRecord>();
        for (result, course) in results.iter_mut().zip(courses) {
            result.way = Way::of(&course.bearing);
            result.pan = self.scene.entities.stances[result.walk.entity.index()].angles.x;
        }
        Ok(())
    }
}
