//! The contact point of two oriented boxes. Twin: `shaders/shapes/box_contact.wgsl`.

use super::aabb::inverse_direction;
use super::cylinder::{are_round, cylinder_contact};
use super::obb::{face_signs, half_sizes, to_local, to_world};
use crate::math::{Float3, dot3, largest, max, min, smallest};
use crate::records::Obb;

/// Midpoints of the edges of one box that lie in the other, relative to that other's centre.
struct Clipped {
    sum: Float3,
    count: f32,
}

/// A point on the obstacle, relative to its centre, that is within `slop` of the hull.
/// `apart` leads from the obstacle's centre to the hull's, and `normal` separates the two.
pub fn box_contact(hull: &Obb, obstacle: &Obb, apart: Float3, normal: Float3, slop: f32) -> Float3 {
    if are_round(hull, obstacle) {
        return cylinder_contact(hull, obstacle, apart, normal);
    }
    let nearest = onto_surface(obstacle, apart, normal);
    if largest(to_local(hull, nearest - apart).abs() - half_sizes(hull)) <= slop {
        return nearest;
    }
    let ours = clip_face(hull, obstacle, apart, -normal, slop);
    let theirs = clip_face(obstacle, hull, -apart, normal, slop);
    let count = ours.count + theirs.count;
    if count == 0.0 {
        return nearest;
    }
    let middle = (ours.sum + theirs.sum + apart * theirs.count) * (1.0 / count);
    onto_surface(obstacle, middle, normal)
}

/// The nearest point of the box. A point inside goes to the face that looks most along `normal`.
fn onto_surface(obb: &Obb, point: Float3, normal: Float3) -> Float3 {
    let half = half_sizes(obb);
    let local = to_local(obb, point).max(-half).min(half);
    if largest(local.abs() - half) >= 0.0 {
        return to_world(obb, local);
    }
    let (axis, side) = facing_side(obb, normal);
    to_world(obb, local * face_signs(axis, 0.0, 1.0, 1.0) + half * face_signs(axis, side, 0.0, 0.0))
}

fn facing_side(obb: &Obb, direction: Float3) -> (u32, f32) {
    let local = to_local(obb, direction);
    let size = local.abs();
    let axis: u32 = if size.x >= max(size.y, size.z) {
        0
    } else if size.y >= size.z {
        1
    } else {
        2
    };
    (axis, if dot3(local, face_signs(axis, 1.0, 0.0, 0.0)) < 0.0 { -1.0 } else { 1.0 })
}

/// Clips to `other` the edges of that face of `owner`, at `centre`, which looks along `direction`.
fn clip_face(owner: &Obb, other: &Obb, centre: Float3, direction: Float3, slop: f32) -> Clipped {
    let (axis, side) = facing_side(owner, direction);
    let room = half_sizes(other) + Float3::splat(slop);
    let mut patch = Clipped { sum: Float3::ZERO, count: 0.0 };
    let (mut u, mut v): (f32, f32) = (1.0, 1.0);
    for _ in 0..4 {
        let corner = face_signs(axis, side, u, v) * half_sizes(owner);
        (u, v) = (-v, u);
        let start = centre + to_world(owner, corner);
        let edge = to_world(owner, face_signs(axis, side, u, v) * half_sizes(owner) - corner);
        let local = to_local(other, start);
        let inv_dir = inverse_direction(to_local(other, edge));
        let to_low = (-room - local) * inv_dir;
        let to_high = (room - local) * inv_dir;
        let entry = max(largest(to_low.min(to_high)), 0.0);
        let exit = min(smallest(to_low.max(to_high)), 1.0);
        if entry <= exit {
            patch.sum = patch.sum + (start + edge * (0.5 * (entry + exit)));
            patch.count += 1.0;
        }
    }
    patch
}
