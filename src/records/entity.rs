//! The records of entities: their traits, hulls and poses. Twin: `shaders/records/entity.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::math::{Float3, power_of_two};

// The bits of `EntityRecord::traits`. A removed entity has none.
pub const MODEL: u32 = 1 << 0;
pub const SPRITE: u32 = 1 << 1;
pub const MAP: u32 = 1 << 2;
pub const TERRAIN: u32 = 1 << 3;
pub const KINDS: u32 = MODEL | SPRITE | MAP | TERRAIN;
pub const PASSABLE: u32 = 1 << 4;
/// Movers meet the entity as polygons, by its kind or by its flag.
pub const POLYGON: u32 = 1 << 5;

// The events that the entity receives. These bits are also the kinds of events.
pub const BLOCK_EVENT: u32 = 1 << 8;
pub const ENTITY_EVENT: u32 = 1 << 9;
pub const IMPACT_EVENT: u32 = 1 << 10;
pub const PUSH_EVENT: u32 = 1 << 11;
/// Set only with a trigger range.
pub const TRIGGER_EVENT: u32 = 1 << 12;
pub const FRICTION_EVENT: u32 = 1 << 13;

// Its shape, if it is a body, with the three words that describe it.
/// A sphere's word is its radius.
pub const SPHERE: u32 = 1 << 14;
/// A capsule's words are its radius, and half the length of its axis along y and along z.
pub const CAPSULE: u32 = 1 << 15;
/// A box's words are its half sizes.
pub const CUBOID: u32 = 1 << 16;
/// A convex hull's words are its place in the pool, and the two halves of its key.
pub const CONVEX: u32 = 1 << 17;
pub const BODY: u32 = SPHERE | CAPSULE | CUBOID | CONVEX;

// What its last move or walk has left for the next. An outcome's status has these bits too.
/// The entity's walk ended on the ground, or in the air. Neither is set once it has been put
/// elsewhere.
pub const WAS_GROUNDED: u32 = 1 << 18;
pub const WAS_AIRBORNE: u32 = 1 << 19;
/// Its walk got next to nowhere. It is never set twice running, so steering tries two ways by turns.
pub const WAS_BLOCKED: u32 = 1 << 7;
/// A count, which tells how near the entity is to a mover that cannot leave an overlap.
pub const PRESSURE: u32 = 127 * PRESSURE_UNIT;
pub const PRESSURE_UNIT: u32 = 1 << 20;
pub const MEMORY: u32 = WAS_GROUNDED | WAS_AIRBORNE | WAS_BLOCKED | PRESSURE;

/// Either bit makes the entity a *sensor*: something that a line reports without being stopped.
pub const SENSOR: u32 = PASSABLE | TRIGGER_EVENT;

/// The bits from here up are the entity's group.
pub const GROUP_SHIFT: u32 = 27;

// The top bits of `Obb::shape`. A round hull has the one that names the world's up axis.
pub const ROUND_ABOUT_Y: u32 = 1 << 30;
pub const ROUND_ABOUT_Z: u32 = 1 << 31;
pub const ROUND: u32 = ROUND_ABOUT_Y | ROUND_ABOUT_Z;
/// A size in that word is divided by this, which clears those bits.
pub const LAST_SIZE_UNIT: f32 = power_of_two(32);

/// One axis of a box, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Axis {
    pub direction: Float3,
    pub half: f32,
}

/// An oriented bounding box (OBB): a turned hull, relative to its entity's origin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Obb {
    /// From the origin to the centre.
    pub offset: Float3,
    /// No point of the hull is further than this from the origin.
    pub span: f32,
    /// Half the size along the world's axes, with the cylinder of a round hull.
    pub extent: Float3,
    /// The last word of the entity's shape, for which its record has no other room, and [`ROUND`].
    pub shape: u32,
    pub axes: [Axis; 3],
}

#[repr(C, align(64))]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct EntityRecord {
    pub position: Float3,
    pub traits: u32,
    pub obb: Obb,
    pub scale: Float3,
    /// The place of its mesh's header in the pool, or [`NONE`](super::NONE).
    pub mesh: u32,
    pub push: f32,
    pub trigger_range: f32,
    /// The first two words of its shape.
    pub shape: [u32; 2],
}

/// What only a rotation needs to know of an entity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Stance {
    pub angles: Float3,
    pub _after_angles: u32,
    /// The hull's centre, along the entity's own axes.
    pub centre: Float3,
    pub _after_centre: u32,
}

/// All of an entity that a drive changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Placement {
    pub position: Float3,
    pub _after_position: u32,
    pub angles: Float3,
    pub _after_angles: u32,
    pub obb: Obb,
}
