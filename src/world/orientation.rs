//! Which way an entity faces.

use glam::{Mat3, Quat};

use super::{Up, check};
use crate::Fault;
use crate::limits::{LARGE_ANGLE, MAX_ANGLE};
use crate::math::{Axes, Float3, angles_from_axes, axes_from_angles, axes_from_quaternion, flush};

/// Which way an entity faces. Unturned, its own axes are the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Orientation {
    /// Pan, tilt and roll in degrees, within ±10¹²: to the left about the up axis, nose up, and
    /// left side up. With z up that is Rz(pan)·Ry(−tilt)·Rx(roll). Quarter turns are exact. A large
    /// angle is only as precise as its `f32`.
    Angles([f32; 3]),
    /// A quaternion of any length but zero, with parts within ±10¹².
    Quaternion(Quat),
}

impl From<Quat> for Orientation {
    fn from(quaternion: Quat) -> Self {
        Self::Quaternion(quaternion)
    }
}

impl From<[f32; 3]> for Orientation {
    fn from(angles: [f32; 3]) -> Self {
        Self::Angles(angles)
    }
}

impl Orientation {
    /// As a unit quaternion, for drawing. One that a world would refuse gives the identity.
    pub fn to_quat(self, up: Up) -> Quat {
        self.resolve(up.axis()).map_or(Quat::IDENTITY, |(_, axes)| {
            Quat::from_mat3(&Mat3::from_cols_array_2d(&axes.map(Float3::to_array)))
        })
    }

    /// The angles and the axes, if the orientation is valid.
    pub(super) fn resolve(self, up: Float3) -> Result<(Float3, Axes), Fault> {
        let angles = self.angles(up)?;
        Ok(match self {
            Self::Angles(_) => (angles, axes_from_angles(angles, up)),
            Self::Quaternion(quaternion) => (angles, axes_from_quaternion(quaternion.to_array())),
        })
    }

    pub(super) fn angles(self, up: Float3) -> Result<Float3, Fault> {
        match self {
            Self::Angles(angles) => {
                check::all_within("angles", &angles, MAX_ANGLE)?;
                let reduce = |angle: f32| {
                    flush(if angle.abs() > LARGE_ANGLE { angle % 360.0 } else { angle })
                };
                Ok(angles.map(reduce).into())
            }
            Self::Quaternion(quaternion) => {
                let parts = quaternion.to_array();
                check::all_within("the quaternion", &parts, MAX_ANGLE)?;
                if parts == [0.0; 4] {
                    return Err(Fault::ZeroQuaternion);
                }
                Ok(angles_from_axes(&axes_from_quaternion(parts), up))
            }
        }
    }
}
