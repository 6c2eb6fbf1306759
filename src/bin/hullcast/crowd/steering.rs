//! Where the actors want to go: they wander, turn from walls and ledges, and pass on the right.

use fastrand::Rng;
use hullcast::demo::fixtures::{Fixtures, Role};
use hullcast::demo::{RADIUS, ray_in_range};
use hullcast::glam::{Vec2, Vec3};
use hullcast::{
    Contact, EntityId, Error, Event, Filter, Orientation, Rotate, RotateResult, Trace, Up, Walk,
    WalkResult, World,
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

/// What an actor has done at some time.
#[derive(Clone, Copy, Default)]
pub struct Deeds {
    pub passed_door: bool,
    pub rode_lift: bool,
    pub waded: bool,
}

pub struct Actor {
    pub id: EntityId,
    pub position: Vec3,
    pub pan: f32,
    pub is_grounded: bool,
    pub deeds: Deeds,
    /// A unit vector.
    heading: Vec2,
    /// The way it last went, which a glide may have turned from its heading.
    course: Vec2,
    speed: f32,
    /// The share of its speed that it uses: none on a moving lift, and half in water.
    pace: f32,
    fall: f32,
}

impl Actor {
    pub fn new(id: EntityId, position: Vec3, random: &mut Rng) -> Self {
        let heading = (Vec2::new(random.f32(), random.f32()) - 0.5).normalize_or(Vec2::X);
        Self {
            id,
            position,
            pan: 0.0,
            is_grounded: false,
            deeds: Deeds::default(),
            heading,
            course: heading,
            speed: SLOWEST + random.f32(),
            pace: 1.0,
            fall: GRAVITY,
        }
    }

    /// By way of the engine's sine, since the platform's differs between systems.
    pub fn facing(&self) -> Vec2 {
        let [_, _, z, w] = Orientation::Angles([self.pan, 0.0, 0.0]).to_quat(Up::Z).to_array();
        Vec2::new(w * w - z * z, 2.0 * w * z)
    }

    /// Turns the actor toward its heading. A neighbour's box may refuse that, and then it tries
    /// again.
    pub fn next_rotation(&self) -> Rotate {
        let facing = self.facing();
        let sine = facing.perp_dot(self.heading);
        let turn = if facing.dot(self.heading) < 0.0 { sine.signum() } else { sine };
        Rotate::by(self.id, [turn.to_degrees().clamp(-FASTEST_TURN, FASTEST_TURN), 0.0, 0.0])
    }

    pub fn note_rotation(&mut self, result: &RotateResult) {
        self.pan = result.angles[0];
    }

    pub fn next_walk(&self) -> Walk {
        Walk::new(self.id)
            .absolute((self.heading * (self.speed * self.pace)).extend(0.0))
            .fall(self.fall)
            .filter(Filter::new().activate_triggers())
    }

    pub fn react(&mut self, result: &WalkResult, fixtures: &Fixtures, random: &mut Rng) {
        self.course = (result.position - self.position).truncate().normalize_or(self.heading);
        (self.position, self.is_grounded) = (result.position, result.ground.is_some());
        self.fall = if self.is_grounded { GRAVITY } else { FASTEST_FALL.min(self.fall + GRAVITY) };
        self.note_fixtures(result, fixtures);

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

    fn note_fixtures(&mut self, result: &WalkResult, fixtures: &Fixtures) {
        let underfoot = result.ground.and_then(|ground| fixtures.get(ground.entity?));
        let rides =
            underfoot.is_some_and(|fixture| fixture.role == Role::Lift && fixture.is_moving());
        let is_in_doorway = |event: &Event| {
            fixtures.get(event.receiver).is_some_and(|door| {
                (self.position - door.top).truncate().abs().cmple(door.size.truncate() / 2.0).all()
            })
        };
        self.deeds.passed_door |= result.events.iter().any(is_in_doorway);
        self.deeds.rode_lift |= rides;
        self.deeds.waded |= result.content.is_some();
        self.pace = match (rides, result.content) {
            (true, _) => 0.0,
            (false, Some(_)) => 0.5,
            (false, None) => 1.0,
        };
    }
}

/// Turns back those who are about to walk off the level.
pub fn avoid_ledges(world: &World, actors: &mut [Actor], step: usize) -> Result<(), Error> {
    if !step.is_multiple_of(LOOK_EVERY) {
        return Ok(());
    }
    let look = |actor: &Actor| -> Trace {
        let ahead = actor.position + (actor.course * LOOK_AHEAD).extend(RADIUS);
        ray_in_range(ahead, ahead - Vec3::Z * 16.0 * RADIUS)
            .me(actor.id)
            .filter(Filter::new().ignore_content())
    };
    let looks: Vec<Trace> = actors.iter().map(look).collect();
    for (actor, result) in actors.iter_mut().zip(world.trace_batch(&looks)?) {
        if result.hit.is_none() {
            actor.heading = -actor.course;
        }
    }
    Ok(())
}
