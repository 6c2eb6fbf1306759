//! A whole move: out of any overlap first, then on its way. Twin: `shaders/motion/mover.wgsl`.

use super::escape::{begin_escape, end_push, must_push, push_course};
use super::glide::{Course, LEVEL, course_along, glide};
use super::journey::{Journey, Mark, end_journey, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{Overlaps, Shortlist, glide_radius, survey};
use super::reach::{NO_LONG_WAY, is_long, likely_push_out, likely_wish, reach_over};
use crate::math::{Float3, dot3, flatten, length3, tidy3};
use crate::records::{
    EntityRecord, GLIDE, KEEP_HEIGHT, MoveRecord, Obb, Outcome, Rules, Triangle, WAS_AIRBORNE,
    WAS_GROUNDED,
};
use crate::shapes::bounds::{Bounds, bounds_around};
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};
use crate::shapes::obb::to_world;

/// An entity's place in the serial order of a batch. Every step is invertible, so it is unique.
#[inline]
pub fn turn_of(entity: u32, seed: u32) -> u32 {
    let mut hash = entity.wrapping_add(seed.wrapping_mul(0x9e37_79b9));
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
    hash ^ (hash >> 16)
}

#[inline]
pub fn wish_of(obb: &Obb, relative: Float3, absolute: Float3) -> Float3 {
    tidy3(to_world(obb, relative) + absolute)
}

/// Bounds that hold the entity throughout the move.
#[inline]
pub fn move_reach(
    pool: &[Triangle],
    entity: &EntityRecord,
    request: &MoveRecord,
    rules: &Rules,
    optimism: u32,
) -> Bounds {
    let obb = &entity.obb;
    let wish = wish_of(obb, request.relative, request.absolute);
    let half = likely_wish(obb, wish, rules.up, optimism) * 0.5;
    let mut spread = half.abs();
    if request.filtering.mode & GLIDE != 0 {
        let is_guess = optimism == NO_LONG_WAY && is_long(obb, wish);
        let way = if is_guess { flatten(half, rules.up) * 2.0 } else { wish };
        spread = spread.max(Float3::splat(glide_radius(obb, entity.position, way)));
    }
    let push = ellipsoid_in(obb).extent * likely_push_out(entity.traits, rules, optimism);
    reach_over(pool, entity, &bounds_around(half, spread + push, 0.0))
}

#[inline]
pub fn run_move(
    world: &impl Surroundings,
    entity: &EntityRecord,
    request: &MoveRecord,
    rules: &Rules,
    journey: &mut Journey,
) -> Outcome {
    let hull = ellipsoid_in(&entity.obb);
    let wish = wish_of(&entity.obb, request.relative, request.absolute);
    let mut escape = begin_escape(&hull, entity, wish, rules, request.filtering.mode & GLIDE != 0);
    let mut shortlist = Shortlist::default();
    loop {
        let start = mark_of(journey);
        let overlaps =
            survey(world, &hull, start.position, wish, [Float3::ZERO; 2], &mut shortlist);
        let is_pushed = must_push(world, &mut escape, &hull, start.position, &overlaps);
        let course = if is_pushed {
            push_course(&escape, &overlaps)
        } else {
            travel_course(wish, request, rules, &overlaps)
        };
        glide(world, &hull, &shortlist, &course, journey);
        if !is_pushed {
            break;
        }
        end_push(&mut escape, journey, &start);
    }
    // A walker that is shoved sideways still knows its ground.
    let is_level = dot3(journey.position - entity.position, rules.up) == 0.0;
    let kept = if is_level { entity.traits & (WAS_GROUNDED | WAS_AIRBORNE) } else { 0 };
    let bounce = bounce_of(wish, journey);
    end_journey(journey, kept | escape.pressure, bounce)
}

#[inline]
fn travel_course(wish: Float3, request: &MoveRecord, rules: &Rules, overlaps: &Overlaps) -> Course {
    let mode = request.filtering.mode;
    let max_collisions: u32 = if mode & GLIDE != 0 { rules.max_collisions } else { 1 };
    Course {
        manner: if mode & KEEP_HEIGHT != 0 { LEVEL } else { 0 },
        up: rules.up,
        min_z: request.min_z,
        friction: request.friction,
        ..course_along(wish, max_collisions, overlaps)
    }
}

#[inline]
fn bounce_of(wish: Float3, journey: &Journey) -> Float3 {
    if journey.contacts.is_empty() {
        return Float3::ZERO;
    }
    let normal = journey.contacts[0].normal;
    tidy3((wish - normal * (2.0 * dot3(wish, normal))) * (1.0 / length3(wish)))
}
