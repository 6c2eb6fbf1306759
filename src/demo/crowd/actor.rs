//! What is known of each member of a crowd, whatever steers it.

use glam::{Vec2, Vec3};

use crate::demo::fixtures::{Fixtures, Role};
use crate::{EntityId, Event, Orientation, Up, WalkResult};

/// What an actor has done at some time.
#[derive(Clone, Copy, Default)]
pub struct Deeds {
    pub passed_door: bool,
    pub rode_lift: bool,
    pub waded: bool,
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub id: EntityId,
    pub position: Vec3,
    pub pan: f32,
    pub is_grounded: bool,
    /// It has reached an exit, and is no longer in the world.
    pub has_left: bool,
    pub deeds: Deeds,
}

impl Actor {
    pub fn new(id: EntityId, position: Vec3) -> Self {
        Self {
            id,
            position,
            pan: 0.0,
            is_grounded: false,
            has_left: false,
            deeds: Deeds::default(),
        }
    }

    /// By way of the engine's sine, since the platform's differs between systems.
    pub fn facing(&self) -> Vec2 {
        let [_, _, z, w] = Orientation::Angles([self.pan, 0.0, 0.0]).to_quat(Up::Z).to_array();
        Vec2::new(w * w - z * z, 2.0 * w * z)
    }

    /// Also opens the doors that it has come near.
    pub fn note_walk(&mut self, result: &WalkResult, fixtures: &mut Fixtures) {
        (self.position, self.is_grounded) = (result.position, result.ground.is_some());
        let is_in_doorway = |event: &Event| {
            fixtures.get(event.receiver).is_some_and(|door| {
                (self.position - door.top).truncate().abs().cmple(door.size.truncate() / 2.0).all()
            })
        };
        self.deeds.passed_door |= result.events.iter().any(is_in_doorway);
        self.deeds.rode_lift |= rides_lift(result, fixtures);
        self.deeds.waded |= result.content.is_some();
        result.events.iter().for_each(|event| fixtures.open_door(event.receiver));
    }
}

pub fn rides_lift(result: &WalkResult, fixtures: &Fixtures) -> bool {
    let underfoot = result.ground.and_then(|ground| fixtures.get(ground.entity?));
    underfoot.is_some_and(|fixture| fixture.role == Role::Lift && fixture.is_moving())
}
