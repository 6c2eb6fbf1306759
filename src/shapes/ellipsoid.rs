//! The ellipsoid inscribed in a hull. Twin: `shaders/shapes/ellipsoid.wgsl`.
//!
//! Squashing the longer axes makes it a sphere of its smallest radius; that is *round space*.
//! For a sphere, round space is the world, and no bit is lost on the way.

use super::obb::{half_sizes, to_local, to_world};
use crate::math::{Float3, float3, largest, length3, normalize3, smallest};
use crate::records::Obb;

#[derive(Clone, Copy, Debug)]
pub struct Ellipsoid<'a> {
    pub obb: &'a Obb,
    /// The smallest radius.
    pub radius: f32,
    /// The largest radius over the smallest.
    pub aspect: f32,
    /// What each of the hull's axes is scaled by in round space.
    pub squash: Float3,
    /// Half the size along the world's axes.
    pub extent: Float3,
    pub is_sphere: bool,
}

#[inline]
pub fn ellipsoid_in(obb: &Obb) -> Ellipsoid<'_> {
    let radii = half_sizes(obb);
    let radius = smallest(radii);
    if radius == largest(radii) {
        let squash = Float3::splat(1.0);
        return Ellipsoid { obb, radius, aspect: 1.0, squash, extent: radii, is_sphere: true };
    }
    let extent = float3(
        length3(to_local(obb, float3(1.0, 0.0, 0.0)) * radii),
        length3(to_local(obb, float3(0.0, 1.0, 0.0)) * radii),
        length3(to_local(obb, float3(0.0, 0.0, 1.0)) * radii),
    );
    let squash = radii.map(|own| radius / own);
    Ellipsoid { obb, radius, aspect: largest(radii) / radius, squash, extent, is_sphere: false }
}

#[inline]
pub fn point_to_round(hull: &Ellipsoid, point: Float3) -> Float3 {
    if hull.is_sphere { point } else { to_local(hull.obb, point) * hull.squash }
}

#[inline]
pub fn point_from_round(hull: &Ellipsoid, point: Float3) -> Float3 {
    if hull.is_sphere {
        return point;
    }
    to_world(hull.obb, point * half_sizes(hull.obb)) * (1.0 / hull.radius)
}

/// Takes a normal to round space. The result is as long as the ellipsoid is thick along the unit
/// vector `normal`.
#[inline]
pub fn normal_to_round(hull: &Ellipsoid, normal: Float3) -> Float3 {
    if hull.is_sphere {
        return normal * hull.radius;
    }
    to_local(hull.obb, normal) * half_sizes(hull.obb)
}

#[inline]
pub fn normal_from_round(hull: &Ellipsoid, normal: Float3) -> Float3 {
    if hull.is_sphere { normal } else { to_world(hull.obb, normal * hull.squash) }
}

/// From the centre to the point that lies furthest along the unit vector `direction`.
#[inline]
pub fn support_point(hull: &Ellipsoid, direction: Float3) -> Float3 {
    point_from_round(hull, normalize3(normal_to_round(hull, direction)) * hull.radius)
}
