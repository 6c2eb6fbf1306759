//! The swept AABBs by which a batch finds who must wait for whom. Twin: `shaders/motion/swept_aabb.wgsl`.
//!
//! An AABB that holds whatever a mover meets is often far larger than its real path: few are pushed
//! out of anything, and most long moves end at the floor or at a neighbour. So a back end may start
//! with a guess. If anyone *strays* from its AABB, the back end widens it and runs the batch again.

use super::overlap::glide_radius;
use crate::math::{Float3, flatten, largest, max_norm, min};
use crate::records::{EntityRecord, Obb, PRESSURE, Rules, Triangle, WORLD_LIMIT};
use crate::shapes::aabb::{Aabb, bounds_union};
use crate::shapes::entity_aabb::roaming_bounds;

// How much a back end guesses.
/// Nobody can stray.
pub const CERTAIN: u32 = 0;
/// Nobody is pushed far out of an overlap.
pub const NO_DEEP_PUSH: u32 = 1;
/// Nor does a long move get far.
pub const NO_LONG_WAY: u32 = 2;

/// The share of a hull's radius that covers the pushes of a mover in no deep overlap.
const LIKELY_PUSH_OUT: f32 = 0.125;

#[inline]
pub fn likely_push_out(traits: u32, rules: &Rules, optimism: u32) -> f32 {
    let is_sure = optimism == CERTAIN || traits & PRESSURE != 0;
    if is_sure { rules.push_out } else { min(rules.push_out, LIKELY_PUSH_OUT) }
}

#[inline]
pub fn is_long(obb: &Obb, wish: Float3) -> bool {
    max_norm(wish) > 2.0 * obb.span
}

/// A long wish keeps its vertical part, which costs little, since crowds spread out sideways.
#[inline]
pub fn likely_wish(obb: &Obb, wish: Float3, up: Float3, optimism: u32) -> Float3 {
    let level = flatten(wish, up);
    if optimism != NO_LONG_WAY || !is_long(obb, level) {
        return wish;
    }
    (wish - level) + level * (obb.span / max_norm(level))
}

/// An AABB that holds the entity, and all that it can touch, while its origin is in `room`, which
/// is relative to its start.
#[inline]
pub fn swept_aabb_over(pool: &[Triangle], entity: &EntityRecord, room: &Aabb) -> Aabb {
    padded_bounds(pool, entity, room, 3.0)
}

/// An AABB that holds all that mattered to a mover whose origin stayed in `visited`. That is within
/// the [`swept_aabb_over`] of any room that holds `visited`.
#[inline]
pub fn footprint(pool: &[Triangle], entity: &EntityRecord, visited: &Aabb) -> Aabb {
    let room = Aabb { low: visited.low - entity.position, high: visited.high - entity.position };
    padded_bounds(pool, entity, &room, 1.0)
}

#[inline]
fn padded_bounds(pool: &[Triangle], entity: &EntityRecord, room: &Aabb, paddings: f32) -> Aabb {
    let range = Float3::splat(2.0 * WORLD_LIMIT);
    let (low, high) = (room.low.max(-range), room.high.min(range));
    let furthest = entity.position.abs() + low.abs().max(high.abs());
    let padding = paddings * glide_radius(&entity.obb, furthest, Float3::ZERO);
    let spread = (high - low) * 0.5 + Float3::splat(padding);
    roaming_bounds(pool, entity, &entity.obb, (low + high) * 0.5, spread)
}

#[inline]
pub fn has_strayed(swept_aabb: &Aabb, footprint: &Aabb) -> bool {
    largest((swept_aabb.low - footprint.low).max(footprint.high - swept_aabb.high)) > 0.0
}

/// The swept AABB for the next attempt, in which others may have made room for a longer way.
#[inline]
pub fn widened(swept_aabb: &Aabb, footprint: &Aabb) -> Aabb {
    let all = bounds_union(swept_aabb, footprint);
    let spare = (all.high - all.low) * 0.25;
    Aabb { low: all.low - spare, high: all.high + spare }
}
