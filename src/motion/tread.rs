//! Stair stepping: the probes that tell a step from a wall. Twin: `shaders/motion/tread.wgsl`.
//!
//! A steep contact belongs to a step if there is a *tread* beyond it: a place, no higher than a
//! step, where the hull rests on something walkable. The probe tries a few places, each further
//! than the last, by sweeping the hull up, across and down. So noses of any shape are steps, and
//! ledges that are too narrow for this hull are not.

use super::footing::{FIRM, Footing, NO_GRIP, SUPPORT};
use super::glide::{Plane, is_under};
use super::move_state::{MoveState, forget_since, go_back, mark_of};
use super::walk_settings::WalkSettings;
use super::walker::{
    PROBE_ACROSS, PROBE_DOWN, PROBE_UP, Probe, Walker, begin_stage, margin, rise_to,
};
use crate::math::{Float3, TINY, dot3, flatten, max, min, normalize3, power_of_two, smallest};
use crate::shapes::ellipsoid::{Ellipsoid, support_point};

const MAX_TRIES: u32 = 5;

/// The first try's overshoot, as a share of half the hull's width, and its growth from try to try.
const FIRST_OVERSHOOT: f32 = power_of_two(-5);
const OVERSHOOT_GROWTH: f32 = 2.5;

// What a try has shown.
pub const UNDECIDED: u32 = 0;
pub const TREAD: u32 = 1;
pub const WALL: u32 = 2;

pub fn begin_probe(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &MoveState,
    contact: &Plane,
    limit: f32,
) {
    let height = dot3(contact.point, settings.up);
    walker.probe = Probe {
        cause: walker.stage,
        start: mark_of(state),
        first_height: height,
        top: height,
        limit,
        contact: *contact,
        direction: normalize3(-flatten(contact.normal, settings.up)),
        tries: 0,
        overshoot: max(
            FIRST_OVERSHOOT * settings.half_width,
            2.0 * margin(settings, state.position),
        ),
        try_start: state.position,
        is_clear: false,
    };
    // The first try rises no further than it must, so that it fits under a low lintel.
    begin_stage(walker, PROBE_UP, rise_to(settings, state.position, height, 0.0));
}

/// Goes to where the contact, if it were a sharp edge, would meet the hull at a walkable slant.
pub fn probe_across(
    walker: &mut Walker,
    settings: &WalkSettings,
    hull: &Ellipsoid,
    state: &mut MoveState,
) {
    let Probe { start, contact, direction, overshoot, .. } = walker.probe;
    forget_since(state, &start);
    let flank = support_point(hull, normalize3(direction * settings.grade - settings.up));
    let ahead = dot3((contact.point - state.position) - (hull.obb.offset + flank), direction);
    // The probe stays within the hull's width of its start. The walk's room would allow more, but
    // then the verdict on a place would depend on the request.
    let gone = flatten(state.position - start.position, settings.up).abs();
    let width = flatten(hull.extent, settings.up) + settings.up;
    let free =
        (width - gone).max(Float3::ZERO).zip(direction.abs(), |free, by| free / max(by, TINY));
    let distance = min(max(ahead, 0.0) + overshoot, smallest(free));
    begin_stage(walker, PROBE_ACROSS, direction * distance);
}

pub fn probe_down(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState) {
    let start = walker.probe.start;
    walker.probe.is_clear = state.contacts.len() == start.contacts;
    forget_since(state, &start);
    let depth = dot3(state.position - start.position, settings.up) + settings.step_height;
    begin_stage(walker, PROBE_DOWN, settings.up * -(depth + margin(settings, state.position)));
}

/// Either begins the next try, or goes back to where the probe began and returns its verdict.
pub fn end_try(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    footing: &Footing,
) -> u32 {
    let probe = &mut walker.probe;
    let position = state.position;
    let height = dot3(footing.point, settings.up);
    let has_advanced =
        dot3(position - probe.try_start, probe.direction) > margin(settings, position);
    // Ground that is lower than the contact counts if the hull got there over it, and not around it.
    let is_tread = footing.grip == FIRM
        && has_advanced
        && is_under(height, probe.limit, footing.ulp)
        && (probe.is_clear || is_under(probe.first_height, height, footing.ulp));
    let is_hopeless = footing.grip == NO_GRIP
        || footing.grip == SUPPORT
        || (probe.tries > 0 && !has_advanced)
        || probe.tries + 1 == MAX_TRIES;
    probe.top = max(probe.top, height);
    if is_tread || is_hopeless {
        go_back(state, &probe.start);
        return if is_tread { TREAD } else { WALL };
    }

    forget_since(state, &probe.start);
    if footing.grip != FIRM {
        probe.contact = Plane { point: footing.point, normal: footing.contact_normal };
        let direction = normalize3(-flatten(footing.contact_normal, settings.up));
        if dot3(direction, probe.direction) > 0.5 {
            probe.direction = direction;
        }
    }
    (probe.tries, probe.try_start) = (probe.tries + 1, position);
    probe.overshoot *= OVERSHOOT_GROWTH;
    let rise = rise_to(settings, position, probe.limit, footing.ulp);
    begin_stage(walker, PROBE_UP, rise);
    UNDECIDED
}
