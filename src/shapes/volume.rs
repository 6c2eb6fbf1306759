//! A bounding volume that is tighter than an AABB, by which the CPU culls candidates.

use super::ellipsoid::Ellipsoid;
use super::obb::{axes_of, half_sizes};
use crate::math::{Axes, Float3, float3};

/// An ellipsoid along the world's axes, whose centre is anywhere in a box.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub radii: Float3,
    /// The box's half sizes.
    pub play: Float3,
}

impl Volume {
    #[inline]
    pub fn ball(radius: f32) -> Self {
        Self { radii: Float3::splat(radius), play: Float3::ZERO }
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.radii.x == 0.0
    }

    /// Holds all that is within `distance` of the hull, while its centre has this much play.
    #[inline]
    pub fn around(hull: &Ellipsoid, play: Float3, distance: f32) -> Self {
        if hull.is_sphere {
            return Self { play, ..Self::ball(hull.radius + distance) };
        }
        let radii = bounding_radii(&axes_of(hull.obb), half_sizes(hull.obb));
        Self { radii: radii * (1.0 + distance / hull.radius), play }
    }
}

/// The radii of an ellipsoid along the world's axes that holds the one with `radii` along `axes`.
/// They are its own if it is not tilted. Otherwise Gershgorin's theorem bounds its matrix.
#[inline]
pub fn bounding_radii(axes: &Axes, radii: Float3) -> Float3 {
    let [u, v, w] = [axes[0] * radii.x, axes[1] * radii.y, axes[2] * radii.z];
    let roll = |v: Float3| float3(v.y, v.z, v.x);
    let skew = (u * roll(u) + v * roll(v) + w * roll(w)).abs();
    (u * u + v * v + w * w + skew + roll(roll(skew))).map(f32::sqrt)
}
