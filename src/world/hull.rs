//! The shape by which an entity collides.

use glam::Vec3;

use super::{Settings, check, vector};
use crate::Fault;
use crate::math::Float3;
use crate::shapes::aabb::Aabb;

/// A collider for movers: an oriented box (OBB) around an entity's origin that turns with it. Other
/// entities meet the box; polygons meet the ellipsoid inscribed in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Hull {
    /// The box of [`Settings::narrow`]: by default a sphere of radius 16.
    #[default]
    Narrow,
    /// The box of [`Settings::fat`]: by default 32 sideways, 16 down and 32 up.
    Fat,
    /// Any box, in the world's unit, with corners within ±1,000,000.
    ///
    /// To be moved or swept it needs radii of at least 0.000001 and within 100:1. A radius under 64
    /// ULPs of its coordinates carries no guarantee: that is 0.004 around 1,000, and 4 near
    /// 1,000,000. A large hull costs in step with the triangles that it covers.
    Custom {
        /// The lowest corner, along the entity's own axes.
        min: Vec3,
        /// The highest corner.
        max: Vec3,
    },
    /// The bounds of the entity's mesh, scaled. They are known from loading, so this costs nothing.
    Mesh,
    /// The bounds of this frame of the mesh, scaled. Frame 0 is [`Hull::Mesh`].
    Frame(usize),
    /// The bounds of the entity's [`Shape`](super::Shape).
    Shape,
}

impl Hull {
    /// A [`Hull::Custom`] from any kind of vector.
    pub fn custom(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self::Custom { min: vector(min), max: vector(max) }
    }

    /// The box along the entity's own axes. `frames` has the bounds of each frame of its mesh.
    pub(super) fn corners(
        self,
        settings: &Settings,
        (frames, scale): (&[Aabb], Float3),
        around_shape: Option<Aabb>,
    ) -> Result<Aabb, Fault> {
        let of_frame = |frame: usize| -> Result<Aabb, Fault> {
            match frames.get(frame) {
                Some(bounds) => scaled(bounds, scale),
                None if frames.is_empty() => Err(Fault::NoMesh),
                None => Err(Fault::NoSuchFrame { frame, count: frames.len() }),
            }
        };
        match self {
            Self::Narrow => check::corners(settings.narrow[0], settings.narrow[1]),
            Self::Fat => check::corners(settings.fat[0], settings.fat[1]),
            Self::Custom { min, max } => check::corners(min, max),
            Self::Mesh => of_frame(0),
            Self::Frame(frame) => of_frame(frame),
            Self::Shape => around_shape.ok_or(Fault::NoShape),
        }
    }
}

/// A mirroring scale swaps the corners.
pub fn scaled(bounds: &Aabb, scale: Float3) -> Result<Aabb, Fault> {
    let corner = |at: Float3| -> Result<Float3, Fault> {
        check::point("a corner of the scaled mesh", (at * scale).to_array().into())
    };
    let (low, high) = (corner(bounds.low)?, corner(bounds.high)?);
    Ok(Aabb { low: low.min(high), high: low.max(high) })
}
