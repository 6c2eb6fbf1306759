//! A crowd that heads for one goal.

use anyhow::{Context, bail};
use hullcast::demo::{METRE, ray_in_range};
use hullcast::glam::Vec3;
use hullcast::{
    EntityId, Error, Fault, Filter, GoalId, Kind, NavGrid, Probe, Steer, SteerResult, World,
};

use crate::processor::{Outbox, Processor};
use crate::site::Site;

/// A jog, in units a second.
const SPEED: f32 = 3.0 * METRE;

/// In seconds. With slower frames the crowd slows down.
pub const LONGEST_STEP: f32 = 0.05;

/// The longest way, in radii of a person. It bounds the time and memory that a vast level takes.
const RANGE: f32 = 1000.0;

#[derive(Clone)]
pub struct Goal {
    id: GoalId,
    grid: NavGrid,
    /// Where a person's origin is who stands on it.
    pub place: Vec3,
}

impl Goal {
    /// A goal under the person who is nearest to the middle of the crowd.
    pub fn amid(world: &mut World, site: &Site) -> anyhow::Result<Self> {
        let spots: Vec<Vec3> = world.entities().map(|(_, person)| person.position).collect();
        let middle: Vec3 = spots.iter().map(|&spot| spot / spots.len() as f32).sum();
        let by_distance = |a: &Vec3, b: &Vec3| a.distance(middle).total_cmp(&b.distance(middle));
        let spot = spots.into_iter().min_by(by_distance).context("the crowd is empty")?;
        let mut grid = NavGrid::new(site.figure.at(Vec3::ZERO)).range(RANGE * site.figure.radius);
        let field = grid.flow_to(world, [spot])?;
        Ok(Self { id: world.add_goal(&field)?, grid, place: field.places()[0] })
    }
}

pub struct Crowd {
    pub processor: Processor,
    pub goal: Goal,
    people: Vec<EntityId>,
    outbox: Outbox<Steer>,
    steps: u32,
}

impl Crowd {
    /// All entities of the processor's world.
    pub fn new(processor: Processor, goal: Goal) -> Result<Self, Error> {
        let people: Vec<EntityId> = processor.world().entities().map(|(id, _)| id).collect();
        Ok(Self { outbox: processor.outbox(people.len())?, processor, goal, people, steps: 0 })
    }

    /// Starts a step. On the GPU nothing of it comes back.
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        let steers = self.begin_step(seconds);
        self.processor.submit(&mut self.outbox, &steers)
    }

    /// Makes a step, and returns its results.
    pub async fn whole_step(&mut self, seconds: f32) -> anyhow::Result<Vec<SteerResult>> {
        let steers = self.begin_step(seconds);
        self.processor.run(&mut self.outbox, &steers).await
    }

    /// In metres, before the last step, for those who had a way.
    pub async fn mean_way(&mut self) -> Result<Option<f32>, Error> {
        let results = self.processor.results(&mut self.outbox).await?;
        let ways: Vec<f32> =
            results.iter().flatten().filter_map(|result| Some(result.way?.length)).collect();
        Ok((!ways.is_empty()).then(|| ways.iter().sum::<f32>() / ways.len() as f32 / METRE))
    }

    /// Moves the goal to where a ray meets the level. Like the eye, it sees through back faces.
    pub fn aim(&mut self, site: &Site, [from, to]: [Vec3; 2]) -> anyhow::Result<()> {
        let world = self.processor.world();
        let ray = ray_in_range(from, to).filter(Filter::new().ignore_kind(Kind::Model));
        let hits = world.probe(Probe::all_hits(ray))?.hits;
        let contact = (hits.iter().map(|hit| hit.contact))
            .find(|contact| !site.level.is_back(contact))
            .context("there is no ground there")?;
        let point = contact.point + contact.normal * (1.5 * site.figure.half_sizes());
        let field = match self.goal.grid.flow_to(world, [point]) {
            Err(Error::Input { fault: Fault::NoGround, .. }) => bail!("nobody can stand there"),
            outcome => outcome?,
        };
        self.processor.set_goal(self.goal.id, &field)?;
        self.goal.place = field.places()[0];
        Ok(())
    }

    fn begin_step(&mut self, seconds: f32) -> Vec<Steer> {
        self.steps = self.steps.wrapping_add(1);
        self.processor.set_seed(self.steps);
        let steer = |&id: &EntityId| Steer::new(id, self.goal.id, SPEED, seconds.min(LONGEST_STEP));
        self.people.iter().map(steer).collect()
    }
}
