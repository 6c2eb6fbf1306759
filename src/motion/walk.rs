//! The character controller: a whole walk, from depenetration through all its stages.
//! Twin: `shaders/motion/walk.wgsl`.

use super::depenetration::{
    begin_depenetration, end_push, must_push, push_slide, renew_depenetration,
};
use super::footing::{FIRM, Footing, NO_FOOTING, NO_GRIP, STEEP, find_footing};
use super::glide::{Halt, glide};
use super::move_state::{MoveState, end_move, forget_since, go_back, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{Deepest, NO_OVERLAPS, Shortlist, gather_candidates};
use super::penetration::GRAZE;
use super::stride::{
    begin_lift, begin_stride, end_advance, end_lift, face_ledge, next_stride_units, refuse_ledge,
    snap_depth,
};
use super::sweep::contact_with;
use super::swept_aabb::{likely_push_out, likely_wish, swept_aabb_over};
use super::touchdown::{
    arrive, begin_fall, begin_flight, end_fall, end_fall_slide, end_snap, end_snap_slide, land,
    landing_with, probe_landing, slide_on, slip,
};
use super::tread::{TREAD, UNDECIDED, end_try, probe_across, probe_down};
use super::walk_settings::{UPRIGHT, WalkSettings, is_jump, walk_room, walk_settings};
use super::walker::{
    ADVANCE, DONE, FALL, FLY, LIFT, NEXT_STRIDE, PROBE_ACROSS, PROBE_DOWN, PROBE_UP, SINK, SNAP,
    SNAP_SLIDE, START, Walker, begin_stage, begin_walker, stage_feeler, stage_slide,
};
use crate::math::{Float3, NEGLIGIBLE, dot3, flatten, flush, length3, whole_number};
use crate::records::{
    EntityRecord, GROUNDED, Outcome, Rules, Triangle, WAS_AIRBORNE, WAS_BLOCKED, WAS_GROUNDED,
    WalkRecord,
};
use crate::shapes::aabb::Aabb;
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};

/// The swept AABB, which holds the entity throughout the walk and all its probes.
pub fn walk_aabb(
    pool: &[Triangle],
    entity: &EntityRecord,
    request: &WalkRecord,
    rules: &Rules,
    optimism: u32,
) -> Aabb {
    let hull = ellipsoid_in(&entity.obb);
    let settings = walk_settings(&hull, request, rules);
    let wish = likely_wish(&entity.obb, settings.wish, rules.up, optimism);
    let push_out = likely_push_out(entity.traits, rules, optimism);
    swept_aabb_over(pool, entity, &walk_room(&hull, entity.position, &settings, wish, push_out))
}

pub fn run_walk(
    world: &impl Surroundings,
    entity: &EntityRecord,
    request: &WalkRecord,
    rules: &Rules,
    state: &mut MoveState,
) -> Outcome {
    let hull = ellipsoid_in(&entity.obb);
    let settings = walk_settings(&hull, request, rules);
    let origin = state.position;
    let room = walk_room(&hull, origin, &settings, settings.wish, rules.push_out);
    let mut walker =
        begin_walker(&settings, origin, Aabb { low: origin + room.low, high: origin + room.high });
    let mut depenetration = begin_depenetration(&hull, entity, settings.wish, rules, true);
    let mut shortlist = Shortlist::default();
    let mut overlaps = NO_OVERLAPS;
    let mut halt = Halt::default();
    loop {
        let start = mark_of(state);
        let mut is_pushed = false;
        if walker.stage == START || walker.stage == NEXT_STRIDE {
            let [wish, rise, drop] = likely_path(&walker, &settings, entity.traits);
            overlaps =
                gather_candidates(world, &hull, start.position, wish, [rise, drop], &mut shortlist);
            if is_graze_of_step(&overlaps.polygon, &settings) {
                overlaps.polygon.measure = 0.0;
            }
            is_pushed = must_push(world, &mut depenetration, &hull, start.position, &overlaps);
        }
        if !is_pushed {
            let feeler = stage_feeler(&walker, &settings, start.position, &halt);
            let mut footing = NO_FOOTING;
            if feeler.toward != Float3::ZERO {
                footing = find_footing(world, &hull, &shortlist, &feeler);
            }
            next_stage(&mut walker, &settings, &hull, state, (&halt, &footing), entity.traits);
            if walker.stage == DONE {
                break;
            }
            if walker.stage == NEXT_STRIDE {
                // Like strides round alike, which would add up to sinking into a slope.
                renew_depenetration(&mut depenetration, walker.room);
                continue;
            }
        }
        let slide = if is_pushed {
            push_slide(&depenetration, &overlaps)
        } else {
            stage_slide(&walker, &settings, state, &overlaps)
        };
        halt = glide(world, &hull, &shortlist, &slide, state);
        if is_pushed {
            end_push(&mut depenetration, state, &start);
            if depenetration.is_deep {
                walker.anchor = state.position;
            }
        }
    }

    let Footing { grip, obstacle, point, normal, .. } = walker.ground;
    let status = if grip == NO_GRIP { WAS_AIRBORNE } else { GROUNDED | WAS_GROUNDED };
    let blocked = if is_blocked(&settings, state.position - origin) {
        !entity.traits & WAS_BLOCKED
    } else {
        0
    };
    let outcome = end_move(state, status | blocked | depenetration.pressure, Float3::ZERO);
    if grip != NO_GRIP {
        state.contacts.push(contact_with(obstacle, point, normal));
    }
    outcome
}

/// Whether it has made less than an eighth of its level way.
#[inline]
fn is_blocked(settings: &WalkSettings, made: Float3) -> bool {
    let way = flatten(settings.wish, settings.up);
    flush(dot3(made, way)) < flush(0.125 * dot3(way, way))
}

/// A stride that goes into a step by no more than a graze does not halt there. To undo that graze
/// would keep a slow walker before the step for ever.
#[inline]
fn is_graze_of_step(deepest: &Deepest, settings: &WalkSettings) -> bool {
    let lift = dot3(deepest.normal, settings.up);
    let is_ahead = dot3(flatten(deepest.normal, settings.up), settings.unit) < -NEGLIGIBLE;
    deepest.depth <= GRAZE * deepest.ulp && UPRIGHT < lift && lift < settings.min_z && is_ahead
}

/// The glide, the rise and the drop to gather candidates for. A glide that leaves them finds its own.
#[inline]
fn likely_path(walker: &Walker, settings: &WalkSettings, traits: u32) -> [Float3; 3] {
    if walker.stage == START && (traits & WAS_GROUNDED == 0 || is_jump(settings)) {
        let fall = if settings.fall < settings.size { settings.fall } else { 0.0 };
        return [settings.wish, Float3::ZERO, settings.up * -fall];
    }
    let stride = settings.unit * whole_number(next_stride_units(walker));
    // As a rule the snap ends on the slope that the stride is on, long before its full depth.
    let rise = settings.up * (settings.grade * length3(stride));
    [stride, rise, -rise]
}

/// `halt` is how the stage's glide ended, and `footing` what the hull touches there.
#[inline]
fn next_stage(
    walker: &mut Walker,
    settings: &WalkSettings,
    hull: &Ellipsoid,
    state: &mut MoveState,
    (halt, footing): (&Halt, &Footing),
    traits: u32,
) {
    match walker.stage {
        START => begin_walk(walker, settings, state, footing, traits),
        NEXT_STRIDE => begin_stride(walker, settings, state),
        SINK => end_sink(walker, settings, state, footing),
        ADVANCE if halt.ledge.normal == Float3::ZERO => end_advance(walker, settings, state),
        ADVANCE => face_ledge(walker, settings, state, halt, footing),
        LIFT => end_lift(walker, settings, state),
        SNAP => end_snap(walker, settings, state, footing),
        SNAP_SLIDE => end_snap_slide(walker, settings, state, halt, footing),
        FLY => begin_fall(walker, settings, state),
        FALL => end_fall(walker, settings, state, footing),
        PROBE_UP => probe_across(walker, settings, hull, state),
        PROBE_ACROSS => probe_down(walker, settings, state),
        PROBE_DOWN => end_probe(walker, settings, state, footing),
        _ => end_fall_slide(walker, settings, state, halt, footing),
    }
}

/// Whatever a grounded walker rests on was found to be ground by its last walk. If it has been put
/// somewhere since, it must find that out first.
#[inline]
fn begin_walk(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &MoveState,
    footing: &Footing,
    traits: u32,
) {
    let was_grounded = traits & WAS_GROUNDED != 0;
    if is_jump(settings) {
        begin_flight(walker, settings.wish);
    } else if footing.grip == FIRM || (was_grounded && footing.grip != NO_GRIP) {
        walker.ground = *footing;
        begin_stride(walker, settings, state);
    } else if was_grounded {
        walker.drop_start = mark_of(state);
        begin_stage(walker, SINK, settings.up * -snap_depth(settings, state.position, 0.0));
    } else if footing.grip >= STEEP && traits & WAS_AIRBORNE == 0 {
        probe_landing(walker, settings, state, footing);
    } else {
        begin_flight(walker, settings.wish);
    }
}

fn end_sink(
    walker: &mut Walker,
    settings: &WalkSettings,
    state: &mut MoveState,
    footing: &Footing,
) {
    if footing.grip == NO_GRIP {
        go_back(state, &walker.drop_start);
        begin_flight(walker, settings.wish);
    } else {
        forget_since(state, &walker.drop_start);
        (walker.ground, walker.anchor) = (*footing, state.position);
        begin_stride(walker, settings, state);
    }
}

/// Goes on with the stage that wanted to know of a tread.
fn end_probe(walker: &mut Walker, settings: &WalkSettings, state: &mut MoveState, tread: &Footing) {
    let verdict = end_try(walker, settings, state, tread);
    if verdict == UNDECIDED {
        return;
    }
    let ground = landing_with(walker, tread);
    match (walker.probe.cause, verdict == TREAD) {
        (ADVANCE, true) => begin_lift(walker, settings, state, tread),
        (ADVANCE, false) => refuse_ledge(walker, settings, state),
        (SNAP, true) => arrive(walker, settings, state, &ground),
        (SNAP, false) => slip(walker, settings, state),
        (FALL, true) => land(walker, settings, state, &ground),
        (FALL, false) => slide_on(walker, settings, state),
        (_, true) => {
            walker.ground = ground;
            begin_stride(walker, settings, state);
        }
        (_, false) => begin_flight(walker, settings.wish),
    }
}
