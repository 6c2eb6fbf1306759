//! The point of an obstacle that is nearest to another. Twin: `shaders/surveys/nearest.wgsl`.

use super::reach::{Reach, keeps_looking};
use crate::math::{Float3, HUGE, flush3, largest, length3, max, max_norm, normalize3, ulp_of};
use crate::motion::obstacle::{NO_OBSTACLE, Search, Solid, Surroundings, comes_first, solid_of};
use crate::motion::rotate::NO_POSE;
use crate::motion::sweep::contact_with;
use crate::motion::trace::{trace_hit, trace_miss};
use crate::records::{Obb, TraceOutcome, Triangle};
use crate::shapes::aabb::line_path;
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::ellipsoid_triangle::ellipsoid_triangle;
use crate::shapes::obb::{face_signs, half_sizes, to_local, to_world};
use crate::shapes::volume::Volume;

/// How a point lies to a surface.
struct Foot {
    /// From the point to the surface.
    way: Float3,
    normal: Float3,
    is_inside: bool,
}

/// The nearest point within `radius`, as a hit.
pub fn find_nearest(
    world: &impl Surroundings,
    point: Float3,
    radius: f32,
    reach: &mut Reach,
) -> TraceOutcome {
    let path = line_path(point, Float3::ZERO, radius);
    let search = Search {
        polygons: path,
        boxes: path,
        delta: Float3::ZERO,
        aspect: 1.0,
        volume: Volume::ball(radius),
        wants_polygons: true,
    };
    let (mut nearest, mut least) = (NO_OBSTACLE, HUGE);
    let mut best = Foot { way: Float3::ZERO, normal: Float3::ZERO, is_inside: false };
    world.search(&search, |obstacle| {
        let foot = match solid_of(world, obstacle, &mut None) {
            Solid::Triangle(triangle) => foot_on_triangle(point, triangle),
            Solid::Box(position, obb) => foot_on_box((point - position) - obb.offset, obb),
        };
        let distance = if foot.is_inside { 0.0 } else { length3(foot.way) };
        if distance < least || (distance == least && comes_first(obstacle, nearest)) {
            (nearest, least, best) = (obstacle, distance, foot);
        }
        if keeps_looking(reach) { 0.0 } else { -1.0 }
    });
    if least > radius {
        return trace_miss();
    }
    let depth = if best.is_inside { length3(best.way) } else { 0.0 };
    trace_hit(contact_with(nearest, point + best.way, best.normal), least, depth)
}

/// A ball of any size has the same nearest point as its centre.
fn foot_on_triangle(point: Float3, triangle: &Triangle) -> Foot {
    let one = Float3::splat(1.0);
    let ball = Ellipsoid {
        obb: &NO_POSE.obb,
        radius: 1.0,
        aspect: 1.0,
        squash: one,
        extent: one,
        is_sphere: true,
    };
    let ulp = max(triangle.ulp, ulp_of(max_norm(point)));
    let apart = ellipsoid_triangle(&ball, triangle, point, Float3::ZERO, ulp);
    Foot { way: flush3(apart.nearest), normal: apart.normal, is_inside: false }
}

/// `apart` leads from the box's centre to the point.
fn foot_on_box(apart: Float3, obb: &Obb) -> Foot {
    let (local, half) = (to_local(obb, apart), half_sizes(obb));
    let outside = flush3(local - local.max(-half).min(half));
    if max_norm(outside) > 0.0 {
        let normal = to_world(obb, normalize3(outside));
        return Foot { way: flush3(-to_world(obb, outside)), normal, is_inside: false };
    }
    let excess = flush3(local.abs() - half);
    let axis: u32 = if excess.x == largest(excess) {
        0
    } else if excess.y == largest(excess) {
        1
    } else {
        2
    };
    let side: f32 = if flush3(local).to_array()[axis as usize] < 0.0 { -1.0 } else { 1.0 };
    let normal = to_world(obb, face_signs(axis, side, 0.0, 0.0));
    Foot { way: flush3(normal * -largest(excess)), normal, is_inside: true }
}
