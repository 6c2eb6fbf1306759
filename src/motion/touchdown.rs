//! Ground snapping: how a stride or a fall ends, on the ground or in the air.
//! Twin: `shaders/motion/touchdown.wgsl`.
//!
//! A stride that ends on the ground has either gained on its wish or not moved at all. That is why
//! no walker shakes under a constant request.

use super::footing::{EDGE, FIRM, Footing, NO_FOOTING, NO_GRIP, STEEP};
use super::glide::{Halt, Plane, is_under};
use super::move_state::{Mark, MoveState, add_waypoint, go_back, mark_of};
use super::stride::{
    can_halve, end_advance, halve_stride, is_stopped, redo_without_steps, stride_wish,
};
use super::tread::begin_probe;
use super::walk_settings::{WalkSettings, is_jump};
use super::walker::{
    DONE, FALL, FALL_SLIDE, FLY, NEXT_STRIDE, SNAP_SLIDE, Walker, begin_stage, feet_height, margin,
};
use crate::math::{Float3, dot3, flatten, length3, max, max_norm, power_of_two, whole_number};
use crate::records::NONE;
use crate::shapes::separation::PARALLEL;

/// A deflected stride gains on its wish if the cosine between them is about this much.
const LEAST_GAIN: f32 = power_of_two(-8);

pub fn probe_landing(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &MoveState,
    footing: &Footing,
) {
    walker.landing = *footing;
    let contact = Plane { point: footing.point, normal: footing.contact_normal };
    let limit = feet_height(settings, state.position) + settings.step_height;
    begin_probe(walker, settings, state, &contact, limit);
}

/// The nose of a step counts as its tread.
pub fn landing_with(walker: &Walker, tread: &Footing) -> Footing {
    if walker.landing.grip == EDGE {
        return walker.landing;
    }
    Footing { obstacle: tread.obstacle, normal: tread.normal, ..walker.landing }
}

#[inline]
pub fn end_snap(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    footing: &Footing,
) {
    if footing.grip == FIRM {
        arrive(walker, settings, state, footing);
    } else if footing.grip >= STEEP {
        probe_landing(walker, settings, state, footing);
    } else {
        slip(walker, settings, state);
    }
}

/// Goes on after a snap that has not ended on the ground.
pub fn slip(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    if state.contacts.len() == walker.drop_start.contacts {
        lose_ground(walker, settings, state);
    } else if walker.lifted > 0.0 && rise_so_far(walker, settings, state) > 0.0 {
        redo_without_steps(walker, settings, state);
    } else {
        // However low its steps, the walker must slide far enough to learn whether it is held.
        begin_slide(walker, settings, state, SNAP_SLIDE, 0.25 * settings.half_width);
    }
}

fn begin_slide(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    stage: u32,
    least: f32,
) {
    let fallen = dot3(walker.drop_start.position - state.position, settings.up);
    state.contacts.truncate(walker.drop_start.contacts);
    begin_stage(walker, stage, settings.up * -max(walker.drop_depth - fallen, least));
}

/// Surfaces that hold the hull between them are ground, with their joint normal.
fn slide_footing(halt: &Halt, footing: &Footing) -> Footing {
    let normal = halt.ledge.normal;
    if footing.grip == FIRM || footing.grip == NO_GRIP || normal == Float3::ZERO {
        return *footing;
    }
    Footing { grip: FIRM, normal, contact_normal: normal, ..*footing }
}

pub fn end_snap_slide(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    halt: &Halt,
    footing: &Footing,
) {
    let ground = slide_footing(halt, footing);
    // The walker would slide back in the air, only to walk up to the same place again.
    let slid = flatten(state.position - walker.drop_start.position, settings.up);
    let wish = stride_wish(walker, settings);
    let is_repelled =
        ground.grip != FIRM && dot3(slid, wish) < -0.25 * max_norm(slid) * max_norm(wish);
    if walker.stride_units > 0 && (is_repelled || !has_gained(walker, settings, state)) {
        stand_still(walker, settings, state);
    } else if ground.grip == FIRM {
        arrive(walker, settings, state, &ground);
    } else {
        lose_ground(walker, settings, state);
    }
}

#[inline]
fn rise_so_far(walker: &Walker, settings: &WalkSettings, state: &MoveState) -> f32 {
    dot3(state.position - walker.stride_start.position, settings.up)
        - margin(settings, state.position)
}

#[inline]
fn has_gained(walker: &Walker, settings: &WalkSettings, state: &MoveState) -> bool {
    let way = flatten(state.position - walker.anchor, settings.up);
    let wish = stride_wish(walker, settings);
    dot3(way, wish) > LEAST_GAIN * max_norm(way) * max_norm(wish)
}

/// Takes the stride back, but for the walls that it met, and ends the walk with one of no length.
fn stand_still(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    walker.stride_start.position = walker.anchor;
    go_back(state, &Mark { contacts: walker.drop_start.contacts, ..walker.stride_start });
    (walker.units_left, walker.stride_units, walker.lifted) = (0, 0, 0.0);
    end_advance(walker, settings, state);
}

/// Whether the way down to the new ground is a step or a slope, and no cliff.
#[inline]
fn is_within_snap(
    walker: &Walker,
    settings: &WalkSettings,
    state: &MoveState,
    to: &Footing,
) -> bool {
    let (from, way) = (&walker.ground, state.position - walker.stride_start.position);
    let (down, ulp) = (from.point - to.point, max(from.ulp, to.ulp));
    let is_step = |normal: Float3| {
        is_under(dot3(down, normal), settings.step_height * dot3(normal, settings.up), ulp)
    };
    // Over a saddle neither plane passes near the other point.
    let is_slope = || {
        is_under(
            -dot3(way, settings.up),
            settings.grade * length3(stride_wish(walker, settings)),
            ulp,
        )
    };
    is_step(settings.up)
        || is_step(from.normal)
        || is_step(to.normal)
        || (!can_halve(walker, settings) && is_slope())
}

/// An entity that is met as a box is never stepped onto, but a tilted one serves as a ramp.
#[inline]
fn has_mounted_box(
    walker: &Walker,
    settings: &WalkSettings,
    state: &MoveState,
    ground: &Footing,
) -> bool {
    let is_level = dot3(ground.normal, settings.up) > PARALLEL;
    ground.obstacle.triangle == NONE
        && (walker.lifted > 0.0 || (is_level && walker.ground.obstacle.triangle != NONE))
        && rise_so_far(walker, settings, state) > 0.0
}

/// Goes on after a stride that has ended on `ground`.
#[inline]
pub fn arrive(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    ground: &Footing,
) {
    let is_deflected = walker.drop_start.contacts > 0
        && walker.stride_units > 0
        && state.position != walker.anchor;
    let has_mounted = walker.stride_units > 0 && has_mounted_box(walker, settings, state, ground);
    if !is_within_snap(walker, settings, state, ground) {
        lose_ground(walker, settings, state);
    } else if has_mounted && walker.lifted > 0.0 {
        redo_without_steps(walker, settings, state);
    } else if has_mounted || (is_deflected && !has_gained(walker, settings, state)) {
        stand_still(walker, settings, state);
    } else {
        walker.ground = *ground;
        end_stride(walker, settings, state);
    }
}

#[inline]
fn count_stride(walker: &mut Walker, settings: &WalkSettings) {
    walker.units_left =
        if is_stopped(walker, settings) { 0 } else { walker.units_left - walker.stride_units };
}

/// What the walker met only because it was snapped down is no collision.
#[inline]
fn end_stride(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    count_stride(walker, settings);
    let fallen = dot3(walker.drop_start.position - state.position, settings.up);
    let free_fall = walker.lifted + settings.fall + margin(settings, state.position);
    if walker.units_left > 0 || settings.fall == 0.0 || fallen > free_fall {
        state.contacts.truncate(walker.drop_start.contacts);
    }
    if walker.units_left == 0 {
        walker.stage = DONE;
    } else {
        add_waypoint(state);
        (walker.stage, walker.anchor) = (NEXT_STRIDE, state.position);
    }
}

/// A shorter stride may find the ground that this one has skipped. Otherwise the rest is flown.
fn lose_ground(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    if !halve_stride(walker, settings, state) {
        go_back(state, &walker.drop_start);
        count_stride(walker, settings);
        begin_flight(walker, settings.unit * whole_number(walker.units_left));
    }
}

#[inline]
pub fn begin_flight(walker: &mut Walker, wish: Float3) {
    walker.ground = NO_FOOTING;
    begin_stage(walker, FLY, wish);
}

#[inline]
pub fn begin_fall(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    add_waypoint(state);
    (walker.drop_start, walker.drop_depth) = (mark_of(state), walker.lifted + settings.fall);
    begin_stage(walker, FALL, settings.up * -walker.drop_depth);
}

/// Nobody lands on a steep face, though a walker may get onto one as it crosses a step.
#[inline]
pub fn end_fall(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    footing: &Footing,
) {
    let is_free = state.contacts.len() == walker.drop_start.contacts;
    if is_free && is_jump(settings) && dot3(settings.wish, footing.contact_normal) > 0.0 {
        // However little a jump has risen, it has left the ground.
        walker.stage = DONE;
    } else if footing.grip == FIRM {
        land(walker, settings, state, footing);
    } else if footing.grip == EDGE {
        probe_landing(walker, settings, state, footing);
    } else {
        slide_on(walker, settings, state);
    }
}

/// Goes on after a fall that has not ended on the ground.
pub fn slide_on(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    if state.contacts.len() == walker.drop_start.contacts {
        walker.stage = DONE;
    } else {
        begin_slide(walker, settings, state, FALL_SLIDE, 0.0);
    }
}

pub fn end_fall_slide(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    halt: &Halt,
    footing: &Footing,
) {
    let ground = slide_footing(halt, footing);
    land(walker, settings, state, if ground.grip == FIRM { &ground } else { &NO_FOOTING });
}

#[inline]
pub fn land(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState, ground: &Footing) {
    if settings.fall == 0.0 {
        state.contacts.truncate(walker.drop_start.contacts);
    }
    (walker.ground, walker.stage) = (*ground, DONE);
}
