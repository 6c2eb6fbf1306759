//! Goals, and the steps toward them.

use hullcast::{GoalId, NavGrid, Steer};
use pyo3::prelude::*;

use super::{State, World};
use crate::error::{Error, Result};
use crate::filter::{Filter, resolve};
use crate::input::{self, Array, Batch, Vector};
use crate::results;
use crate::table::Table;

#[pymethods]
impl World {
    /// Finds the ways to the nearest of some points, and returns them as a goal for `steer`.
    ///
    /// Each point stands for the ground at or below it. The ways suit actors with the hull of the
    /// entity `walker`, in the world as it is now. `range` leaves out longer ways, which saves time
    /// on a vast level.
    #[pyo3(signature = (
        points, walker, *, step_height = None, min_up = None, range = None, filter = None,
    ))]
    fn add_goal(
        &self,
        py: Python,
        points: &Array,
        walker: &Array,
        step_height: Option<f32>,
        min_up: Option<f32>,
        range: Option<f32>,
        filter: Option<&Filter>,
    ) -> Result<u64> {
        let points: Vec<Vector> = input::rows("points", points)?;
        let walker = input::one_id("walker", walker)?;
        if points.is_empty() {
            return Err(Error::value("a goal needs at least one point"));
        }
        self.write(py, |State { world, ids }| {
            let walker = world.entity(ids.get(walker)?)?;
            let mut grid = NavGrid::new(walker).filter(resolve(filter, ids)?);
            grid = step_height.into_iter().fold(grid, NavGrid::step_height);
            grid = min_up.into_iter().fold(grid, NavGrid::min_up);
            grid = range.into_iter().fold(grid, NavGrid::range);
            let field = grid.flow_to(world, points)?;
            Ok(world.add_goal(&field)?.to_bits())
        })
    }

    /// Frees a goal. Using its number is then an error.
    fn remove_goal(&self, py: Python, goal: i64) -> Result<()> {
        self.write(py, |State { world, .. }| {
            let goals: Vec<GoalId> = world.goals().collect();
            Ok(world.remove_goal(find(&goals, goal)?)?)
        })
    }

    /// Makes one step of `seconds` at up to `speed`, to a `goal` or `toward` a direction.
    ///
    /// Each actor finds its way, gives way to the others unless `heedless`, turns and walks. Steer
    /// a crowd in one call, since only those in one batch know each other's headings. `time_gap`
    /// is the seconds that it keeps behind the one ahead, and `fall` is as for `walk`.
    #[pyo3(signature = (
        ids, goal = None, *, speed, seconds, toward = None, time_gap = None, fall = None,
        heedless = false, filter = None,
    ))]
    fn steer(
        &self,
        py: Python,
        ids: &Array,
        goal: Option<&Array>,
        speed: &Array,
        seconds: f32,
        toward: Option<&Array>,
        time_gap: Option<&Array>,
        fall: Option<&Array>,
        heedless: bool,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        if goal.is_some() == toward.is_some() {
            return Err(Error::type_("steer needs either a goal or toward"));
        }
        let mut batch = Batch::default();
        let actors = batch.read("ids", ids)?;
        let goal = batch.read("goal", goal)?;
        let toward = batch.read::<Vector>("toward", toward)?;
        let speed = batch.read::<f32>("speed", speed)?;
        let time_gap = batch.read("time_gap", time_gap)?;
        let fall = batch.read("fall", fall)?;
        self.write(py, |State { world, ids }| {
            let (filter, actors) = (resolve(filter, ids)?, ids.all(&actors)?);
            let finish =
                |steer: Steer| if heedless { steer.heedless() } else { steer }.filter(filter);
            let paced = actors.each().zip(speed.each());
            let mut steers: Vec<Steer> = if goal.is_given() {
                let goals: Vec<GoalId> = world.goals().collect();
                let goal = goal.try_map(|number| find(&goals, number))?;
                let request = |((id, speed), goal)| finish(Steer::new(id, goal, speed, seconds));
                batch.collect(paced.zip(goal.each()).map(request))
            } else {
                let request = |((id, speed), way)| finish(Steer::toward(id, way, speed, seconds));
                batch.collect(paced.zip(toward.each()).map(request))
            };
            time_gap.apply(&mut steers, Steer::time_gap);
            fall.apply(&mut steers, Steer::fall);
            self.spares.steps.run(|to| world.steer_batch_into(&steers, to), |it| results::steps(it))
        })
    }
}

/// `goals` are by rising index.
fn find(goals: &[GoalId], number: i64) -> Result<GoalId> {
    let place = goals.binary_search_by_key(&(number as u32 as usize), |goal| goal.index());
    let tenant = place.ok().map(|place| goals[place]);
    tenant.filter(|goal| goal.to_bits() == number as u64).ok_or_else(|| {
        Error::value(format!("goal {number} is not in this world; it may have been removed"))
    })
}
