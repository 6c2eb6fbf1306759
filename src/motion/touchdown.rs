//! How a stride or a fall ends: on the ground, or in the air. Twin: `shaders/motion/touchdown.wgsl`.
//!
//! A stride that ends on the ground has either gained on its wish or not moved at all. That is why
//! no walker shakes under a constant request.

use super::footing::{EDGE, FIRM, Footing, NO_FOOTING, NO_GRIP, STEEP};
use super::gait::{Gait, is_jump};
use super::glide::{Halt, Plane, is_under};
use super::journey::{Journey, Mark, add_waypoint, go_back, mark_of};
use super::stride::{
    can_halve, end_advance, halve_stride, is_stopped, redo_without_steps, stride_wish,
};
use super::tread::begin_probe;
use super::walker::{
    DONE, FALL, FALL_SLIDE, FLY, NEXT_STRIDE, SNAP_SLIDE, Walker, begin_stage, feet_height, margin,
};
use crate::math::{Float3, dot3, flatten, length3, magnitude, max, power_of_two, whole_number};
use crate::records::NONE;
use crate::shapes::separation::PARALLEL;

/// A deflected stride gains on its wish if the cosine between them is about this much.
const LEAST_GAIN: f32 = power_of_two(-8);

pub fn probe_landing(walker: &mut Walker, gait: &Gait, journey: &Journey, footing: &Footing) {
    walker.landing = *footing;
    let contact = Plane { point: footing.point, normal: footing.contact_normal };
    let limit = feet_height(gait, journey.position) + gait.step_height;
    begin_probe(walker, gait, journey, &contact, limit);
}

/// The nose of a step counts as its tread.
pub fn landing_with(walker: &Walker, tread: &Footing) -> Footing {
    if walker.landing.grip == EDGE {
        return walker.landing;
    }
    Footing { obstacle: tread.obstacle, normal: tread.normal, ..walker.landing }
}

#[inline]
pub fn end_snap(walker: &mut Walker, gait: &Gait, journey: &mut Journey, footing: &Footing) {
    if footing.grip == FIRM {
        arrive(walker, gait, journey, footing);
    } else if footing.grip >= STEEP {
        probe_landing(walker, gait, journey, footing);
    } else {
        slip(walker, gait, journey);
    }
}

/// The snap has not ended on the ground.
pub fn slip(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    if journey.contacts.len() == walker.drop_start.contacts {
        lose_ground(walker, gait, journey);
    } else if walker.lifted > 0.0 && journey_rise(walker, gait, journey) > 0.0 {
        redo_without_steps(walker, gait, journey);
    } else {
        // However low its steps, it must slide far enough to learn whether it is held.
        begin_slide(walker, gait, journey, SNAP_SLIDE, 0.25 * gait.half_width);
    }
}

fn begin_slide(walker: &mut Walker, gait: &Gait, journey: &mut Journey, stage: u32, least: f32) {
    let fallen = dot3(walker.drop_start.position - journey.position, gait.up);
    journey.contacts.truncate(walker.drop_start.contacts);
    begin_stage(walker, stage, gait.up * -max(walker.drop_depth - fallen, least));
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
    gait: &Gait,
    journey: &mut Journey,
    halt: &Halt,
    footing: &Footing,
) {
    let ground = slide_footing(halt, footing);
    // It would slide back in the air, only to walk up to the same place again.
    let slid = flatten(journey.position - walker.drop_start.position, gait.up);
    let wish = stride_wish(walker, gait);
    let is_repelled =
        ground.grip != FIRM && dot3(slid, wish) < -0.25 * magnitude(slid) * magnitude(wish);
    if walker.stride_units > 0 && (is_repelled || !has_gained(walker, gait, journey)) {
        stand_still(walker, gait, journey);
    } else if ground.grip == FIRM {
        arrive(walker, gait, journey, &ground);
    } else {
        lose_ground(walker, gait, journey);
    }
}

#[inline]
fn journey_rise(walker: &Walker, gait: &Gait, journey: &Journey) -> f32 {
    dot3(journey.position - walker.stride_start.position, gait.up) - margin(gait, journey.position)
}

#[inline]
fn has_gained(walker: &Walker, gait: &Gait, journey: &Journey) -> bool {
    let way = flatten(journey.position - walker.anchor, gait.up);
    let wish = stride_wish(walker, gait);
    dot3(way, wish) > LEAST_GAIN * magnitude(way) * magnitude(wish)
}

/// Takes the stride back, but for the walls that it met, and ends the walk with one of no length.
fn stand_still(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    walker.stride_start.position = walker.anchor;
    go_back(journey, &Mark { contacts: walker.drop_start.contacts, ..walker.stride_start });
    (walker.units_left, walker.stride_units, walker.lifted) = (0, 0, 0.0);
    end_advance(walker, gait, journey);
}

/// Whether the way down to the new ground is a step or a slope, and no cliff.
#[inline]
fn is_within_snap(walker: &Walker, gait: &Gait, journey: &Journey, to: &Footing) -> bool {
    let (from, way) = (&walker.ground, journey.position - walker.stride_start.position);
    let (down, step) = (from.point - to.point, max(from.step, to.step));
    let is_step = |normal: Float3| {
        is_under(dot3(down, normal), gait.step_height * dot3(normal, gait.up), step)
    };
    // Over a saddle neither plane passes near the other point.
    let is_slope =
        || is_under(-dot3(way, gait.up), gait.grade * length3(stride_wish(walker, gait)), step);
    is_step(gait.up)
        || is_step(from.normal)
        || is_step(to.normal)
        || (!can_halve(walker, gait) && is_slope())
}

/// An entity that is met as a box is never stepped onto, but a tilted one serves as a ramp.
#[inline]
fn has_mounted_box(walker: &Walker, gait: &Gait, journey: &Journey, ground: &Footing) -> bool {
    let is_level = dot3(ground.normal, gait.up) > PARALLEL;
    ground.obstacle.triangle == NONE
        && (walker.lifted > 0.0 || (is_level && walker.ground.obstacle.triangle != NONE))
        && journey_rise(walker, gait, journey) > 0.0
}

/// The stride has ended on `ground`.
#[inline]
pub fn arrive(walker: &mut Walker, gait: &Gait, journey: &mut Journey, ground: &Footing) {
    let is_deflected = walker.drop_start.contacts > 0
        && walker.stride_units > 0
        && journey.position != walker.anchor;
    let has_mounted = walker.stride_units > 0 && has_mounted_box(walker, gait, journey, ground);
    if !is_within_snap(walker, gait, journey, ground) {
        lose_ground(walker, gait, journey);
    } else if has_mounted && walker.lifted > 0.0 {
        redo_without_steps(walker, gait, journey);
    } else if has_mounted || (is_deflected && !has_gained(walker, gait, journey)) {
        stand_still(walker, gait, journey);
    } else {
        walker.ground = *ground;
        end_stride(walker, gait, journey);
    }
}

#[inline]
fn count_stride(walker: &mut Walker, gait: &Gait) {
    walker.units_left =
        if is_stopped(walker, gait) { 0 } else { walker.units_left - walker.stride_units };
}

/// What the walker met only because it was snapped down is no collision.
#[inline]
fn end_stride(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    count_stride(walker, gait);
    let fallen = dot3(walker.drop_start.position - journey.position, gait.up);
    let free_fall = walker.lifted + gait.fall + margin(gait, journey.position);
    if walker.units_left > 0 || gait.fall == 0.0 || fallen > free_fall {
        journey.contacts.truncate(walker.drop_start.contacts);
    }
    if walker.units_left == 0 {
        walker.stage = DONE;
    } else {
        add_waypoint(journey);
        (walker.stage, walker.anchor) = (NEXT_STRIDE, journey.position);
    }
}

/// A shorter stride may find the ground that this one has skipped. Otherwise the rest is flown.
fn lose_ground(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    if !halve_stride(walker, gait, journey) {
        go_back(journey, &walker.drop_start);
        count_stride(walker, gait);
        begin_flight(walker, gait.unit * whole_number(walker.units_left));
    }
}

#[inline]
pub fn begin_flight(walker: &mut Walker, wish: Float3) {
    walker.ground = NO_FOOTING;
    begin_stage(walker, FLY, wish);
}

#[inline]
pub fn begin_fall(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    add_waypoint(journey);
    (walker.drop_start, walker.drop_depth) = (mark_of(journey), walker.lifted + gait.fall);
    begin_stage(walker, FALL, gait.up * -walker.drop_depth);
}

/// Nobody lands on a steep face, though a walker may get onto one as it crosses a step.
#[inline]
pub fn end_fall(walker: &mut Walker, gait: &Gait, journey: &mut Journey, footing: &Footing) {
    let is_free = journey.contacts.len() == walker.drop_start.contacts;
    if is_free && is_jump(gait) && dot3(gait.wish, footing.contact_normal) > 0.0 {
        // However little a jump has risen, it has left the ground.
        walker.stage = DONE;
    } else if footing.grip == FIRM {
        land(walker, gait, journey, footing);
    } else if footing.grip == EDGE {
        probe_landing(walker, gait, journey, footing);
    } else {
        slide_on(walker, gait, journey);
    }
}

/// The fall has not ended on the ground.
pub fn slide_on(walker: &mut Walker, gait: &Gait, journey: &mut Journey) {
    if journey.contacts.len() == walker.drop_start.contacts {
        walker.stage = DONE;
    } else {
        begin_slide(walker, gait, journey, FALL_SLIDE, 0.0);
    }
}

pub fn end_fall_slide(
    walker: &mut Walker,
    gait: &Gait,
    journey: &mut Journey,
    halt: &Halt,
    footing: &Footing,
) {
    let ground = slide_footing(halt, footing);
    land(walker, gait, journey, if ground.grip == FIRM { &ground } else { &NO_FOOTING });
}

#[inline]
pub fn land(walker: &mut Walker, gait: &Gait, journey: &mut Journey, ground: &Footing) {
    if gait.fall == 0.0 {
        journey.contacts.truncate(walker.drop_start.contacts);
    }
    (walker.ground, walker.stage) = (*ground, DONE);
}
