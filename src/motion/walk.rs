//! A whole walk: out of any overlap, then stage by stage. Twin: `shaders/motion/walk.wgsl`.

use super::escape::{Escape, begin_escape, end_push, must_push, push_course, renew_escape};
use super::footing::{FIRM, Footing, NO_FOOTING, NO_GRIP, STEEP, find_footing};
use super::gait::{Gait, UPRIGHT, gait_of, is_jump, walk_room};
use super::glide::{Halt, glide};
use super::journey::{Journey, end_journey, forget_since, go_back, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{Deepest, NO_OVERLAPS, Overlaps, Shortlist, survey};
use super::reach::{likely_push_out, likely_wish, reach_over};
use super::slack::GRAZE;
use super::stride::{
    begin_lift, begin_stride, end_advance, end_lift, face_ledge, next_stride_units, refuse_ledge,
    snap_depth,
};
use super::sweep::contact_with;
use super::touchdown::{
    arrive, begin_fall, begin_flight, end_fall, end_fall_slide, end_snap, end_snap_slide, land,
    landing_with, probe_landing, slide_on, slip,
};
use super::tread::{TREAD, UNDECIDED, end_try, probe_across, probe_down};
use super::walker::{
    ADVANCE, DONE, FALL, FLY, LIFT, NEXT_STRIDE, PROBE_ACROSS, PROBE_DOWN, PROBE_UP, SINK, SNAP,
    SNAP_SLIDE, START, Walker, begin_stage, begin_walker, stage_course, stage_feeler,
};
use crate::math::{Float3, NEGLIGIBLE, dot3, flatten, length3, whole_number};
use crate::records::{
    EntityRecord, GROUNDED, Outcome, Rules, Triangle, WAS_AIRBORNE, WAS_GROUNDED, WalkRecord,
};
use crate::shapes::bounds::Bounds;
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};

/// Bounds that hold the entity throughout the walk and all its probes.
pub fn walk_reach(
    pool: &[Triangle],
    entity: &EntityRecord,
    request: &WalkRecord,
    rules: &Rules,
    optimism: u32,
) -> Bounds {
    let hull = ellipsoid_in(&entity.obb);
    let gait = gait_of(&hull, request, rules);
    let wish = likely_wish(&entity.obb, gait.wish, rules.up, optimism);
    let push_out = likely_push_out(entity.traits, rules, optimism);
    reach_over(pool, entity, &walk_room(&hull, entity.position, &gait, wish, push_out))
}

pub fn run_walk(
    world: &impl Surroundings,
    entity: &EntityRecord,
    request: &WalkRecord,
    rules: &Rules,
    journey: &mut Journey,
) -> Outcome {
    let hull = ellipsoid_in(&entity.obb);
    let gait = gait_of(&hull, request, rules);
    let origin = journey.position;
    let room = walk_room(&hull, origin, &gait, gait.wish, rules.push_out);
    let mut walker =
        begin_walker(&gait, origin, Bounds { low: origin + room.low, high: origin + room.high });
    let mut escape = begin_escape(&hull, entity, gait.wish, rules, true);
    let mut shortlist = Shortlist::default();
    let mut overlaps = NO_OVERLAPS;
    let mut halt = Halt::default();
    loop {
        let start = mark_of(journey);
        let mut is_pushed = false;
        if walker.stage == START || walker.stage == NEXT_STRIDE {
            let [wish, rise, drop] = likely_path(&walker, &gait, start.position, entity.traits);
            overlaps = survey(world, &hull, start.position, wish, [rise, drop], &mut shortlist);
            if is_graze_of_step(&overlaps.polygon, &gait) {
                overlaps.polygon.measure = 0.0;
            }
            is_pushed = must_push(world, &mut escape, &hull, start.position, &overlaps);
        }
        if !is_pushed {
            let feeler = stage_feeler(&walker, &gait, start.position, &halt);
            let mut footing = NO_FOOTING;
            if feeler.toward != Float3::ZERO {
                footing = find_footing(world, &hull, &shortlist, &feeler);
            }
            next_stage(&mut walker, &gait, &hull, journey, (&halt, &footing), entity.traits);
            if walker.stage == DONE {
                break;
            }
            if walker.stage == NEXT_STRIDE {
                // Like strides round alike, which would add up to sinking into a slope.
                renew_escape(&mut escape, walker.room);
                continue;
            }
        }
        let course = if is_pushed {
            push_course(&escape, &overlaps)
        } else {
            stage_course(&walker, &gait, journey, &overlaps)
        };
        halt = glide(world, &hull, &shortlist, &course, journey);
        if is_pushed {
            end_push(&mut escape, journey, &start);
            if escape.is_deep {
                walker.anchor = journey.position;
            }
        }
    }

    let Footing { grip, obstacle, point, normal, .. } = walker.ground;
    let status = if grip == NO_GRIP { WAS_AIRBORNE } else { GROUNDED | WAS_GROUNDED };
    let outcome = end_journey(journey, status | escape.pressure, Float3::ZERO);
    if grip != NO_GRIP {
        journey.contacts.push(contact_with(obstacle, point, normal));
    }
    outcome
}

/// A stride that goes into a step by no more than a graze does not halt there. To undo that graze
/// would keep a slow walker before the step for ever.
#[inline]
fn is_graze_of_step(deepest: &Deepest, gait: &Gait) -> bool {
    let lift = dot3(deepest.normal, gait.up);
    let is_ahead = dot3(flatten(deepest.normal, gait.up), gait.unit) < -NEGLIGIBLE;
    deepest.depth <= GRAZE * deepest.step && UPRIGHT < lift && lift < gait.min_z && is_ahead
}

/// The glide, the rise and the drop to gather candidates for. A glide that leaves them finds its own.
#[inline]
fn likely_path(walker: &Walker, gait: &Gait, position: Float3, traits: u32) -> [Float3; 3] {
    if walker.stage == START && (traits & WAS_GROUNDED == 0 || is_jump(gait)) {
        let fall = if gait.fall < gait.size { gait.fall } else { 0.0 };
        return [gait.wish, Float3::ZERO, gait.up * -fall];
    }
    let stride = gait.unit * whole_number(next_stride_units(walker));
    let run = length3(stride);
    [stride, gait.up * (gait.grade * run), gait.up * -snap_depth(gait, position, run)]
}

/// `halt` is how the stage's glide ended, and `footing` what the hull touches there.
#[inline]
fn next_stage(
    walker: &mut Walker,
    gait: &Gait,
    hull: &Ellipsoid,
    journey: &mut Journey,
    (halt, footing): (&Halt, &Footing),
    traits: u32,
) {
    match walker.stage {
        START => begin_walk(walker, gait, journey, footing, traits),
        NEXT_STRIDE => begin_stride(walker, gait, journey),
        SINK => end_sink(walker, gait, journey, footing),
        ADVANCE if halt.ledge.normal == Float3::ZERO => end_advance(walker, gait, journey),
        ADVANCE => face_ledge(walker, gait, journey, halt, footing),
        LIFT => end_lift(walker, gait, journey),
        SNAP => end_snap(walker, gait, journey, footing),
        SNAP_SLIDE => end_snap_slide(walker, gait, journey, halt, footing),
        FLY => begin_fall(walker, gait, journey),
        FALL => end_fall(walker, gait, journey, footing),
        PROBE_UP => probe_across(walker, gait, hull, journey),
        PROBE_ACROSS => probe_down(walker, gait, journey),
        PROBE_DOWN => end_probe(walker, gait, journey, footing),
        _ => end_fall_slide(walker, gait, journey, halt, footing),
    }
}

/// Whatever a grounded walker rests on was found to be ground by its last walk. If it has been put
/// somewhere since, it must find that out first.
#[inline]
fn begin_walk(walker: &mut Walker, gait: &Gait, journey: &Journey, footing: &Footing, traits: u32) {
    let was_grounded = traits & WAS_GROUNDED != 0;
    if is_jump(gait) {
        begin_flight(walker, gait.wish);
    } else if footing.grip == FIRM || (was_grounded && footing.grip != NO_GRIP) {
        walker.ground = *footing;
        begin_stride(walker, gait, journey);
    } else if was_grounded {
        walker.drop_start = mark_of(journey);
        begin_stage(walker, SINK, gait.up * -snap_depth(gait, journey.position, 0.0));
    } else if footing.grip >= STEEP && traits & WAS_AIRBORNE == 0 {
        probe_landing(walker, gait, journey, footing);
    } else {
        begin_flight(walker, gait.wish);
    }
}

fn end_sink(walker: &mut Walker, gait: &Gait, journey: &mut Journey, footing: &Footing) {
    if footing.grip == NO_GRIP {
        go_back(journey, &walker.drop_start);
        begin_flight(walker, gait.wish);
    } else {
        forget_since(journey, &walker.drop_start);
        (walker.ground, walker.anchor) = (*footing, journey.position);
        begin_stride(walker, gait, journey);
    }
}

/// Goes on with the stage that wanted to know of a tread.
fn end_probe(walker: &mut Walker, gait: &Gait, journey: &mut Journey, tread: &Footing) {
    let verdict = end_try(walker, gait, journey, tread);
    if verdict == UNDECIDED {
        return;
    }
    let ground = landing_with(walker, tread);
    match (walker.probe.cause, verdict == TREAD) {
        (ADVANCE, true) => begin_lift(walker, gait, journey, tread),
        (ADVANCE, false) => refuse_ledge(walker, gait, journey),
        (SNAP, true) => arrive(walker, gait, journey, &ground),
        (SNAP, false) => slip(walker, gait, journey),
        (FALL, true) => land(walker, gait, journey, &ground),
        (FALL, false) => slide_on(walker, gait, journey),
        (_, true) => {
            walker.ground = ground;
            begin_stride(walker, gait, journey);
        }
        (_, false) => begin_flight(walker, gait.wish),
    }
}
