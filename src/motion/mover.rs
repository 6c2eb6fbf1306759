//! A whole move: out of any overlap first, then on its way. Twin: `shaders/motion/mover.wgsl`.

use super::glide::{Course, Journey, glide};
use super::obstacle::Surroundings;
use super::overlap::{Deepest, NO_OVERLAPS, Overlaps, Shortlist, glide_radius, slack_of, survey};
use super::slack::{CORE, Slack};
use crate::math::{Float3, dot3, length3, max, smallest, tidy, tidy3};
use crate::records::{AT_BOUNDARY, EntityRecord, FINISHED, GLIDE, MoveOutcome, MoveRecord, Obb};
use crate::shapes::bounds::{Bounds, bounds_around};
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};
use crate::shapes::obb::{half_sizes, to_world};
use crate::shapes::separation::TOUCHING;

// A move's stages, in order. They share one loop because GPU compilers inline every call.
const LEAVE_POLYGON: u32 = 0;
const LEAVE_BOX: u32 = 1;
const TRAVEL: u32 = 2;

/// An entity's place in the serial order of a batch. Every step is invertible, so it is unique.
#[inline]
pub fn turn_of(entity: u32, seed: u32) -> u32 {
    let mut hash: u32 = entity.wrapping_add(seed.wrapping_mul(0x9e37_79b9));
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
    hash ^ (hash >> 16)
}

#[inline]
fn wish_of(obb: &Obb, request: &MoveRecord) -> Float3 {
    tidy3(to_world(obb, request.relative) + request.absolute)
}

/// Bounds that hold the hull throughout the move, whatever it meets.
#[inline]
pub fn reach_of(entity: &EntityRecord, request: &MoveRecord, push_out: f32) -> Bounds {
    let obb: &Obb = &entity.obb;
    let wish: Float3 = wish_of(obb, request);
    let push: f32 = push_out * smallest(half_sizes(obb));
    // A push rounds like a glide, and the two of them may also raise the float step.
    let rounding: f32 = glide_radius(obb, entity.position, Float3::ZERO);
    let radius: f32 = glide_radius(obb, entity.position, wish) + (push + 2.0 * rounding);
    bounds_around(entity.position + (obb.offset + wish * 0.5), obb.extent, radius)
}

/// `push_out` is the share of the hull's smallest radius by which it may be pushed out of overlaps.
pub fn run_move(
    world: &impl Surroundings,
    entity: &EntityRecord,
    request: &MoveRecord,
    push_out: f32,
) -> MoveOutcome {
    let hull: Ellipsoid = ellipsoid_in(&entity.obb);
    let wish: Float3 = wish_of(&entity.obb, request);
    let gliding: bool = request.mode & GLIDE != 0;
    let mut push_left: f32 = push_out * hull.radius;
    let mut journey: Journey = Journey { position: entity.position, ..Journey::default() };
    let mut shortlist: Shortlist = Shortlist::default();
    let mut overlaps: Overlaps = NO_OVERLAPS;
    let mut surveyed: bool = false;
    for stage in LEAVE_POLYGON..=TRAVEL {
        let start: Float3 = journey.position;
        if !surveyed {
            overlaps = survey(world, &hull, start, wish, &mut shortlist);
            surveyed = true;
        }
        let course: Course = if stage == TRAVEL {
            travel_course(wish, gliding, &overlaps)
        } else {
            let deepest: &Deepest =
                if stage == LEAVE_BOX { &overlaps.boxes } else { &overlaps.polygon };
            if !needs_push(deepest, gliding) {
                continue;
            }
            shortlist.complete = false;
            surveyed = false;
            push_course(deepest, push_left, &overlaps)
        };
        journey = glide(world, &hull, &shortlist, start, &course);
        push_left = max(push_left - length3(journey.position - start), 0.0);
    }
    move_outcome(entity.position, wish, &journey)
}

/// Even without gliding, a mover is lifted out of an overlap that rounding could have made.
/// Otherwise sliding along a slope would add up to sinking through it.
#[inline]
fn needs_push(deepest: &Deepest, gliding: bool) -> bool {
    deepest.measure > 0.0 && (gliding || deepest.depth <= 2.0 * TOUCHING * deepest.step)
}

#[inline]
fn is_pinned(overlaps: &Overlaps) -> bool {
    let deepest: &Deepest = &overlaps.polygon;
    deepest.thickness - deepest.depth < CORE * deepest.step
}

/// A push deepens nothing else, so a squeezed mover does not bounce between two walls.
fn push_course(deepest: &Deepest, allowed: f32, overlaps: &Overlaps) -> Course {
    Course {
        wish: tidy3(deepest.normal * allowed),
        gliding: true,
        slack: Slack { only_buried: true, ..slack_of(overlaps) },
        pinned: is_pinned(overlaps),
        goal: deepest.normal,
        goal_distance: deepest.depth + deepest.step,
    }
}

#[inline]
fn travel_course(wish: Float3, gliding: bool, overlaps: &Overlaps) -> Course {
    Course {
        wish,
        gliding,
        slack: slack_of(overlaps),
        pinned: is_pinned(overlaps),
        goal: Float3::ZERO,
        goal_distance: 0.0,
    }
}

#[inline]
fn move_outcome(start: Float3, wish: Float3, journey: &Journey) -> MoveOutcome {
    let mut bounce: Float3 = Float3::ZERO;
    if journey.contact_count > 0 {
        let normal: Float3 = journey.contacts[0].normal;
        bounce = tidy3((wish - normal * (2.0 * dot3(wish, normal))) * (1.0 / length3(wish)));
    }
    let boundary: u32 = if journey.at_boundary { AT_BOUNDARY } else { 0 };
    MoveOutcome {
        position: journey.position,
        distance: tidy(length3(journey.position - start)),
        bounce,
        status: FINISHED | boundary | journey.contact_count as u32,
        contacts: journey.contacts,
    }
}
