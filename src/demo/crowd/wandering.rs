//! A crowd with nowhere to go: its actors wander, turn from walls and ledges, and pass on the right.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::actor::{Actor, rides_lift};
use super::{Crowd, timed};
use crate::demo::fixtures::Fixtures;
use crate::demo::{RADIUS, ray_in_range};
use crate::{
    Contact, Error, Filter, Operations, Rotate, RotateResult, Trace, Walk, WalkResult, World,
};

/// Distances in one step.
const SLOWEST: f32 = 2.5;
const GRAVITY: f32 = 1.0;
const FASTEST_FALL: f32 = 16.0;

/// Degrees in one step.
const FASTEST_TURN: f32 = 20.0;

/// Steps between two looks for a ledge, and how far ahead they look.
const LOOK_EVERY: usize = 4;
const LOOK_AHEAD: f32 = 1.5 * RADIUS;

pub struct Wandering {
    whims: Vec<Whim>,
    /// The seed and the orders of the last step.
    pub(super) seed: u32,
    pub(super) orders: Vec<Order>,
    rotations: Vec<Rotate>,
    rotated: Vec<RotateResult>,
    walks: Vec<Walk>,
    walked: Vec<WalkResult>,
}

/// What one actor does in one step.
#[derive(Clone, Copy)]
pub struct Order {
    /// Degrees to the left.
    pub turn: f32,
    /// Along the world's axes.
    pub stride: Vec3,
    pub fall: f32,
}

/// Where one actor wants to go.
struct Whim {
    /// A unit vector.
    heading: Vec2,
    /// The way it last went, which a glide may have turned from its heading.
    course: Vec2,
    speed: f32,
    /// The share of its speed that it uses: none on a moving lift, and half in water.
    pace: f32,
    fall: f32,
}

impl Wandering {
    /// Warms up and runs batches that change nothing, so that compiling and uploading are not timed.
    pub fn new(Crowd { world, actors, random, .. }: &mut Crowd) -> Result<Self, Error> {
        world.warm_up(Operations::ROTATIONS | Operations::WALKS)?;
        let rotations: Vec<Rotate> =
            actors.iter().map(|actor| Rotate::by(actor.id, [0.0; 3])).collect();
        let walks: Vec<Walk> = actors.iter().map(|actor| Walk::new(actor.id)).collect();
        let (rotated, walked) = (world.rotate_batch(&rotations)?, world.walk_batch(&walks)?);
        let whims = actors.iter().map(|_| Whim::new(random)).collect();
        Ok(Self { whims, seed: 0, orders: Vec::new(), rotations, rotated, walks, walked })
    }

    pub fn step(&mut self, crowd: &mut Crowd) -> Result<(), Error> {
        if crowd.steps.is_multiple_of(LOOK_EVERY) {
            self.avoid_ledges(&crowd.world, &crowd.actors)?;
        }
        self.seed = crowd.random.u32(..);
        crowd.world.set_seed(self.seed);
        self.orders.clear();
        self.orders
            .extend(self.whims.iter().zip(&crowd.actors).map(|(whim, actor)| whim.order(actor)));
        self.turn(crowd)?;
        self.walk(crowd)
    }

    /// Turns back those who are about to walk off the level.
    fn avoid_ledges(&mut self, world: &World, actors: &[Actor]) -> Result<(), Error> {
        let look = |(whim, actor): (&Whim, &Actor)| -> Trace {
            let ahead = actor.position + (whim.course * LOOK_AHEAD).extend(RADIUS);
            ray_in_range(ahead, ahead - Vec3::Z * 16.0 * RADIUS)
                .me(actor.id)
                .filter(Filter::new().ignore_content())
        };
        let looks: Vec<Trace> = self.whims.iter().zip(actors).map(look).collect();
        for (whim, result) in self.whims.iter_mut().zip(world.trace_batch(&looks)?) {
            if result.hit.is_none() {
                whim.heading = -whim.course;
            }
        }
        Ok(())
    }

    fn turn(&mut self, Crowd { world, actors, times, .. }: &mut Crowd) -> Result<(), Error> {
        let rotation =
            |(order, actor): (&Order, &Actor)| Rotate::by(actor.id, [order.turn, 0.0, 0.0]);
        self.rotations.clear();
        self.rotations.extend(self.orders.iter().zip(&*actors).map(rotation));
        timed(&mut times.turning, || world.rotate_batch_into(&self.rotations, &mut self.rotated))?;
        for (actor, result) in actors.iter_mut().zip(&self.rotated) {
            actor.pan = result.angles[0];
        }
        Ok(())
    }

    fn walk(
        &mut self,
        Crowd { world, actors, fixtures, times, random, .. }: &mut Crowd,
    ) -> Result<(), Error> {
        let filter = Filter::new().activate_triggers();
        let walk = |(order, actor): (&Order, &Actor)| {
            Walk::new(actor.id).absolute(order.stride).fall(order.fall).filter(filter)
        };
        self.walks.clear();
        self.walks.extend(self.orders.iter().zip(&*actors).map(walk));
        timed(&mut times.walking, || world.walk_batch_into(&self.walks, &mut self.walked))?;
        times.walks += actors.len();
        for ((whim, actor), result) in self.whims.iter_mut().zip(actors).zip(&self.walked) {
            whim.react(actor.position, result, fixtures, random);
            actor.note_walk(result, fixtures);
        }
        Ok(())
    }
}

impl Whim {
    fn new(random: &mut Rng) -> Self {
        let heading = (Vec2::new(random.f32(), random.f32()) - 0.5).normalize_or(Vec2::X);
        Self { heading, course: heading, speed: SLOWEST + random.f32(), pace: 1.0, fall: GRAVITY }
    }

    /// Turns the actor toward its heading. A neighbour's box may refuse that, and then it tries
    /// again.
    fn order(&self, actor: &Actor) -> Order {
        let facing = actor.facing();
        let sine = facing.perp_dot(self.heading);
        let turn = if facing.dot(self.heading) < 0.0 { sine.signum() } else { sine };
        Order {
            turn: turn.to_degrees().clamp(-FASTEST_TURN, FASTEST_TURN),
            stride: (self.heading * (self.speed * self.pace)).extend(0.0),
            fall: self.fall,
        }
    }

    fn react(&mut self, from: Vec3, result: &WalkResult, fixtures: &Fixtures, random: &mut Rng) {
        self.course = (result.position - from).truncate().normalize_or(self.heading);
        self.fall =
            if result.ground.is_some() { GRAVITY } else { FASTEST_FALL.min(self.fall + GRAVITY) };
        self.pace = match (rides_lift(result, fixtures), result.content) {
            (true, _) => 0.0,
            (false, Some(_)) => 0.5,
            (false, None) => 1.0,
        };

        let mut veer: f32 = 0.1 * (random.f32() - 0.5);
        for Contact { normal, triangle, .. } in result.contacts() {
            let inward = self.heading.dot(normal.truncate());
            if triangle.is_none() {
                veer += 0.3 * inward;
            } else if normal.z < 0.7 && inward < 0.0 {
                self.heading -= normal.truncate() * (1.5 * inward);
            }
        }
        self.heading = (self.heading + self.heading.perp() * veer).normalize_or(Vec2::X);
    }
}
