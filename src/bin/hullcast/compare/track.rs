//! A crowd on the ground, and the batches that it makes.

use std::fmt::{Display, Formatter};

use clap::ValueEnum;
use fastrand::Rng;
use hullcast::demo::debris::{add_rock, pieces};
use hullcast::demo::terrain::{Actor, direction};
use hullcast::demo::{Figure, METRE};
use hullcast::glam::Vec3;
use hullcast::{
    Backend, ContactQuery, ContactResult, Entity, EntityId, Error, Filter, Kind, Settings, Shape,
    Steer, Trace, World,
};

use super::contender::Contender;
use super::ground::Ground;
use super::resident;
use super::timing::{Timing, time};

const RAY_LENGTH: f32 = 200.0;
const SWEEP_LENGTH: f32 = 64.0;
const WALKING_SPEED: f32 = 1.4 * METRE;
const STEP_SECONDS: f32 = 1.0 / 30.0;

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
    /// Walks, at the same pace.
    Walks,
    /// Gliding moves of actors who stand shoulder to shoulder, and press toward their middle.
    Jam,
    /// Steered steps of round actors, who give way, turn and walk.
    Steered,
    /// Walks whose requests and results never leave the device. The CPU makes plain walks.
    Resident,
    /// Spheres, capsules, boxes and convex hulls, dropped by about 64 onto their like.
    Shapes,
    /// All contacts of those bodies, with the ground and each other.
    Contacts,
}

impl Task {
    /// The resident crowd has a device of its own, which is opened without ray queries.
    pub fn suits(self, contender: &Contender) -> bool {
        self != Self::Resident || contender.settings.backend != Backend::Rt
    }
}

impl Display for Task {
    fn fmt(&self, out: &mut Formatter<'_>) -> std::fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

pub struct Track<'a> {
    ground: &'a Ground,
    settings: Settings,
    world: World,
    rock: Shape,
    ids: Vec<EntityId>,
    actors: Vec<Actor>,
}

impl<'a> Track<'a> {
    /// Keeps a smaller track's world if it can, since a new one would compile its shaders again.
    pub fn of_size(
        size: usize,
        ground: &'a Ground,
        contender: &Contender,
        smaller: Option<Self>,
    ) -> Result<Self, Error> {
        let fits = |smaller: &Self| ground.is_the_same_for([smaller.ids.len(), size]);
        let mut track: Self = match smaller.filter(fits) {
            Some(smaller) => smaller,
            None => {
                let settings = contender.settings.clone();
                let mut world = World::with_settings(&*ground.mesh(size)?, settings.clone())?;
                let rock = add_rock(&mut world)?;
                Self { ground, settings, world, rock, ids: Vec::new(), actors: Vec::new() }
            }
        };
        track.actors = ground.crowd(size);
        for (number, actor) in track.actors.iter().enumerate() {
            match track.ids.get(number) {
                Some(&id) => track.world.set(id, Entity::at(actor.start))?,
                None => track.ids.push(track.world.add(Entity::at(actor.start))?),
            }
        }
        Ok(track)
    }

    /// Call in the order of the tasks, since the last ones turn the actors into bodies.
    pub fn time(&mut self, task: Task) -> anyhow::Result<Timing> {
        Ok(match task {
            Task::Rays => {
                self.time_traces(|me, from, way| Trace::ray(from, from + way * RAY_LENGTH).me(me))
            }
            Task::Ellipsoids => self.time_traces(|me, from, way| {
                Trace::ellipsoid(me, from, from + way * SWEEP_LENGTH)
                    .filter(Filter::new().ignore_kind(Kind::Model))
            }),
            Task::Boxes => self.time_traces(|me, from, way| {
                Trace::obb(me, from, from + way * SWEEP_LENGTH).filter(Filter::new().ignore_level())
            }),
            Task::Crowd => self.time_moves(&self.actors.clone()),
            Task::Walks => self.time_walks(),
            Task::Jam => self.time_moves(&self.ground.jam(self.ids.len())),
            Task::Steered => self.time_steering(),
            Task::Resident => {
                let level = self.ground.mesh(self.ids.len())?;
                return resident::time(&level, &self.settings, &self.actors);
            }
            Task::Shapes => {
                self.become_bodies()?;
                self.time_traces(|me, start, way| {
                    Trace::shape(
                        me,
                        start + Vec3::Z * SWEEP_LENGTH,
                        start + way * SWEEP_LENGTH / 2.0,
                    )
                })
            }
            Task::Contacts => {
                self.become_bodies()?;
                self.time_contacts()
            }
        }?)
    }

    fn become_bodies(&mut self) -> Result<(), Error> {
        for (&id, piece) in self.ids.iter().zip(pieces(&self.actors)) {
            self.world.set(id, piece.entity(self.rock))?;
        }
        Ok(())
    }

    /// `trace_of` gets an actor, its start and a direction.
    fn time_traces(
        &mut self,
        trace_of: fn(EntityId, Vec3, Vec3) -> Trace,
    ) -> Result<Timing, Error> {
        let mut random = Rng::with_seed(5);
        let trace =
            |(&id, actor): (&EntityId, &Actor)| trace_of(id, actor.start, direction(&mut random));
        let traces: Vec<Trace> = self.ids.iter().zip(&self.actors).map(trace).collect();
        time(&mut self.world, traces.len(), |world, results| {
            world.trace_batch_into(&traces, results)
        })
    }

    /// Puts the entities where these actors start, and makes a request for each.
    fn line_up<R>(
        &mut self,
        actors: &[Actor],
        figure: Figure,
        request_of: fn(&Actor, EntityId) -> R,
    ) -> Result<Vec<R>, Error> {
        let each = self.ids.iter().zip(actors).map(|(&id, actor)| {
            self.world.set(id, figure.at(actor.start))?;
            Ok(request_of(actor, id))
        });
        each.collect()
    }

    fn time_moves(&mut self, actors: &[Actor]) -> Result<Timing, Error> {
        let moves = self.line_up(actors, Figure::BALL, Actor::glide)?;
        time(&mut self.world, moves.len(), |world, results| world.move_batch_into(&moves, results))
    }

    fn time_walks(&mut self) -> Result<Timing, Error> {
        let walks = self.line_up(&self.actors.clone(), Figure::BALL, Actor::walk)?;
        time(&mut self.world, walks.len(), |world, results| world.walk_batch_into(&walks, results))
    }

    fn time_steering(&mut self) -> Result<Timing, Error> {
        let steer = |actor: &Actor, id: EntityId| {
            Steer::toward(id, actor.displacement, WALKING_SPEED, STEP_SECONDS)
        };
        let figure = Figure { is_round: true, ..Figure::BALL };
        let steers = self.line_up(&self.actors.clone(), figure, steer)?;
        time(&mut self.world, steers.len(), |world, results| {
            world.steer_batch_into(&steers, results)
        })
    }

    fn time_contacts(&mut self) -> Result<Timing, Error> {
        let mut found = ContactResult::default();
        time(&mut self.world, self.ids.len(), |world, results| {
            found.manifolds = std::mem::take(results);
            world.contacts_into(ContactQuery::new(), &mut found)?;
            std::mem::swap(results, &mut found.manifolds);
            Ok(())
        })
    }
}
