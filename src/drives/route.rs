//! The straight line and the shortest rotation between two poses.
//! Twin: `shaders/drives/route.wgsl`.

use crate::math::{
    Float3, angles_from_axes, arc_tangent, axes_from_angles, cross3, dot3, flush, flush3, length3,
    nearest_whole, normalize3, power_of_two, sine_cosine, whole_number,
};
use crate::motion::rotate::{Pose, pose_at};
use crate::records::{DriveRecord, Placement, Stance, TO_ANGLES, TO_POSITION};
use crate::shapes::obb::{axes_of, to_local, to_world};

/// A route is counted in whole units, so that its substeps add up exactly.
pub const WHOLE_WAY: u32 = 1 << 23;

/// The most degrees in one substep. Within a substep, arcs are taken for their chords.
const MAX_SUBSTEP_TURN: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Route {
    pub start: Placement,
    pub end: Placement,
    /// The rotation, in degrees about a unit vector.
    pub axis: Float3,
    pub angle: f32,
    /// The entity's tilt and roll stay as they are.
    pub is_level: bool,
}

pub fn route_of(start: &Placement, stance: &Stance, request: &DriveRecord, up: Float3) -> Route {
    let mut end = *start;
    if request.filtering.mode & TO_POSITION != 0 {
        end.position = request.position;
    }
    if request.filtering.mode & TO_ANGLES != 0 && request.angles != start.angles {
        end = posed(end.position, &pose_at(&start.obb, stance, request.angles, up));
    }
    let change = end.angles - start.angles;
    let pan = flush(change.x - nearest_whole(change.x * 0.0027777778) * 360.0);
    let is_level = change.y == 0.0 && change.z == 0.0;
    let mut route = Route { start: *start, end, axis: up, angle: pan, is_level };
    if !is_level {
        find_rotation(&mut route);
    }
    route
}

#[inline]
pub fn posed(position: Float3, pose: &Pose) -> Placement {
    Placement { position, angles: pose.angles, obb: pose.obb, ..Placement::default() }
}

fn find_rotation(route: &mut Route) {
    let (old, new) = (axes_of(&route.start.obb), axes_of(&route.end.obb));
    let sine =
        flush3((cross3(old[0], new[0]) + cross3(old[1], new[1]) + cross3(old[2], new[2])) * 0.5);
    let cosine = (dot3(old[0], new[0]) + dot3(old[1], new[1]) + dot3(old[2], new[2]) - 1.0) * 0.5;
    let mut along = sine;
    // Near a half turn the sine is mostly rounding, but the rotation's symmetric part is not.
    if cosine < -0.5 {
        for index in 0..3 {
            let back = turned(&route.end, &route.start, old[index]);
            let column = flush3((new[index] + back) * 0.5 - old[index] * cosine);
            if dot3(column, column) > dot3(along, along) {
                along = if dot3(column, sine) < 0.0 { -column } else { column };
            }
        }
    }
    route.angle = arc_tangent(length3(sine), cosine);
    if along != Float3::ZERO {
        route.axis = flush3(normalize3(along));
    }
}

/// The most units in a substep.
pub fn longest_stride(route: &Route) -> u32 {
    let (mut stride, mut angle) = (WHOLE_WAY, route.angle.abs());
    while angle > MAX_SUBSTEP_TURN {
        (stride, angle) = (stride / 2, angle * 0.5);
    }
    stride
}

pub fn share_of(units: u32) -> f32 {
    if units == WHOLE_WAY { 1.0 } else { whole_number(units) * power_of_two(-23) }
}

pub fn placement_along(route: &Route, stance: &Stance, units: u32, up: Float3) -> Placement {
    let Route { start, end, .. } = route;
    if units == WHOLE_WAY {
        return *end;
    }
    let share = share_of(units);
    let position = flush3(start.position + (end.position - start.position) * share);
    let angle = flush(route.angle * share);
    if angle == 0.0 {
        return Placement { position, ..*start };
    }
    let mut angles = Float3 { x: flush(start.angles.x + angle), ..start.angles };
    if !route.is_level {
        let axes = axes_from_angles(start.angles, up);
        angles = angles_from_axes(&axes.map(|v| about_axis(v, route.axis, angle)), up);
    }
    posed(position, &pose_at(&start.obb, stance, angles, up))
}

/// Rodrigues' formula.
fn about_axis(v: Float3, axis: Float3, degrees: f32) -> Float3 {
    let (sine, cosine) = sine_cosine(degrees);
    flush3(v * cosine + cross3(axis, v) * sine + axis * (dot3(axis, v) * (1.0 - cosine)))
}

/// The most that a point within `radius` of the origin travels.
pub fn route_length(route: &Route, radius: f32) -> f32 {
    length3(route.end.position - route.start.position) + radius * (route.angle.abs() * 0.0175)
}

#[inline]
pub fn has_same_axes(a: &Placement, b: &Placement) -> bool {
    axes_of(&a.obb) == axes_of(&b.obb)
}

/// Where a direction that is fixed to an entity points, once that has gone from `from` to `to`.
#[inline]
pub fn turned(from: &Placement, to: &Placement, v: Float3) -> Float3 {
    if has_same_axes(from, to) {
        v
    } else {
        flush3(to_world(&to.obb, flush3(to_local(&from.obb, v))))
    }
}

/// The displacement of a point that is fixed to an entity. `arm` leads there from its old origin.
#[inline]
pub fn way_of(from: &Placement, to: &Placement, arm: Float3) -> Float3 {
    (to.position - from.position) + (turned(from, to, arm) - arm)
}
