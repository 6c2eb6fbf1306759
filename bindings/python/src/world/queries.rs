//! Batches that change nothing.

use hullcast::{ContactQuery, EntityId, Scan, Trace};
use pyo3::prelude::*;

use super::{State, World};
use crate::error::{Error, Result};
use crate::filter::{Filter, resolve};
use crate::input::{Array, Batch, Vector};
use crate::table::Table;
use crate::{names, results};

type Sweep = fn(EntityId, Vector, Vector) -> Trace;

const SWEEPS: [(&str, Sweep); 3] =
    [("ellipsoid", Trace::ellipsoid), ("obb", Trace::obb), ("shape", Trace::shape)];

#[pymethods]
impl World {
    /// Finds the nearest hit between each start and its end. The entity `me` is never hit.
    ///
    /// These are rays, unless `sweep` names what of `me` follows the line: its "ellipsoid", its
    /// hull as a move meets things ("obb"), or a body's "shape".
    #[pyo3(signature = (start, end, *, me = None, sweep = None, filter = None))]
    fn trace(
        &self,
        py: Python,
        start: &Array,
        end: &Array,
        me: Option<&Array>,
        sweep: Option<&str>,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        let sweep = sweep.map(|name| names::choose("sweep", name, &SWEEPS)).transpose()?;
        if sweep.is_some() && me.is_none() {
            return Err(Error::type_("sweep needs me, the entity to sweep"));
        }
        let mut batch = Batch::default();
        let start = batch.read::<Vector>("start", start)?;
        let end = batch.read::<Vector>("end", end)?;
        let me = batch.read("me", me)?;
        self.read(py, |State { world, ids }| {
            let (filter, me) = (resolve(filter, ids)?, ids.all(&me)?);
            let lines = start.each().zip(end.each());
            let traces: Vec<Trace> = if let Some(sweep) = sweep {
                let request = |((start, end), me)| sweep(me, start, end).filter(filter);
                batch.collect(lines.zip(me.each()).map(request))
            } else {
                let request = |(start, end)| Trace::ray(start, end).filter(filter);
                let mut rays = batch.collect(lines.map(request));
                me.apply(&mut rays, Trace::me);
                rays
            };
            (self.spares.traces)
                .run(|to| world.trace_batch_into(&traces, to), |it| results::traces(it))
        })
    }

    /// Lists the entities whose origins are within `range`, the nearest first.
    ///
    /// Each scan is around the origin of `me`, which it leaves out, or around `position` if that is
    /// given. It can keep to `at_most` so many, to those `in_sight`, and to a cone about `toward`
    /// with a full `angle` in degrees.
    #[pyo3(signature = (
        range, *, me = None, position = None, at_most = None, in_sight = false, toward = None,
        angle = None, filter = None,
    ))]
    fn scan(
        &self,
        py: Python,
        range: &Array,
        me: Option<&Array>,
        position: Option<&Array>,
        at_most: Option<&Array>,
        in_sight: bool,
        toward: Option<&Array>,
        angle: Option<&Array>,
        filter: Option<&Filter>,
    ) -> Result<Table> {
        if me.is_none() && position.is_none() {
            return Err(Error::type_("scan needs me or a position"));
        }
        if toward.is_some() != angle.is_some() {
            return Err(Error::type_("a cone needs both toward and angle"));
        }
        let mut batch = Batch::default();
        let me = batch.read("me", me)?;
        let position = batch.read::<Vector>("position", position)?;
        let range = batch.read::<f32>("range", range)?;
        let at_most = batch.read("at_most", at_most)?.try_map(count)?;
        let toward = batch.read::<Vector>("toward", toward)?;
        let angle = batch.read::<f32>("angle", angle)?;
        self.read(py, |State { world, ids }| {
            let (filter, me) = (resolve(filter, ids)?, ids.all(&me)?);
            let finish = |scan: Scan| if in_sight { scan.in_sight() } else { scan }.filter(filter);
            let mut scans: Vec<Scan> = if position.is_given() {
                let request = |(at, range)| finish(Scan::new(at, range));
                batch.collect(position.each().zip(range.each()).map(request))
            } else {
                let request = |(me, range)| finish(Scan::around(me, range));
                batch.collect(me.each().zip(range.each()).map(request))
            };
            me.apply(&mut scans, Scan::me);
            at_most.apply(&mut scans, Scan::at_most);
            for (scan, (toward, angle)) in scans.iter_mut().zip(toward.each().zip(angle.each())) {
                *scan = scan.cone(toward, angle);
            }
            (self.spares.scans)
                .run(|to| world.scan_batch_into(&scans, to), |it| results::neighbours(it))
        })
    }

    /// Finds the contacts of all bodies, with each other and with polygons, up to `margin` apart.
    #[pyo3(signature = (*, margin = 0.0, filter = None))]
    fn contacts(&self, py: Python, margin: f32, filter: Option<&Filter>) -> Result<Table> {
        self.read(py, |State { world, ids }| {
            let query = ContactQuery::new().margin(margin).filter(resolve(filter, ids)?);
            self.spares.contacts.run(|to| world.contacts_into(query, to), results::manifolds)
        })
    }
}

fn count(at_most: i64) -> Result<usize> {
    (usize::try_from(at_most).ok().filter(|&count| count > 0))
        .ok_or_else(|| Error::value(format!("at_most is {at_most}, but must be at least 1")))
}
