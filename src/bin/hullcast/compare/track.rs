//! A crowd on terrain, and the batches that it makes.

use std::fmt::{Display, Formatter};

use clap::ValueEnum;
use fastrand::Rng;
use hullcast::glam::Vec3;
use hullcast::{Entity, EntityId, Error, Filter, Kind, Move, Trace, TraceResult, World};

use super::contender::Contender;
use super::timing::{Timing, time};
use super::work::{Actor, Terrain, direction};

const RAY_LENGTH: f32 = 200.0;
const SWEEP_LENGTH: f32 = 64.0;

/// Each actor makes one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Task {
    /// Rays of length 200, against the ground and the other actors.
    Rays,
    /// Ellipsoids swept by 64 against the ground.
    Ellipsoids,
    /// Boxes swept by 64 against the other actors.
    Boxes,
    /// Gliding moves, against both.
    Crowd,
}

impl Task {
    pub const ALL: [Self; 4] = [Self::Rays, Self::Ellipsoids, Self::Boxes, Self::Crowd];
}

impl Display for Task {
    fn fmt(&self, out: &mut Formatter<'_>) -> std::fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

pub struct Track {
    world: World,
    terrain: Terrain,
    ids: Vec<EntityId>,
    actors: Vec<Actor>,
}

impl Track {
    /// Keeps a smaller track's world if it can, since a new one would compile its shaders again.
    pub fn of_size(
        size: usize,
        contender: &Contender,
        smaller: Option<Self>,
    ) -> Result<Self, Error> {
        let terrain: Terrain = Terrain::for_crowd(size);
        let (mut world, mut ids): (World, Vec<EntityId>) = match smaller
            .filter(|smaller: &Self| smaller.terrain.heights == terrain.heights)
        {
            Some(Self { world, ids, .. }) => (world, ids),
            None => {
                (World::with_settings(&terrain.mesh()?, contender.settings.clone())?, Vec::new())
            }
        };
        let actors: Vec<Actor> = terrain.crowd(size);
        for (number, actor) in actors.iter().enumerate() {
            match ids.get(number) {
                Some(&id) => world.set(id, Entity::at(actor.start))?,
                None => ids.push(world.add(Entity::at(actor.start))?),
            }
        }
        Ok(Self { world, terrain, ids, actors })
    }

    pub fn time(&mut self, task: Task) -> Result<Timing, Error> {
        let trace_of: fn(EntityId, Vec3, Vec3) -> Trace = match task {
            Task::Rays => |me: EntityId, from: Vec3, way: Vec3| {
                Trace::ray(from, from + way * RAY_LENGTH).me(me)
            },
            Task::Ellipsoids => |me: EntityId, from: Vec3, way: Vec3| {
                Trace::ellipsoid(me, from, from + way * SWEEP_LENGTH)
                    .filter(Filter::new().ignore_kind(Kind::Model))
            },
            Task::Boxes => |me: EntityId, from: Vec3, way: Vec3| {
                Trace::obb(me, from, from + way * SWEEP_LENGTH).filter(Filter::new().ignore_level())
            },
            Task::Crowd => return self.time_moves(),
        };
        let mut random: Rng = Rng::with_seed(5);
        let trace =
            |(&id, actor): (&EntityId, &Actor)| trace_of(id, actor.start, direction(&mut random));
        let traces: Vec<Trace> = self.ids.iter().zip(&self.actors).map(trace).collect();
        time(
            &mut self.world,
            &traces,
            |world: &mut World, traces: &[Trace], results: &mut Vec<TraceResult>| {
                world.trace_batch_into(traces, results)
            },
        )
    }

    fn time_moves(&mut self) -> Result<Timing, Error> {
        let glide = |(&id, actor): (&EntityId, &Actor)| actor.glide(id);
        let moves: Vec<Move> = self.ids.iter().zip(&self.actors).map(glide).collect();
        time(&mut self.world, &moves, World::move_batch_into)
    }
}
