//! A whole move: depenetration first, and then collide and slide.
//! Twin: `shaders/motion/mover.wgsl`.

use super::depenetration::{begin_depenetration, end_push, must_push, push_slide};
use super::glide::{LEVEL, SlideSettings, glide, slide_along};
use super::move_state::{MoveState, end_move, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{Overlaps, Shortlist, gather_candidates, glide_radius};
use super::swept_aabb::{NO_LONG_WAY, is_long, likely_push_out, likely_wish, swept_aabb_over};
use crate::math::{Float3, dot3, flatten, flush3, length3};
use crate::records::{
    EntityRecord, GLIDE, KEEP_HEIGHT, MoveRecord, Obb, Outcome, Rules, Triangle, WAS_AIRBORNE,
    WAS_GROUNDED,
};
use crate::shapes::aabb::{Aabb, bounds_around};
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::obb::to_world;

/// An entity's rank, which is its place in the serial order of a batch and the API's `turn`. Every
/// step of this hash is invertible, so the rank is unique.
#[inline]
pub fn rank_of(entity: u32, seed: u32) -> u32 {
    let mut hash = entity.wrapping_add(seed.wrapping_mul(0x9e37_79b9));
    hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
    hash ^ (hash >> 16)
}

#[inline]
pub fn wish_of(obb: &Obb, relative: Float3, absolute: Float3) -> Float3 {
    flush3(to_world(obb, relative) + absolute)
}

/// The swept AABB, which holds the entity throughout the move.
#[inline]
pub fn move_aabb(
    pool: &[Triangle],
    entity: &EntityRecord,
    request: &MoveRecord,
    rules: &Rules,
    optimism: u32,
) -> Aabb {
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
    swept_aabb_over(pool, entity, &bounds_around(half, spread + push, 0.0))
}

#[inline]
pub fn run_move(
    world: &impl Surroundings,
    entity: &EntityRecord,
    request: &MoveRecord,
    rules: &Rules,
    state: &mut MoveState,
) -> Outcome {
    let hull = ellipsoid_in(&entity.obb);
    let wish = wish_of(&entity.obb, request.relative, request.absolute);
    let mut depenetration =
        begin_depenetration(&hull, entity, wish, rules, request.filtering.mode & GLIDE != 0);
    let mut shortlist = Shortlist::default();
    loop {
        let start = mark_of(state);
        let overlaps = gather_candidates(
            world,
            &hull,
            start.position,
            wish,
            [Float3::ZERO; 2],
            &mut shortlist,
        );
        let is_pushed = must_push(world, &mut depenetration, &hull, start.position, &overlaps);
        let slide = if is_pushed {
            push_slide(&depenetration, &overlaps)
        } else {
            travel_slide(wish, request, rules, &overlaps)
        };
        glide(world, &hull, &shortlist, &slide, state);
        if !is_pushed {
            break;
        }
        end_push(&mut depenetration, state, &start);
    }
    // A walker that is shoved sideways still knows its ground.
    let is_level = dot3(state.position - entity.position, rules.up) == 0.0;
    let kept = if is_level { entity.traits & (WAS_GROUNDED | WAS_AIRBORNE) } else { 0 };
    let bounce = bounce_of(wish, state);
    end_move(state, kept | depenetration.pressure, bounce)
}

#[inline]
fn travel_slide(
    wish: Float3,
    request: &MoveRecord,
    rules: &Rules,
    overlaps: &Overlaps,
) -> SlideSettings {
    let mode = request.filtering.mode;
    let max_collisions: u32 = if mode & GLIDE != 0 { rules.max_collisions } else { 1 };
    SlideSettings {
        manner: if mode & KEEP_HEIGHT != 0 { LEVEL } else { 0 },
        up: rules.up,
        min_z: request.min_z,
        friction: request.friction,
        ..slide_along(wish, max_collisions, overlaps)
    }
}

#[inline]
fn bounce_of(wish: Float3, state: &MoveState) -> Float3 {
    if state.contacts.is_empty() {
        return Float3::ZERO;
    }
    let normal = state.contacts[0].normal;
    flush3((wish - normal * (2.0 * dot3(wish, normal))) * (1.0 / length3(wish)))
}
