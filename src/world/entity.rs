//! Entities as the user describes them.

use glam::{Quat, Vec3};

use super::{Settings, check, vector};
use crate::Fault;
use crate::math::{Float3, axes_from_angles, axes_from_quaternion};
use crate::records::Obb;
use crate::scene::entities::turned_hull;
use crate::shapes::bounds::Bounds;

/// A handle to an entity. Once the entity is removed, using it is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl EntityId {
    /// A small number for indexing arrays of your own. Entities are numbered from zero as they are
    /// added, and the number of a removed one is given out again.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl std::fmt::Display for EntityId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "entity {}", self.index)
    }
}

/// A box around an entity's origin that turns with it. Other entities meet the box; polygons meet
/// the ellipsoid inscribed in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Hull {
    /// The box of [`Settings::narrow`]: by default a sphere of radius 16.
    #[default]
    Narrow,
    /// The box of [`Settings::fat`]: by default 32 sideways, 16 down and 32 up.
    Fat,
    /// Any box. To be moved or swept it needs sides within 100:1.
    Custom {
        /// The lowest corner, along the entity's own axes.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
    },
}

impl Hull {
    /// A [`Hull::Custom`] from any kind of vector.
    pub fn custom(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self::Custom { min: vector(min), max: vector(max) }
    }
}

/// Which way an entity faces. Unturned, its x axis is forward and its z axis is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Orientation {
    /// Pan, tilt and roll in degrees: Rz(pan)·Ry(−tilt)·Rx(roll). Quarter turns are exact.
    Angles([f32; 3]),
    /// A quaternion of any length but zero.
    Quaternion(Quat),
}

impl From<Quat> for Orientation {
    fn from(quaternion: Quat) -> Self {
        Self::Quaternion(quaternion)
    }
}

impl Orientation {
    fn axes(self) -> Result<[Float3; 3], Fault> {
        match self {
            Self::Angles(angles) => {
                check::all_within("angles", &angles, 1e12)?;
                Ok(axes_from_angles(angles))
            }
            Self::Quaternion(quaternion) => {
                let parts: [f32; 4] = quaternion.to_array();
                check::all_within("the quaternion", &parts, 1e12)?;
                if parts == [0.0; 4] {
                    Err(Fault::ZeroQuaternion)
                } else {
                    Ok(axes_from_quaternion(parts))
                }
            }
        }
    }
}

/// An actor or a crate: something with a hull that others bump into, and that can be moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// Where its origin is, within ±1,000,000.
    pub position: Vec3,
    /// Which way it faces.
    pub orientation: Orientation,
    /// Its shape.
    pub hull: Hull,
}

impl Entity {
    /// An unturned entity with the narrow hull.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            position: vector(position),
            orientation: Orientation::Angles([0.0; 3]),
            hull: Hull::Narrow,
        }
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

    /// Its position and its turned hull, if they are valid.
    pub(super) fn placed(&self, settings: &Settings) -> Result<(Float3, Obb), Fault> {
        let [min, max]: [Vec3; 2] = match self.hull {
            Hull::Narrow => settings.narrow,
            Hull::Fat => settings.fat,
            Hull::Custom { min, max } => [min, max],
        };
        let position: Float3 = check::point("position", self.position)?;
        let hull: Bounds = check::corners(min, max)?;
        Ok((position, turned_hull(&hull, self.orientation.axes()?)))
    }
}
