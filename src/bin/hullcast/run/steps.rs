//! Carries out a scene's steps.

use std::num::NonZeroU64;

use anyhow::{Context, bail};
use hullcast::{Entity, EntityId, Move, MoveResult, Trace, TraceResult, World};

use super::names::Names;
use super::output::Output;
use super::scene::{
    Batch, HullEntry, Mode, MoveRequest, Print, RemoveRequest, SetRequest, Step, TraceRequest,
};

pub struct Runner {
    pub world: World,
    pub names: Names,
    pub output: Output,
}

impl Runner {
    /// In the scene's last step, results are printed as they come: no bad input can follow.
    pub fn run_step(&mut self, number: usize, step: &Step, is_last: bool) -> anyhow::Result<()> {
        let repeats: u64 = step.repeat.map_or(1, NonZeroU64::get);
        let printed = |repeat: u64| -> usize {
            if step.print == Print::All || repeat == repeats { usize::MAX } else { 0 }
        };
        match (&step.trace, &step.moves, &step.set, &step.remove) {
            (Some(Batch(requests)), None, None, None) => {
                let traces: Vec<Trace> =
                    each("trace", requests, |request: &TraceRequest| self.trace_of(request))?;
                for repeat in 1..=repeats {
                    let results: Vec<TraceResult> = self.world.trace_batch(&traces)?;
                    for result in results.iter().take(printed(repeat)) {
                        self.output.add_trace(number, result, &self.names)?;
                    }
                    self.flush_if(is_last)?;
                }
            }
            (None, Some(Batch(requests)), None, None) => {
                let moves: Vec<Move> =
                    each("move", requests, |request: &MoveRequest| self.move_of(request))?;
                let mut results: Vec<MoveResult> = Vec::new();
                for repeat in 1..=repeats {
                    self.world.move_batch_into(&moves, &mut results)?;
                    for result in results.iter().take(printed(repeat)) {
                        self.output.add_move(number, result, &self.names)?;
                    }
                    self.flush_if(is_last)?;
                }
            }
            // Doing these again would change nothing.
            (None, None, Some(Batch(requests)), None) => {
                each("set", requests, |request: &SetRequest| self.set(request))?;
            }
            (None, None, None, Some(Batch(requests))) => {
                each("remove", requests, |request: &RemoveRequest| {
                    Ok(self.world.remove(self.names.remove(&request.entity)?)?)
                })?;
            }
            _ => bail!("a step needs exactly one of trace, move, set and remove"),
        }
        Ok(())
    }

    fn flush_if(&mut self, is_safe: bool) -> anyhow::Result<()> {
        if is_safe { self.output.flush() } else { Ok(()) }
    }

    fn trace_of(&self, request: &TraceRequest) -> anyhow::Result<Trace> {
        let &TraceRequest { from, to, ref me, ref mode }: &TraceRequest = request;
        let me: Option<EntityId> =
            me.as_deref().map(|name: &str| self.names.id(name)).transpose()?;
        Ok(match (me, mode.contains(&Mode::UseObb), mode.contains(&Mode::UseBox)) {
            (None, false, false) => Trace::ray(from, to),
            (None, ..) => bail!("use_box and use_obb need `me`, the entity whose hull is swept"),
            (Some(me), true, _) => Trace::obb(me, from, to),
            (Some(me), false, true) => Trace::ellipsoid(me, from, to),
            (Some(me), false, false) => Trace::ray(from, to).me(me),
        })
    }

    fn move_of(&self, request: &MoveRequest) -> anyhow::Result<Move> {
        let plain: Move = Move::new(self.names.id(&request.entity)?)
            .relative(request.relative)
            .absolute(request.absolute);
        Ok(if request.mode.contains(&Mode::Glide) { plain.glide() } else { plain })
    }

    fn set(&mut self, request: &SetRequest) -> anyhow::Result<()> {
        let id: EntityId = self.names.id(&request.entity)?;
        let mut entity: Entity = self.world.entity(id)?;
        if let Some(position) = request.position {
            entity.position = position.into();
        }
        if let Some(angles) = request.angles {
            entity = entity.angles(angles);
        }
        if let Some(HullEntry(hull)) = request.hull {
            entity.hull = hull;
        }
        Ok(self.world.set(id, entity)?)
    }
}

/// Applies `work` to each request, and names the one that fails.
fn each<R, T>(
    operation: &str,
    requests: &[R],
    mut work: impl FnMut(&R) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let numbered = |(number, request): (usize, &R)| {
        work(request).with_context(|| format!("{operation} {number}"))
    };
    requests.iter().enumerate().map(numbered).collect()
}
