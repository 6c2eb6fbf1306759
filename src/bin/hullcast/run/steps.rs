//! Carries out a scene's steps.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use hullcast::{ContactQuery, ContactResult, Error, Snapshot, World};

use super::names::Names;
use super::output::{Output, Printable};
use super::requests::{drive_of, move_of, query_of, rotation_of, walk_of};
use super::scene::{Print, SetRequest, Step};
use super::setup::with_flags;
use super::shorthand::{Batch, HullEntry};
use super::steering::{Grids, steer_into};
use super::surveys::{full_trace_of, nearest_into, nearest_of, overlap_of, scan_of, trace_into};

pub struct Runner {
    world: World,
    names: Names,
    pub output: Output,
    grids: Grids,
    /// The grids are saved too, since what a grid has found before shifts its ways a little.
    saved: HashMap<String, (Snapshot, Names, Grids)>,
}

/// How a step's batch is repeated and printed.
#[derive(Clone, Copy)]
struct Repeats {
    step: usize,
    count: u64,
    print: Print,
    /// In the scene's last step, results are printed as they come: no bad input can follow.
    flushes: bool,
}

impl Runner {
    pub fn new(world: World, names: Names) -> Self {
        Self {
            world,
            names,
            output: Output::default(),
            grids: Grids::default(),
            saved: HashMap::new(),
        }
    }

    pub fn run_step(&mut self, number: usize, step: &Step, is_last: bool) -> anyhow::Result<()> {
        let Step { trace, moves, rotate, walk, drive, contacts, scan, overlap, nearest, .. } = step;
        let Step { steer, set, remove, save, restore, repeat, print, .. } = step;
        let given = [
            ("trace", trace.is_some()),
            ("move", moves.is_some()),
            ("rotate", rotate.is_some()),
            ("walk", walk.is_some()),
            ("drive", drive.is_some()),
            ("steer", steer.is_some()),
            ("contacts", contacts.is_some()),
            ("scan", scan.is_some()),
            ("overlap", overlap.is_some()),
            ("nearest", nearest.is_some()),
            ("set", set.is_some()),
            ("remove", remove.is_some()),
            ("save", save.is_some()),
            ("restore", restore.is_some()),
        ];
        ensure!(
            given.iter().filter(|(_, is_given)| *is_given).count() == 1,
            "a step needs exactly one of {}",
            given.map(|(name, _)| name).join(", ")
        );
        let count = repeat.map_or(1, |count| count.0.get());
        let repeats = Repeats { step: number, count, print: *print, flushes: is_last };
        self.run_batch("trace", trace, full_trace_of, trace_into, repeats)?;
        self.run_batch("move", moves, move_of, World::move_batch_into, repeats)?;
        self.run_batch("rotate", rotate, rotation_of, World::rotate_batch_into, repeats)?;
        self.run_batch("walk", walk, walk_of, World::walk_batch_into, repeats)?;
        self.run_batch("drive", drive, drive_of, World::drive_batch_into, repeats)?;
        self.run_batch("contacts", contacts, query_of, contacts_into, repeats)?;
        self.run_batch(
            "scan",
            scan,
            scan_of,
            |world, all, into| world.scan_batch_into(all, into),
            repeats,
        )?;
        self.run_batch(
            "overlap",
            overlap,
            overlap_of,
            |world, all, into| world.probe_batch_into(all, into),
            repeats,
        )?;
        self.run_batch("nearest", nearest, nearest_of, nearest_into, repeats)?;
        if let Some(Batch(requests)) = steer {
            let (travellers, goals) =
                self.grids.travellers(&mut self.world, requests, &self.names)?;
            self.repeat_batch(&travellers, steer_into, repeats)?;
            goals.into_iter().try_for_each(|goal| self.world.remove_goal(goal))?;
        }
        // Repeating these edits would change nothing.
        each("set", set, |request| self.set(request))?;
        each("remove", remove, |request| {
            Ok(self.world.remove(self.names.remove(&request.entity)?)?)
        })?;
        each("save", save, |request| {
            let state = (self.world.save(), self.names.clone(), self.grids.clone());
            Ok(self.saved.insert(request.name.clone(), state))
        })?;
        each("restore", restore, |request| self.restore(&request.name))?;
        Ok(())
    }

    fn restore(&mut self, name: &str) -> anyhow::Result<()> {
        let missing = || format!("nothing has been saved under the name {name:?}");
        let (snapshot, names, grids) = self.saved.get(name).with_context(missing)?;
        self.world.restore(snapshot)?;
        (self.names, self.grids) = (names.clone(), grids.clone());
        Ok(())
    }

    fn run_batch<Written, Request, Answer: Printable>(
        &mut self,
        operation: &str,
        batch: &Option<Batch<Written>>,
        convert: fn(&Written, &Names) -> anyhow::Result<Request>,
        run: impl Fn(&mut World, &[Request], &mut Vec<Answer>) -> Result<(), Error>,
        repeats: Repeats,
    ) -> anyhow::Result<()> {
        let requests = each(operation, batch, |written| convert(written, &self.names))?;
        self.repeat_batch(&requests, run, repeats)
    }

    fn repeat_batch<Request, Answer: Printable>(
        &mut self,
        requests: &[Request],
        run: impl Fn(&mut World, &[Request], &mut Vec<Answer>) -> Result<(), Error>,
        repeats: Repeats,
    ) -> anyhow::Result<()> {
        if requests.is_empty() {
            return Ok(());
        }
        let mut results: Vec<Answer> = Vec::new();
        for repeat in 1..=repeats.count {
            run(&mut self.world, requests, &mut results)?;
            let before = self.output.size();
            if repeats.print == Print::All || repeat == repeats.count {
                for result in &results {
                    self.output.add(&result.line(repeats.step, &self.names))?;
                }
            }
            if repeats.flushes {
                self.output.flush()?;
            } else {
                let each = self.output.size() - before;
                self.output.check_room(each.saturating_mul(repeats.count - repeat))?;
            }
        }
        Ok(())
    }

    fn set(&mut self, request: &SetRequest) -> anyhow::Result<()> {
        let id = self.names.id(&request.entity)?;
        let mut entity = self.world.entity(id)?;
        if let Some(position) = request.position {
            entity.position = position.into();
        }
        if let Some(angles) = request.angles {
            entity = entity.angles(angles);
        }
        if let Some(HullEntry(hull)) = request.hull {
            entity.hull = hull;
        }
        if let Some(flags) = &request.flags {
            entity = with_flags(entity, flags);
        }
        Ok(self.world.set(id, entity)?)
    }
}

fn contacts_into(
    world: &mut World,
    queries: &[ContactQuery],
    results: &mut Vec<ContactResult>,
) -> Result<(), Error> {
    results.resize_with(queries.len(), ContactResult::default);
    let find =
        |(&query, result): (&ContactQuery, &mut ContactResult)| world.contacts_into(query, result);
    queries.iter().zip(results).try_for_each(find)
}

/// Applies `work` to each request, and names the one that fails.
fn each<R, T>(
    operation: &str,
    batch: &Option<Batch<R>>,
    mut work: impl FnMut(&R) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let numbered = |(number, request): (usize, &R)| {
        work(request).with_context(|| format!("{operation} {number}"))
    };
    batch.iter().flat_map(|Batch(requests)| requests).enumerate().map(numbered).collect()
}
