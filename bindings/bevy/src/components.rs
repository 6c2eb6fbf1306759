//! What an app puts on its entities.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use hullcast::{Events, Filter, Hull};

/// Makes the `Mesh3d` of this entity and of its descendants part of the level, which stands still.
///
/// Nothing moves until every `Level` has a mesh and all of those are loaded. Any change to them
/// builds the whole level again, so make what moves, comes or goes a [`Platform`].
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Level;

/// Makes the `Mesh3d` of this entity and of its descendants a lift, a door or a vehicle.
///
/// Change its `Transform`, and it is driven there: it carries the actors on it and pushes those in
/// its way. Where it would crush one, it stops short and is [`Blocked`](crate::Blocked). It cannot
/// have a parent.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform, Traits)]
pub struct Platform;

/// A character that walks as its [`Walker`] asks. By default it is a person, 0.4 m wide and 1.75 m
/// tall, whose origin is at its feet.
///
/// Changing its `Transform` puts it there with no test, and the scale has no effect. It cannot have
/// a parent.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Traits, Walker, Footing)]
pub struct Actor {
    /// Its box. It meets the level and platforms as the ellipsoid in that box.
    pub hull: Hull,
    /// It meets other round actors as an upright cylinder, so they slip past each other.
    pub round: bool,
    /// The highest step that it climbs. `None` takes one that suits the hull: 0.31 m for a person.
    pub step_height: Option<f32>,
    /// The cosine of the steepest slope that it walks on: by default 0.7, for 45 degrees.
    pub min_up: f32,
    /// What it meets. The default meets everything, and sets off triggers.
    pub filter: Filter,
}

impl Actor {
    /// A round actor whose origin is at its feet.
    pub fn upright(radius: f32, height: f32) -> Self {
        Self {
            hull: Hull::custom([-radius, 0.0, -radius], [radius, height, radius]),
            round: true,
            step_height: None,
            min_up: 0.7,
            filter: Filter::new().activate_triggers(),
        }
    }
}

impl Default for Actor {
    fn default() -> Self {
        Self::upright(0.2, 1.75)
    }
}

/// How an [`Actor`] wants to move.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Walker {
    /// Metres a second, along the world's axes.
    pub velocity: Vec3,
    /// Degrees a second to the left. It turns only where its hull has room.
    pub turn_rate: f32,
    /// Metres a second upward. Gravity lowers it, and floors and ceilings stop it. Set it to jump.
    pub vertical_speed: f32,
}

/// What an [`Actor`] stood on and in after its last walk.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// `None` in the air, and on a slope that is too steep.
    pub ground: Option<Ground>,
    /// The [passable](Traits::passable) entity, such as water, that its origin was in or entered.
    pub content: Option<Entity>,
}

/// What an [`Actor`] stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The unit normal of the surface.
    pub normal: Vec3,
    /// The platform or the actor, or `None` for the level.
    pub entity: Option<Entity>,
}

/// How others meet an [`Actor`] or a [`Platform`], and what it learns of that.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// It never blocks and is never blocked, like water or a pickup.
    pub passable: bool,
    /// From 0 to 31, for [`Filter::ignore_groups`].
    pub group: u8,
    /// How near its origin an actor must come to trigger it.
    pub trigger_range: f32,
    /// The kinds of [`Collision`](crate::Collision) that it receives: by default none.
    pub events: Events,
}

impl Traits {
    pub(crate) fn apply(self, mut entity: hullcast::Entity) -> hullcast::Entity {
        entity.passable = self.passable;
        entity.group(self.group).trigger_range(self.trigger_range).events(self.events)
    }
}
