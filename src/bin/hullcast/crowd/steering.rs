//! Where the actors want to go: they wander, turn from walls and ledges, and pass on the right.

use fastrand::Rng;
use hullcast::glam::{Vec2, Vec3};
use hullcast::{Contact, EntityId, Error, Move, MoveResult, Trace, World};

use super::{RADIUS, ray_in_range};

/// Distances in one step. An actor rides up stairs because it walks faster than it falls.
const SLOWEST: f32 = 2.5;
const FALL: f32 = 1.0;

/// Steps between two looks for a ledge, and how far ahead they look.
const LOOK_EVERY: usize = 4;
const LOOK_AHEAD: f32 = 1.5 * RADIUS;

pub struct Actor {
    pub id: EntityId,
    pub position: Vec3,
    /// A unit vector.
    heading: Vec2,
    /// The way it last went, which a glide may have turned from its heading.
    course: Vec2,
    speed: f32,
}

impl Actor {
    pub fn new(id: EntityId, position: Vec3, random: &mut Rng) -> Self {
        let heading: Vec2 = (Vec2::new(random.f32(), random.f32()) - 0.5).normalize_or(Vec2::X);
        Self { id, position, heading, course: heading, speed: SLOWEST + random.f32() }
    }

    pub fn next_move(&self) -> Move {
        Move::new(self.id).absolute((self.heading * self.speed).extend(-FALL)).glide()
    }

    pub fn react(&mut self, result: &MoveResult, random: &mut Rng) {
        self.course = (result.position - self.position).truncate().normalize_or(self.heading);
        self.position = result.position;
        let mut veer: f32 = 0.1 * (random.f32() - 0.5);
        for Contact { normal, entity, .. } in result.contacts() {
            let inward: f32 = self.heading.dot(normal.truncate());
            if entity.is_some() {
                veer += 0.3 * inward;
            } else if normal.z < 0.55 && inward < 0.0 {
                self.heading -= normal.truncate() * (1.5 * inward);
            }
        }
        self.heading = (self.heading + self.heading.perp() * veer).normalize_or(Vec2::X);
    }
}

/// Turns back those who are about to walk off the level.
pub fn avoid_ledges(world: &World, actors: &mut [Actor], step: usize) -> Result<(), Error> {
    if !step.is_multiple_of(LOOK_EVERY) {
        return Ok(());
    }
    let look = |actor: &Actor| -> Trace {
        let ahead: Vec3 = actor.position + (actor.course * LOOK_AHEAD).extend(RADIUS);
        ray_in_range(ahead, ahead - Vec3::Z * 16.0 * RADIUS).me(actor.id)
    };
    let looks: Vec<Trace> = actors.iter().map(look).collect();
    for (actor, result) in actors.iter_mut().zip(world.trace_batch(&looks)?) {
        if result.hit.is_none() {
            actor.heading = -actor.course;
        }
    }
    Ok(())
}
