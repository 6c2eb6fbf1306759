//! The upright cylinders as which two round hulls meet. Twin: `shaders/shapes/cylinder.wgsl`.

use super::obb::half_sizes;
use super::separation::{Separation, TOUCHING};
use crate::math::{
    Float3, NEGLIGIBLE, TINY, dot3, flatten, float3, flush3, largest, length3, max, min, square_to,
};
use crate::records::{Obb, ROUND, ROUND_ABOUT_Y};

#[derive(Clone, Copy)]
pub struct Cylinder {
    pub up: Float3,
    pub radius: f32,
    pub half_height: f32,
}

#[inline]
pub fn are_round(hull: &Obb, obstacle: &Obb) -> bool {
    hull.shape & obstacle.shape & ROUND != 0
}

/// It stays upright however the hull is turned.
#[inline]
pub fn cylinder_in(obb: &Obb) -> Cylinder {
    let up =
        if obb.shape & ROUND_ABOUT_Y != 0 { float3(0.0, 1.0, 0.0) } else { float3(0.0, 0.0, 1.0) };
    let half = half_sizes(obb);
    Cylinder { up, radius: largest(flatten(half, up)), half_height: dot3(half, up) }
}

/// The places of one's centre at which it overlaps the other.
#[inline]
fn cylinder_sum(hull: &Obb, obstacle: &Obb) -> Cylinder {
    let (ours, theirs) = (cylinder_in(hull), cylinder_in(obstacle));
    Cylinder {
        up: ours.up,
        radius: ours.radius + theirs.radius,
        half_height: ours.half_height + theirs.half_height,
    }
}

/// The hull's extent, with room for its cylinder if it is round.
#[inline]
pub fn round_extent(obb: &Obb) -> Float3 {
    let Cylinder { up, radius, half_height } = cylinder_in(obb);
    let extent = flatten(Float3::splat(radius), up) + up * half_height;
    if obb.shape & ROUND != 0 { obb.extent.max(extent) } else { obb.extent }
}

/// The hull with these bits of [`ROUND`]. `centre` is given along its own axes.
pub fn made_round(obb: &Obb, centre: Float3, bits: u32) -> Obb {
    let mut round = Obb { shape: obb.shape | bits, ..*obb };
    let Cylinder { radius, half_height, .. } = cylinder_in(&round);
    if bits != 0 {
        round.span = max(obb.span, length3(centre) + length3(float3(radius, half_height, 0.0)));
    }
    Obb { extent: round_extent(&round), ..round }
}

/// Whether a round hull's ellipsoid only spins about its axis of symmetry.
#[inline]
pub fn only_spins(before: &Obb, after: &Obb) -> bool {
    let own_up = if before.shape & ROUND_ABOUT_Y != 0 { 1 } else { 2 };
    before.shape & ROUND != 0
        && before.axes[0].half == before.axes[3 - own_up].half
        && before.axes[own_up].direction == after.axes[own_up].direction
}

/// `apart` leads from the obstacle's centre to the hull's.
#[inline]
pub fn cylinder_cylinder(hull: &Obb, obstacle: &Obb, apart: Float3, ulp: f32) -> Separation {
    let Cylinder { up, radius, half_height } = cylinder_sum(hull, obstacle);
    let (level, height) = (flush3(flatten(apart, up)), dot3(apart, up));
    let distance = length3(level);
    let (beside, above) = (distance - radius, height.abs() - half_height);
    let normal = if above > beside {
        if height < -NEGLIGIBLE { -up } else { up }
    } else if distance < TINY {
        square_to(up)
    } else {
        level * (1.0 / distance)
    };
    let (gap, rival) = (max(beside, above), min(beside, above));
    Separation {
        normal,
        gap,
        nearest: Float3::ZERO,
        thickness: 0.0,
        lead: gap - rival,
        on_face: rival < -TOUCHING * ulp,
    }
}

/// How far the two reach together along a unit vector.
#[inline]
pub fn cylinders_thickness(hull: &Obb, obstacle: &Obb, direction: Float3) -> f32 {
    let Cylinder { up, radius, half_height } = cylinder_sum(hull, obstacle);
    radius * length3(flush3(flatten(direction, up))) + half_height * dot3(direction, up).abs()
}

/// A point on the obstacle, relative to its centre, where the two touch.
pub fn cylinder_contact(hull: &Obb, obstacle: &Obb, apart: Float3, normal: Float3) -> Float3 {
    let Cylinder { up, radius, half_height } = cylinder_in(obstacle);
    if dot3(normal, up) == 0.0 {
        return normal * radius + up * min(max(dot3(apart, up), -half_height), half_height);
    }
    let share = radius / max(cylinder_sum(hull, obstacle).radius, TINY);
    flatten(apart, up) * share + normal * half_height
}
