//! Batches that move entities.

use hullcast::{Drive, Move, Rotate, Walk};
use pyo3::prelude::*;

use super::{State, World};
use crate::error::Result;
use crate::filter::{Filter, resolve};
use crate::input::{Array, Batch, Vector};
use crate::results;
use crate::table::Table;

#[pymethods]
impl World {
    /// Sweeps entities by `absolute` along the world's axes, plus `relative` along their own.
    ///
    /// Each stops at its first contact, or with `glide` slides on. `friction` shortens each glide
    /// by a share, `keep_height` stops sliding down slopes, and `min_up` is the cosine of the
    /// steepest slope that lifts a mover.
    #[pyo3(name = "move", signature = (
        ids, absolute = None, *, relative = None, glide = false, friction = None,
        keep_height = false, min_up = None, filter = None,
    ))]
    fn move_(
        &self,
        py: Python,
        ids: &Array,
        absolute: Option<&Array>,
        relative: Option<&Array>,
        glide: bool,
        friction: Option<&Array>,
        keep_height: bool,
        min_up: Option<&Array>,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        let mut batch = Batch::default();
        let movers = batch.read("ids", ids)?;
        let absolute = batch.read::<Vector>("absolute", absolute)?;
        let relative = batch.read::<Vector>("relative", relative)?;
        let friction = batch.read("friction", friction)?;
        let min_up = batch.read("min_up", min_up)?;
        self.write(py, |State { world, ids }| {
            let filter = resolve(filter, ids)?;
            let request = |id| {
                let request = Move::new(id).filter(filter);
                let request = if glide { request.glide() } else { request };
                if keep_height { request.keep_height() } else { request }
            };
            let mut moves = batch.collect(ids.all(&movers)?.each().map(request));
            absolute.apply(&mut moves, Move::absolute);
            relative.apply(&mut moves, Move::relative);
            friction.apply(&mut moves, Move::friction);
            min_up.apply(&mut moves, Move::min_up);
            self.spares.moves.run(|to| world.move_batch_into(&moves, to), |it| results::moves(it))
        })
    }

    /// Walks entities by `absolute` along the world's axes, plus `relative` along their own.
    ///
    /// They climb steps up to `step_height` and slopes whose cosine is at least `min_up`, and keep
    /// to the ground. `fall` is how far gravity pulls each down in this walk; with none they hover.
    #[pyo3(signature = (
        ids, absolute = None, *, relative = None, fall = None, step_height = None, min_up = None,
        filter = None,
    ))]
    fn walk(
        &self,
        py: Python,
        ids: &Array,
        absolute: Option<&Array>,
        relative: Option<&Array>,
        fall: Option<&Array>,
        step_height: Option<&Array>,
        min_up: Option<&Array>,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        let mut batch = Batch::default();
        let walkers = batch.read("ids", ids)?;
        let absolute = batch.read::<Vector>("absolute", absolute)?;
        let relative = batch.read::<Vector>("relative", relative)?;
        let fall = batch.read("fall", fall)?;
        let step_height = batch.read("step_height", step_height)?;
        let min_up = batch.read("min_up", min_up)?;
        self.write(py, |State { world, ids }| {
            let filter = resolve(filter, ids)?;
            let request = |id| Walk::new(id).filter(filter);
            let mut walks = batch.collect(ids.all(&walkers)?.each().map(request));
            absolute.apply(&mut walks, Walk::absolute);
            relative.apply(&mut walks, Walk::relative);
            fall.apply(&mut walks, Walk::fall);
            step_height.apply(&mut walks, Walk::step_height);
            min_up.apply(&mut walks, Walk::min_up);
            self.spares.walks.run(|to| world.walk_batch_into(&walks, to), |it| results::walks(it))
        })
    }

    /// Adds to the pan, tilt and roll of entities, in degrees, where their new poses fit.
    ///
    /// With `glide`, one that does not fit moves aside to make room.
    #[pyo3(signature = (ids, angles, *, glide = false, filter = None))]
    fn rotate(
        &self,
        py: Python,
        ids: &Array,
        angles: &Array,
        glide: bool,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        let mut batch = Batch::default();
        let turners = batch.read("ids", ids)?;
        let angles = batch.read::<Vector>("angles", angles)?;
        self.write(py, |State { world, ids }| {
            let filter = resolve(filter, ids)?;
            let request = |(id, angles)| {
                let request = Rotate::by(id, angles).filter(filter);
                if glide { request.glide() } else { request }
            };
            let turns = batch.collect(ids.all(&turners)?.each().zip(angles.each()).map(request));
            (self.spares.rotations)
                .run(|to| world.rotate_batch_into(&turns, to), |it| results::rotations(it))
        })
    }

    /// Takes lifts, doors and vehicles to a position and to angles, with the actors on them.
    ///
    /// Actors in the way are pushed. A drive ends early where one cannot give way.
    #[pyo3(signature = (ids, position = None, *, angles = None, filter = None))]
    fn drive(
        &self,
        py: Python,
        ids: &Array,
        position: Option<&Array>,
        angles: Option<&Array>,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        let mut batch = Batch::default();
        let driven = batch.read("ids", ids)?;
        let position = batch.read::<Vector>("position", position)?;
        let angles = batch.read::<Vector>("angles", angles)?;
        self.write(py, |State { world, ids }| {
            let filter = resolve(filter, ids)?;
            let request = |id| Drive::new(id).filter(filter);
            let mut drives = batch.collect(ids.all(&driven)?.each().map(request));
            position.apply(&mut drives, Drive::to);
            angles.apply(&mut drives, Drive::facing);
            (self.spares.drives)
                .run(|to| world.drive_batch_into(&drives, to), |it| results::drives(it))
        })
    }
}
