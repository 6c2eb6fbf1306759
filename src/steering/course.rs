//! An actor's step and turn, once all have their bearings. Twin: `shaders/steering/course.wgsl`.

use super::bearing::full_stride;
use super::flow::{field_of_goal, rows_from};
use super::giving_way::{Bearings, give_way, level_radius};
use crate::math::{
    Float3, arc_tangent, cross3, dot3, float3, flush, flush3, from_z_up, length3, max, max_norm,
    min, normalize3, to_z_up, whole_number,
};
use crate::motion::mover::rank_of;
use crate::motion::obstacle::Surroundings;
use crate::records::{
    Bearing, Course, DROP_OFFS, FINISHED, HAS_HEADING, HEEDLESS, IS_AT_GOAL, LEADS_TO_GOAL, NONE,
    Obb, Rules, SteerRecord, TAKES_USUAL_STEP, USUAL_SLOPE, WAS_BLOCKED, WAY_IS_BARRED,
};
use crate::surveys::lookout::Lookout;

/// Degrees a second.
const TURN_RATE: f32 = 360.0;

/// A turn by fewer degrees is not worth its overlap test.
const LEAST_TURN: f32 = 2.0;

/// The degrees that one who is stuck turns, which gives it another random way each time.
const FIDGET: f32 = 0.03125;

/// One who is held up faces its heading, which counts as this share of a full step.
const HEADING_WEIGHT: f32 = 0.25;

/// The radii by which an actor may be past its node, toward a drop-off. It may be further while it is
/// stuck, or two on their ways back could block each other for good.
const OVERHANG: f32 = 0.1;
const STUCK_OVERHANG: f32 = 0.6;

#[inline]
pub fn choose_course(
    world: &impl Lookout,
    bearings: &impl Bearings,
    rules: &Rules,
    request: &SteerRecord,
) -> Course {
    let (all, bearing) = (world.everything(), *bearings.of(request.entity));
    let mut course = Course {
        bearing,
        step_height: TAKES_USUAL_STEP,
        min_z: USUAL_SLOPE,
        status: FINISHED,
        ..Course::default()
    };
    if request.goal != NONE {
        let gait =
            rows_from(all.pool(), field_of_goal(all.pool(), rules.goals, request.goal))[1].vector;
        (course.step_height, course.min_z) = (gait.x, gait.y);
    }
    if bearing.flags & HAS_HEADING != 0 {
        let own = flush3(bearing.heading * bearing.stride);
        let step = if request.filtering.mode & HEEDLESS == 0 {
            give_way(world, bearings, request)
        } else {
            own
        };
        let entity = all.record(request.entity);
        let is_stuck = entity.traits & WAS_BLOCKED != 0
            && bearing.flags & (LEADS_TO_GOAL | IS_AT_GOAL | WAY_IS_BARRED) == LEADS_TO_GOAL;
        let wish = if is_stuck {
            flush3(any_way(entity.position, &entity.obb) * length3(step))
        } else {
            to_z_up(step, rules.up)
        };
        let overhang =
            level_radius(&entity.obb, rules.up) * if is_stuck { STUCK_OVERHANG } else { OVERHANG };
        course.step = flush3(from_z_up(
            safe_step(&bearing, overhang, to_z_up(own, rules.up), wish),
            rules.up,
        ));
        course.turn =
            if is_stuck { FIDGET } else { turn_toward(&entity.obb, &course, request, rules.up) };
    }
    course
}

/// A level unit vector with z up, at random by the pose. Between the nodes there may be a nook that no
/// way knows of, and one who is caught in it feels about.
#[inline]
fn any_way(position: Float3, obb: &Obb) -> Float3 {
    let pose = flush3(position + obb.axes[0].direction * (obb.span + max_norm(position))).abs();
    let hash = rank_of(pose.x.to_bits(), rank_of(pose.y.to_bits(), pose.z.to_bits()));
    normalize3(float3(whole_number(hash & 0xff) - 127.5, whole_number(hash >> 24) - 127.5, 0.0))
}

/// One who has an edge at its back cannot give way, and would stand in the other's way for good. So it
/// goes on along its own.
#[inline]
fn safe_step(bearing: &Bearing, overhang: f32, own: Float3, wish: Float3) -> Float3 {
    if bearing.flags & DROP_OFFS == 0 {
        return wish;
    }
    let (step, length) = (keep_from_drops(bearing, overhang, own, wish), length3(wish));
    if length3(step) >= 0.25 * length {
        return step;
    }
    keep_from_drops(bearing, overhang, own, flush3(normalize3(own) * length))
}

/// Nobody gives way toward a drop-off: a step goes no further that way than `own`, which the actor
/// would take alone, or than its node. One who has glided off a neighbour and past its node goes
/// straight back, since no glide can turn such a step outward.
#[inline]
fn keep_from_drops(bearing: &Bearing, overhang: f32, own: Float3, mut step: Float3) -> Float3 {
    let back = float3(bearing.to_node.x, bearing.to_node.y, 0.0);
    let mut drops = bearing.flags & DROP_OFFS;
    while drops != 0 {
        let side = compass_point(drops.trailing_zeros());
        drops &= drops - 1;
        let past = -(back * side);
        if (side.x == 0.0 || past.x > overhang) && (side.y == 0.0 || past.y > overhang) {
            return flush3(normalize3(back) * min(length3(back), bearing.stride));
        }
        let beyond = flush3(step * side - (back * side).min(own * side));
        let excess = beyond.min(step * side).max(Float3::ZERO) * side;
        // A drop at a corner is only reached by passing the node on both axes.
        if side.y == 0.0 || (side.x != 0.0 && 0.0 < beyond.x && beyond.x <= beyond.y) {
            step.x -= excess.x;
        } else if side.x == 0.0 || (0.0 < beyond.y && beyond.y < beyond.x) {
            step.y -= excess.y;
        }
    }
    step
}

/// The way to one of a cell's eight neighbours: from +x, anticlockwise.
#[inline]
pub fn compass_point(number: u32) -> Float3 {
    let along = |point: u32| -> f32 {
        if point % 4 == 2 {
            0.0
        } else if (point + 1) % 8 < 3 {
            1.0
        } else {
            -1.0
        }
    };
    float3(along(number), along(number + 6), 0.0)
}

#[inline]
fn turn_toward(obb: &Obb, course: &Course, request: &SteerRecord, up: Float3) -> f32 {
    let (forward, most) = (obb.axes[0].direction, flush(TURN_RATE * request.seconds));
    let gaze =
        normalize3(course.step + course.bearing.heading * (HEADING_WEIGHT * full_stride(request)));
    let turn = arc_tangent(dot3(cross3(up, forward), gaze), dot3(forward, gaze));
    let is_needless = course.bearing.flags & IS_AT_GOAL != 0 || turn.abs() < LEAST_TURN;
    if is_needless { 0.0 } else { flush(min(max(turn, -most), most)) }
}
