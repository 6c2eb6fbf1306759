//! Seeded runs of every operation, whose results `hullcast verify` compares with the CPU's.

mod cast;
mod subject;

use fastrand::Rng;
use glam::{Vec3, vec3};

pub use subject::Subject;

use crate::{
    ContactQuery, Drive, Entity, EntityId, Error, Filter, GoalId, Hull, Mesh, Move, NavGrid,
    Operations, Probe, Rotate, Scan, Steer, Trace, Walk, World,
};
use cast::{ACTORS, Cast, PLATFORMS, Props, SIDE, scatter};

/// The batches of each trial.
const STEPS: u32 = 6;

/// One kind of batch among one cast.
#[derive(Clone, Copy)]
pub struct Trial {
    pub name: &'static str,
    pub operation: Operations,
    cast: Cast,
    step: fn(&mut Course) -> anyhow::Result<Vec<String>>,
}

impl Trial {
    pub const ALL: [Self; 17] = [
        Self::new("rays", Operations::TRACES, Cast::Bodies, |course| {
            course.traces(|me, from, to| Trace::ray(from, to).me(me))
        }),
        Self::new("ellipsoids", Operations::TRACES, Cast::Furniture, |course| {
            course.traces(Trace::ellipsoid)
        }),
        Self::new("boxes", Operations::TRACES, Cast::Furniture, |course| course.traces(Trace::obb)),
        Self::new("shapes", Operations::TRACES, Cast::Bodies, |course| course.traces(Trace::shape)),
        Self::new("scans", Operations::SCANS, Cast::Furniture, Course::scans),
        Self::new("probes", Operations::PROBES, Cast::Furniture, Course::probes),
        Self::new("probes of shapes", Operations::PROBES, Cast::Bodies, Course::probes_of_shapes),
        Self::new("contacts", Operations::CONTACTS, Cast::Bodies, Course::contacts),
        Self::new("moves", Operations::MOVES, Cast::Actors, Course::moves),
        Self::new("moves among meshes", Operations::MOVES, Cast::Furniture, Course::moves),
        Self::new("moves that push", Operations::MOVES, Cast::Cobwebs, Course::moves),
        Self::new("walks", Operations::WALKS, Cast::Actors, Course::walks),
        Self::new("walks among meshes", Operations::WALKS, Cast::Furniture, Course::walks),
        Self::new("rotations", Operations::ROTATIONS, Cast::Actors, Course::rotations),
        Self::new(
            "rotations among meshes",
            Operations::ROTATIONS,
            Cast::Furniture,
            Course::rotations,
        ),
        Self::new("drives", Operations::DRIVES, Cast::Furniture, Course::drives),
        Self::new("steering", Operations::STEERING, Cast::Furniture, Course::steering),
    ];

    const fn new(
        name: &'static str,
        operation: Operations,
        cast: Cast,
        step: fn(&mut Course) -> anyhow::Result<Vec<String>>,
    ) -> Self {
        Self { name, operation, cast, step }
    }
}

/// A subject that goes through trials. Two give the same lines if they take them in the same order.
pub struct Course {
    pub subject: Subject,
    props: Props,
    ids: Vec<EntityId>,
    goals: Vec<GoalId>,
    random: Rng,
}

impl Course {
    /// The level that a subject must have.
    pub fn level() -> Result<Mesh, Error> {
        cast::level()
    }

    pub fn new(mut subject: Subject) -> Result<Self, Error> {
        let props = Props::add_to(&mut subject)?;
        Ok(Self { subject, props, ids: Vec::new(), goals: Vec::new(), random: Rng::with_seed(0) })
    }

    /// Replaces all entities, so that a wrong result in one trial spoils no other.
    pub fn populate(&mut self, trial: Trial) -> Result<(), Error> {
        self.ids.drain(..).try_for_each(|id| self.subject.remove(id))?;
        for entity in self.props.entities(trial.cast) {
            self.ids.push(self.subject.add(entity)?);
        }
        Ok(())
    }

    /// A line for each result, and then for each entity. Call [`Self::populate`] first.
    pub fn run(&mut self, trial: Trial) -> anyhow::Result<Vec<String>> {
        let mut lines: Vec<String> = Vec::new();
        for step in 0..STEPS {
            self.random.seed(step.into());
            self.subject.set_seed(step);
            lines.extend((trial.step)(self)?);
        }
        lines.extend(self.subject.entities(&self.ids)?);
        Ok(lines)
    }

    fn for_actors<R>(&mut self, mut request: impl FnMut(EntityId, &mut Rng) -> R) -> Vec<R> {
        self.ids[..ACTORS].iter().map(|&id| request(id, &mut self.random)).collect()
    }

    fn traces(&mut self, trace: fn(EntityId, Vec3, Vec3) -> Trace) -> anyhow::Result<Vec<String>> {
        let mut traces: Vec<Trace> = Vec::new();
        for &id in &self.ids[..ACTORS] {
            let from = self.subject.world().entity(id)?.position + Vec3::Z * 20.0;
            let to = from + scatter(&mut self.random, vec3(150.0, 150.0, 50.0)) - Vec3::Z * 30.0;
            traces.push(trace(id, from, to).filter(triggering()));
        }
        self.subject.batch(&traces, |world, traces| world.trace_batch(traces))
    }

    fn scans(&mut self) -> anyhow::Result<Vec<String>> {
        let scans = self.for_actors(|id, random| {
            let scan = Scan::around(id, 130.0 * random.f32());
            match random.u8(..4) {
                0 => scan,
                1 => scan.cone(scatter(random, Vec3::ONE), 200.0),
                2 => scan.in_sight(),
                _ => Scan::around(id, 1e5).at_most(random.usize(1..9)),
            }
        });
        self.subject.batch(&scans, |world, scans| world.scan_batch(scans))
    }

    fn probes(&mut self) -> anyhow::Result<Vec<String>> {
        let probes = self.for_actors(|id, random| {
            let [from, to] = short_line(random);
            match random.u8(..5) {
                0 => Probe::all_hits(Trace::ray(from, to)),
                1 => Probe::all_hits(Trace::ellipsoid(id, from, to)).at_most(2),
                2 => Probe::overlap(id).hull(Hull::Fat),
                3 => Probe::sweep(Hull::Narrow, from, to).orientation((to - from).to_array()),
                _ => Probe::nearest(from, 1e5).at_most(random.usize(1..4)),
            }
        });
        self.subject.batch(&probes, |world, probes| world.probe_batch(probes))
    }

    fn probes_of_shapes(&mut self) -> anyhow::Result<Vec<String>> {
        let mut probes = self.for_actors(|id, random| {
            let [from, to] = short_line(random);
            Probe::all_hits(Trace::shape(id, from, from.lerp(to, 0.2)))
        });
        probes.truncate(ACTORS / 8);
        self.subject.batch(&probes, |world, probes| world.probe_batch(probes))
    }

    fn contacts(&mut self) -> anyhow::Result<Vec<String>> {
        self.subject.contacts(ContactQuery::new().margin(4.0 * self.random.f32()))
    }

    fn moves(&mut self) -> anyhow::Result<Vec<String>> {
        let moves = self.for_actors(|id, random| {
            let step = Move::new(id).absolute(scatter(random, Vec3::splat(14.0)) - Vec3::Z * 6.0);
            if random.u8(..4) == 0 { step } else { step.glide() }.filter(triggering())
        });
        self.subject.batch(&moves, World::move_batch)
    }

    fn walks(&mut self) -> anyhow::Result<Vec<String>> {
        let walks = self.for_actors(|id, random| {
            Walk::new(id).relative(Vec3::X * 12.0 * random.f32()).fall(8.0).filter(triggering())
        });
        self.subject.batch(&walks, World::walk_batch)
    }

    fn rotations(&mut self) -> anyhow::Result<Vec<String>> {
        let rotations = self.for_actors(|id, random| {
            let turn = Rotate::by(id, scatter(random, vec3(60.0, 20.0, 20.0)));
            if random.bool() { turn } else { turn.glide() }
        });
        self.subject.batch(&rotations, World::rotate_batch)
    }

    fn steering(&mut self) -> anyhow::Result<Vec<String>> {
        if self.goals.is_empty() {
            let mut grid = NavGrid::new(Entity::at(Vec3::ZERO));
            for corner in [vec3(100.0, 100.0, 60.0), vec3(SIDE - 100.0, 400.0, 60.0)] {
                let field = grid.flow_to(self.subject.world(), [corner])?;
                self.goals.push(self.subject.add_goal(&field)?);
            }
        }
        let goals = self.goals.clone();
        let steers = self.for_actors(|id, random| match goals.get(id.index() % 3) {
            Some(&goal) => Steer::new(id, goal, 90.0, 0.1),
            None if random.bool() => Steer::toward(id, Vec3::Y, 70.0, 0.1).filter(triggering()),
            None => Steer::toward(id, scatter(random, Vec3::ONE), 70.0, 0.1).heedless(),
        });
        self.subject.batch(&steers, World::steer_batch)
    }

    fn drives(&mut self) -> anyhow::Result<Vec<String>> {
        let starts = self.props.entities(Cast::Furniture);
        let drive = |number: usize| {
            let to = starts[number].position + scatter(&mut self.random, Vec3::splat(8.0));
            let pan = 25.0 * (number - ACTORS) as f32 + 10.0 * self.random.f32();
            Drive::new(self.ids[number]).to(to).facing([pan, 0.0, 0.0])
        };
        let drives: Vec<Drive> = (ACTORS..ACTORS + PLATFORMS).map(drive).collect();
        self.subject.batch(&drives, World::drive_batch)
    }
}

/// A line among the actors.
fn short_line(random: &mut Rng) -> [Vec3; 2] {
    let from =
        scatter(random, vec3(0.5 * SIDE, 0.5 * SIDE, 20.0)) + vec3(0.5 * SIDE, 0.5 * SIDE, 50.0);
    [from, from + scatter(random, vec3(150.0, 150.0, 50.0))]
}

fn triggering() -> Filter {
    Filter::new().activate_triggers()
}

/// `None` if the lines are the same, and otherwise how many are not, with the first of them.
pub fn difference(want: &[String], got: &[String]) -> Option<String> {
    let count = want.len().max(got.len());
    let mut places = (0..count).filter(|&place| want.get(place) != got.get(place));
    let first = places.next()?;
    let [want, got] = [want, got].map(|lines| lines.get(first).map_or("nothing", String::as_str));
    let differing = 1 + places.count();
    Some(format!(
        "{differing} of {count} differ, from number {first} on\n  cpu: {want}\n  gpu: {got}"
    ))
}
