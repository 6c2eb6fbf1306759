//! Entities as the user describes them.

use glam::Vec3;

use super::{Events, Hull, MeshId, Orientation, Shape, vector};
use crate::records::{KINDS, MAP, MODEL, NONE, SPRITE, TERRAIN};
use crate::scene::entities::Entities;

/// A handle to an entity. Once the entity is removed, using it is an error.
///
/// It belongs to the world that gave it. In another, it may name another entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl EntityId {
    /// A small number for indexing arrays of your own. Entities are numbered from zero as they are
    /// added, and the number of a removed one is given out again.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// A number that no later entity of this world has. Its low 32 bits are the index, and the rest
    /// count those that had this index before.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << u32::BITS | u64::from(self.index)
    }

    /// The handle of the entity that had this index when `generations` were those of the table.
    #[inline]
    pub(crate) fn among(index: u32, generations: &[u32]) -> Option<Self> {
        Some(Self { index, generation: *generations.get(index as usize)? })
    }

    /// The handle of the entity that has this index now, or `None` for [`NONE`].
    #[inline]
    pub(super) fn of(index: u32, entities: &Entities) -> Option<Self> {
        (index != NONE).then(|| Self { index, generation: entities.generation(index) })
    }
}

impl std::fmt::Display for EntityId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "entity {}", self.index)
    }
}

/// What an entity is. That decides how movers meet it, and filters can ignore each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An actor or a crate. Movers meet its box.
    #[default]
    Model,
    /// A picture that stands in the world. Movers meet its box.
    Sprite,
    /// A door or a lift. Movers meet its polygons.
    Map,
    /// Ground or water. Movers meet its polygons. As content, its box reaches down without end.
    Terrain,
}

impl Kind {
    pub(super) fn of(traits: u32) -> Self {
        match traits & KINDS {
            SPRITE => Self::Sprite,
            MAP => Self::Map,
            TERRAIN => Self::Terrain,
            _ => Self::Model,
        }
    }

    pub(super) fn bit(self) -> u32 {
        match self {
            Self::Model => MODEL,
            Self::Sprite => SPRITE,
            Self::Map => MAP,
            Self::Terrain => TERRAIN,
        }
    }
}

/// Anything in a world but the level: something that others meet, and that can be moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// What it is.
    pub kind: Kind,
    /// Where its origin is, in the world's unit, within ±1,000,000. Precision falls with the
    /// distance from zero: what counts as touching grows from 0.00025 around 1,000 to 0.25 at the
    /// edge.
    pub position: Vec3,
    /// Which way it faces.
    pub orientation: Orientation,
    /// Its shape as a mover, and as a box.
    pub hull: Hull,
    /// Its polygons. Without a mesh they are the faces of its box.
    pub mesh: Option<MeshId>,
    /// Makes it a physics body. Movers still meet it by its hull.
    pub shape: Option<Shape>,
    /// Stretches the mesh along the entity's own axes, by factors from 0.000001 to 1,000,000. A
    /// negative factor mirrors it. The stretched mesh must lie within ±1,000,000. Only a hull that
    /// comes from the mesh follows it.
    pub scale: Vec3,
    /// Movers meet its polygons, even if it is a model or a sprite.
    pub polygon: bool,
    /// It meets other round entities as an upright cylinder, with its hull's height and larger
    /// horizontal radius. So they slip past each other, and pan freely. All else meets it as before.
    pub round: bool,
    /// Makes it a sensor, which never blocks and is never blocked. Traces and moves report it as
    /// [`Content`](super::Content).
    pub passable: bool,
    /// A priority, which may be any finite number. It does not block a mover with a higher push. At
    /// [`Entity::HIGHEST_PUSH`] it blocks all, but its own moves go through every entity of a lower
    /// push.
    pub push: f32,
    /// From 0 to 31, for [`Filter::ignore_groups`](super::Filter::ignore_groups).
    pub group: u8,
    /// How near its origin a line must come to trigger it, and how much its own lines add to the
    /// ranges of others: in the world's unit, from 0 to 4,000,000. At zero it is never triggered. A
    /// wide range sends an event for each line within it.
    pub trigger_range: f32,
    /// The events that it receives. By default none, which costs nothing.
    pub events: Events,
    /// A number of your own, such as the key of a game object. The engine only keeps it.
    pub user_data: u64,
}

impl Entity {
    /// The push of maps and terrain, so that nobody runs through the ground.
    pub const HIGHEST_PUSH: f32 = f32::MAX;

    /// An unturned model with the narrow hull.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self::new(Kind::Model, None, position)
    }

    /// An unturned entity of any kind. Maps and terrain get the highest push, and the hull of their
    /// mesh if they have one. The others get a push of zero and the narrow hull.
    pub fn new(kind: Kind, mesh: impl Into<Option<MeshId>>, position: impl Into<[f32; 3]>) -> Self {
        let mesh: Option<MeshId> = mesh.into();
        let is_scenery = matches!(kind, Kind::Map | Kind::Terrain);
        Self {
            kind,
            position: vector(position),
            orientation: Orientation::Angles([0.0; 3]),
            hull: if is_scenery && mesh.is_some() { Hull::Mesh } else { Hull::Narrow },
            mesh,
            shape: None,
            scale: Vec3::ONE,
            polygon: false,
            round: false,
            passable: false,
            push: if is_scenery { Self::HIGHEST_PUSH } else { 0.0 },
            group: 0,
            trigger_range: 0.0,
            events: Events::empty(),
            user_data: 0,
        }
    }

    /// At another [`position`](field@Self::position).
    #[must_use]
    pub fn position(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: vector(position), ..self }
    }

    /// Turned by pan, tilt and roll in degrees.
    #[must_use]
    pub fn angles(self, angles: impl Into<[f32; 3]>) -> Self {
        self.orientation(Orientation::Angles(angles.into()))
    }

    /// Turned by an [`Orientation`] or a quaternion.
    #[must_use]
    pub fn orientation(self, orientation: impl Into<Orientation>) -> Self {
        Self { orientation: orientation.into(), ..self }
    }

    /// With another hull.
    #[must_use]
    pub fn hull(self, hull: Hull) -> Self {
        Self { hull, ..self }
    }

    /// As a body with this shape. If it has the narrow hull, it gets [`Hull::Shape`] instead.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        let hull = if self.hull == Hull::Narrow { Hull::Shape } else { self.hull };
        Self { shape: Some(shape), hull, ..self }
    }

    /// With another [`scale`](field@Self::scale) for its mesh.
    #[must_use]
    pub fn scale(self, scale: impl Into<[f32; 3]>) -> Self {
        Self { scale: vector(scale), ..self }
    }

    /// Met by movers as polygons.
    #[must_use]
    pub fn polygon(self) -> Self {
        Self { polygon: true, ..self }
    }

    /// [`Round`](field@Self::round), as the members of a crowd should be.
    #[must_use]
    pub fn round(self) -> Self {
        Self { round: true, ..self }
    }

    /// Neither blocking nor blocked, like water.
    #[must_use]
    pub fn passable(self) -> Self {
        Self { passable: true, ..self }
    }

    /// With another [`push`](field@Self::push).
    #[must_use]
    pub fn push(self, push: f32) -> Self {
        Self { push, ..self }
    }

    /// In another [`group`](field@Self::group).
    #[must_use]
    pub fn group(self, group: u8) -> Self {
        Self { group, ..self }
    }

    /// With a [`trigger_range`](field@Self::trigger_range). To be triggered it must also receive
    /// [`Events::TRIGGER`].
    #[must_use]
    pub fn trigger_range(self, trigger_range: f32) -> Self {
        Self { trigger_range, ..self }
    }

    /// Receiving these events.
    #[must_use]
    pub fn events(self, events: Events) -> Self {
        Self { events, ..self }
    }

    /// With this [`user_data`](field@Self::user_data).
    #[must_use]
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
