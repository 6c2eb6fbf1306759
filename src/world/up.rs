//! Which way is up.

use glam::Vec3;

use crate::math::{Float3, from_z_up, to_z_up};

/// The axis that points up, in a world or in a file. Space is right-handed, and x is forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in glTF and most renderers. What is (x, y, z) with z up is (x, z, −y) here.
    Y,
    /// As in Gamestudio, and in a world with the default [`Settings`](super::Settings).
    Z,
}

impl Up {
    /// The unit vector that points up.
    pub fn vector(self) -> Vec3 {
        match self {
            Self::Y => Vec3::Y,
            Self::Z => Vec3::Z,
        }
    }

    pub(crate) fn axis(self) -> Float3 {
        self.vector().to_array().into()
    }

    /// Turns a vector that was written with this axis up, for a space with `other` up.
    pub(crate) fn convert(self, v: Vec3, other: Self) -> Vec3 {
        from_z_up(to_z_up(v.to_array().into(), self.axis()), other.axis()).to_array().into()
    }
}
