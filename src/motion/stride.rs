//! Strides: a walker's way along the ground, and up stairs. Twin: `shaders/motion/stride.wgsl`.
//!
//! A stride advances in the plane of the ground. If it halts at a step, the hull is lifted until its
//! feet are level with the tread, and advances again. So it never rises over anything that it may
//! not climb. `touchdown` then brings it back to the ground.

use super::footing::{FIRM, Footing};
use super::glide::{Halt, MAX_LEGS, is_under};
use super::move_state::{MoveState, TRAIL_LENGTH, add_waypoint, forget_since, go_back, mark_of};
use super::tread::begin_probe;
use super::walk_settings::{STRIDE_UNITS, WalkSettings};
use super::walker::{
    ADVANCE, LIFT, SNAP, Walker, begin_stage, feet_height, margin, rise_to, step_limit,
};
use crate::math::{Float3, dot3, flatten, length3, max, max_norm, min, power_of_two, whole_number};

/// With more waypoints, one more advance and a slide might not fit the trail.
const MAX_WAYPOINTS: usize = TRAIL_LENGTH - 3 * MAX_LEGS - 4;

/// A footing whose contact normal has this cosine with a halt's is what caused that halt.
const SAME_CONTACT: f32 = 1.0 - power_of_two(-12);

/// The length of the next stride: a full one, or what makes up a full one after one was halved.
#[inline]
pub fn next_stride_units(walker: &Walker) -> u32 {
    STRIDE_UNITS.min(walker.units_left & walker.units_left.wrapping_neg())
}

#[inline]
pub fn begin_stride(walker: &mut Walker, settings: &WalkSettings, state: &MoveState) {
    (walker.stride_start, walker.may_step) = (mark_of(state), true);
    walker.stride_units = next_stride_units(walker);
    set_out(walker, settings);
}

#[inline]
pub fn stride_wish(walker: &Walker, settings: &WalkSettings) -> Float3 {
    settings.unit * whole_number(walker.stride_units)
}

#[inline]
fn set_out(walker: &mut Walker, settings: &WalkSettings) {
    walker.slope = slope_of(&walker.ground, settings);
    walker.base = feet_height(settings, walker.stride_start.position);
    (walker.lifted, walker.is_refused) = (0.0, false);
    begin_stage(walker, ADVANCE, stride_wish(walker, settings));
}

#[inline]
fn slope_of(footing: &Footing, settings: &WalkSettings) -> Float3 {
    if footing.grip == FIRM { footing.contact_normal } else { settings.up }
}

/// Makes the stride again, and takes every step for a wall.
pub fn redo_without_steps(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    go_back(state, &walker.stride_start);
    walker.may_step = false;
    set_out(walker, settings);
}

#[inline]
pub fn can_halve(walker: &Walker, settings: &WalkSettings) -> bool {
    let is_long = max_norm(stride_wish(walker, settings)) > 0.125 * settings.half_width;
    walker.stride_units > 1 && is_long && walker.doubts_left > 0
}

/// Makes half of the stride instead, and returns whether it could.
pub fn halve_stride(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) -> bool {
    if !can_halve(walker, settings) {
        return false;
    }
    go_back(state, &walker.stride_start);
    (walker.stride_units, walker.doubts_left) = (walker.stride_units / 2, walker.doubts_left - 1);
    set_out(walker, settings);
    true
}

/// The advance has halted at an edge or a steep face. `footing` is what the hull touches there.
pub fn face_ledge(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    halt: &Halt,
    footing: &Footing,
) {
    (walker.halt, walker.halted_at) = (*halt, mark_of(state));
    walker.doubts_left -= 1;
    if state.trail.len() > MAX_WAYPOINTS {
        return end_advance(walker, settings, state);
    }
    let stands = footing.grip == FIRM;
    if stands {
        walker.base = feet_height(settings, state.position);
    }
    walker.slope = slope_of(footing, settings);
    let limit = step_limit(walker, settings, state.position);
    let is_in_reach = is_under(dot3(halt.ledge.point, settings.up), limit, halt.ulp);
    let is_footing = stands && dot3(footing.contact_normal, halt.ledge.normal) > SAME_CONTACT;
    if dot3(halt.ledge.normal, settings.up) >= settings.min_z && (is_in_reach || is_footing) {
        walker.slope = halt.ledge.normal;
        resume_advance(walker, false);
    } else if is_in_reach {
        begin_probe(walker, settings, state, &halt.ledge, limit);
    } else {
        refuse_ledge(walker, settings, state);
    }
}

/// A hull that has left the ground on its way here may have counted the step from too low.
pub fn refuse_ledge(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    let is_aloft =
        feet_height(settings, state.position) - walker.base > margin(settings, state.position);
    if !(is_aloft && halve_stride(walker, settings, state)) {
        resume_advance(walker, true);
    }
}

pub fn begin_lift(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &MoveState,
    tread: &Footing,
) {
    walker.landing = *tread;
    begin_stage(walker, LIFT, rise_to(settings, state.position, walker.probe.top, tread.ulp));
}

pub fn end_lift(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    let rise = dot3(state.position - walker.halted_at.position, settings.up);
    forget_since(state, &walker.halted_at);
    if rise > 0.0 {
        let tread =
            min(dot3(walker.landing.point, settings.up), feet_height(settings, state.position));
        (walker.base, walker.slope) = (max(walker.base, tread), settings.up);
        walker.lifted += rise;
    }
    resume_advance(walker, rise <= 0.0);
}

fn resume_advance(walker: &mut Walker, is_refused: bool) {
    walker.is_refused = is_refused;
    begin_stage(walker, ADVANCE, walker.halt.left);
}

/// Whether the walk must end with this stride, however much of it is left.
#[inline]
pub fn is_stopped(walker: &Walker, settings: &WalkSettings) -> bool {
    let end = &walker.drop_start;
    let way = max_norm(end.position - walker.stride_start.position);
    end.contacts == settings.max_collisions as usize
        || end.waypoints > MAX_WAYPOINTS
        || end.at_boundary
        || way <= margin(settings, end.position)
}

#[inline]
pub fn end_advance(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    // A lift is a probe, so the trail cuts its corner.
    if walker.lifted == 0.0 {
        add_waypoint(state);
    }
    let way = state.position - walker.stride_start.position;
    let run = length3(flatten(way, settings.up));
    let depth = max(dot3(way, settings.up), 0.0) + snap_depth(settings, state.position, run);
    (walker.drop_start, walker.drop_depth) = (mark_of(state), depth);
    begin_stage(walker, SNAP, settings.up * -depth);
}

/// How far the ground may be below where a stride of the length `run` began.
#[inline]
pub fn snap_depth(settings: &WalkSettings, position: Float3, run: f32) -> f32 {
    settings.step_height + settings.grade * run + margin(settings, position)
}
