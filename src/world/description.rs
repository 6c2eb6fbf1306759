//! What a user has said of an entity that its record does not tell.

use glam::Quat;

use super::{Entity, Events, Hull, Kind, MeshId, Orientation, Shape};
use crate::math::Float3;
use crate::records::{EntityRecord, GROUP_SHIFT, PASSABLE, ROUND};

/// An entity's description, in half the size of an [`Entity`]. Two are equal if their bits are.
#[derive(Clone, Copy, PartialEq)]
pub struct Description {
    pub mesh: Option<MeshId>,
    user_data: u64,
    hull: PackedHull,
    facing: [u32; 4],
    /// Whether `facing` is a quaternion. If not, it starts with the angles.
    is_quaternion: bool,
    polygon: bool,
    events: u16,
}

/// A [`Hull`] with no word of 64 bits.
#[derive(Clone, Copy, PartialEq)]
enum PackedHull {
    Narrow,
    Fat,
    Custom([[u32; 3]; 2]),
    Mesh,
    Frame(u32),
    Shape,
}

impl Description {
    /// The entity must have passed its checks.
    pub fn of(
        &Entity { mesh, hull, orientation, polygon, events, user_data, .. }: &Entity,
    ) -> Self {
        let (facing, is_quaternion): ([f32; 4], bool) = match orientation {
            Orientation::Angles([pan, tilt, roll]) => ([pan, tilt, roll, 0.0], false),
            Orientation::Quaternion(quaternion) => (quaternion.to_array(), true),
        };
        let hull = match hull {
            Hull::Narrow => PackedHull::Narrow,
            Hull::Fat => PackedHull::Fat,
            Hull::Custom { min, max } => {
                PackedHull::Custom(bytemuck::cast([min.to_array(), max.to_array()]))
            }
            Hull::Mesh => PackedHull::Mesh,
            Hull::Frame(frame) => PackedHull::Frame(frame as u32),
            Hull::Shape => PackedHull::Shape,
        };
        const { assert!(Events::all().bits() <= u16::MAX as u32) };
        // No turn gives a negative zero, so an entity that turns and comes back would differ from one
        // that was never seen to turn.
        let facing = facing.map(|part| (part + 0.0).to_bits());
        Self { mesh, user_data, hull, facing, is_quaternion, polygon, events: events.bits() as u16 }
    }

    pub fn turn_to(&mut self, angles: Float3) {
        (self.facing, self.is_quaternion) =
            ([angles.x, angles.y, angles.z, 0.0].map(f32::to_bits), false);
    }

    pub fn entity(&self, record: &EntityRecord) -> Entity {
        let &Self { mesh, polygon, user_data, .. } = self;
        let [x, y, z, w] = self.facing.map(f32::from_bits);
        Entity {
            kind: Kind::of(record.traits),
            position: record.position.to_array().into(),
            orientation: if self.is_quaternion {
                Quat::from_xyzw(x, y, z, w).into()
            } else {
                [x, y, z].into()
            },
            hull: match self.hull {
                PackedHull::Narrow => Hull::Narrow,
                PackedHull::Fat => Hull::Fat,
                PackedHull::Custom(bits) => {
                    let [min, max]: [[f32; 3]; 2] = bytemuck::cast(bits);
                    Hull::custom(min, max)
                }
                PackedHull::Mesh => Hull::Mesh,
                PackedHull::Frame(frame) => Hull::Frame(frame as usize),
                PackedHull::Shape => Hull::Shape,
            },
            mesh,
            shape: Shape::of(record),
            scale: record.scale.to_array().into(),
            polygon,
            round: record.obb.shape & ROUND != 0,
            passable: record.traits & PASSABLE != 0,
            push: record.push,
            group: (record.traits >> GROUP_SHIFT) as u8,
            trigger_range: record.trigger_range,
            events: Events::from_bits_retain(self.events.into()),
            user_data,
        }
    }
}
