//! What a user has said of an entity that its record does not tell.

use glam::Quat;

use super::{Entity, Events, Hull, Kind, MeshId, Orientation, Shape};
use crate::math::Float3;
use crate::records::{EntityRecord, GROUP_SHIFT, PASSABLE};

/// An entity's description, in half the size of an [`Entity`].
#[derive(Clone, Copy)]
pub struct Description {
    pub mesh: Option<MeshId>,
    hull: Hull,
    facing: [f32; 4],
    /// Whether `facing` is a quaternion. If not, it starts with the angles.
    is_quaternion: bool,
    kind: Kind,
    polygon: bool,
    events: Events,
}

impl Description {
    pub fn of(&Entity { mesh, hull, orientation, kind, polygon, events, .. }: &Entity) -> Self {
        let (facing, is_quaternion): ([f32; 4], bool) = match orientation {
            Orientation::Angles([pan, tilt, roll]) => ([pan, tilt, roll, 0.0], false),
            Orientation::Quaternion(quaternion) => (quaternion.to_array(), true),
        };
        Self { mesh, hull, facing, is_quaternion, kind, polygon, events }
    }

    pub fn turn_to(&mut self, angles: Float3) {
        (self.facing, self.is_quaternion) = ([angles.x, angles.y, angles.z, 0.0], false);
    }

    pub fn entity(&self, record: &EntityRecord) -> Entity {
        let &Self { mesh, hull, facing: [x, y, z, w], kind, polygon, events, .. } = self;
        Entity {
            kind,
            position: record.position.to_array().into(),
            orientation: if self.is_quaternion {
                Quat::from_xyzw(x, y, z, w).into()
            } else {
                [x, y, z].into()
            },
            hull,
            mesh,
            shape: Shape::of(record),
            scale: record.scale.to_array().into(),
            polygon,
            passable: record.traits & PASSABLE != 0,
            push: record.push,
            group: (record.traits >> GROUP_SHIFT) as u8,
            trigger_range: record.trigger_range,
            events,
        }
    }
}
