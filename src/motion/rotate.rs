//! A whole rotation: try the new pose, make room, come back. Twin: `shaders/motion/rotate.wgsl`.

use bytemuck::Zeroable;

use super::conflict::{Conflict, find_conflict};
use super::glide::{glide, slide_along};
use super::move_state::{MoveState, end_move, forget_since, go_back, mark_of};
use super::obstacle::Surroundings;
use super::overlap::{
    NO_OVERLAPS, Shortlist, allowed_penetration, gather_candidates, glide_radius,
};
use crate::math::{
    Float3, angles_from_axes, axes_from_angles, compose, dot3, float3, flush3, length3, max,
    max_norm, min, nearest_whole,
};
use crate::records::{
    ABOUT_SELF, ABOUT_WORLD, CORNER, EntityRecord, GLIDE, MEMORY, Obb, Outcome, RotateRecord,
    Stance, TURNED, Triangle,
};
use crate::shapes::aabb::{Aabb, bounds_union};
use crate::shapes::ellipsoid::ellipsoid_in;
use crate::shapes::entity_aabb::roaming_bounds;
use crate::shapes::obb::{axes_of, half_sizes, turned_obb};

/// The most moves away from obstacles, after which a rotation gives up.
const MAX_MOVES: u32 = 4;

/// A sum of angles that passes this loses its whole turns, or a fan would spin away its precision.
const TEN_TURNS: f32 = 3600.0;

/// An orientation, and the hull that goes with it.
#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Pose {
    pub angles: Float3,
    pub obb: Obb,
}

pub const NO_POSE: Pose = bytemuck::zeroed();

/// The pose that a request aims for.
pub fn aim(obb: &Obb, stance: &Stance, request: &RotateRecord, up: Float3) -> Pose {
    let mode = request.filtering.mode;
    if mode & (ABOUT_WORLD | ABOUT_SELF) == 0 {
        let sum = stance.angles + request.by;
        return pose_at(obb, stance, flush3(sum.map(within_ten_turns)), up);
    }
    let (own, change) = (axes_of(obb), axes_from_angles(request.by, up));
    let axes =
        if mode & ABOUT_WORLD != 0 { compose(&change, &own) } else { compose(&own, &change) };
    // Going by way of angles keeps the axes square, however often they are composed.
    pose_at(obb, stance, angles_from_axes(&axes, up), up)
}

pub fn pose_at(obb: &Obb, stance: &Stance, angles: Float3, up: Float3) -> Pose {
    Pose { angles, obb: turned_obb(obb, stance.centre, &axes_from_angles(angles, up)) }
}

pub fn within_ten_turns(degrees: f32) -> f32 {
    if degrees.abs() <= TEN_TURNS {
        return degrees;
    }
    degrees - nearest_whole(degrees * 0.0027777778) * 360.0
}

/// How far making room may take the entity. No move needs to be longer than the way of any point of
/// the hull between the poses, so a small rotation has a small swept AABB.
fn stray_limit(before: &Obb, after: &Obb, position: Float3) -> f32 {
    let (old, new) = (axes_of(before), axes_of(after));
    let ways = float3(length3(new[0] - old[0]), length3(new[1] - old[1]), length3(new[2] - old[2]));
    let rounding = glide_radius(before, position, Float3::ZERO);
    let longest = length3(after.offset - before.offset) + dot3(ways, half_sizes(before));
    max(min(4.0 * (longest + rounding), 1.98 * before.span - rounding), 0.0)
}

/// The swept AABB, which holds the entity throughout the rotation, in either pose.
pub fn rotation_aabb(
    pool: &[Triangle],
    entity: &EntityRecord,
    after: &Obb,
    request: &RotateRecord,
) -> Aabb {
    let before = &entity.obb;
    let mut radius = glide_radius(before, entity.position, Float3::ZERO);
    if request.filtering.mode & GLIDE != 0 {
        radius = 1.02 * stray_limit(before, after, entity.position) + 8.0 * radius;
    }
    let spread = Float3::splat(radius);
    bounds_union(
        &roaming_bounds(pool, entity, before, Float3::ZERO, spread),
        &roaming_bounds(pool, entity, after, Float3::ZERO, spread),
    )
}

/// Runs a rotation. The state's contact is what was in the way at first, and its trail is only the
/// place where it ends, since no other was taken in the new pose.
pub fn run_rotation(
    world: &impl Surroundings,
    entity: &EntityRecord,
    target: &Pose,
    request: &RotateRecord,
    state: &mut MoveState,
) -> Outcome {
    let obb = &entity.obb;
    let (before, after) = (ellipsoid_in(obb), ellipsoid_in(&target.obb));
    let start = mark_of(state);
    let max_moves: u32 = if request.filtering.mode & GLIDE != 0 { MAX_MOVES } else { 0 };
    let mut shortlist = Shortlist::default();
    let mut overlaps = NO_OVERLAPS;
    let mut has_gathered = false;
    let mut first = Conflict::default();
    let mut moves: u32 = 0;
    let mut fits: bool;
    loop {
        let position = state.position;
        let conflict =
            find_conflict(world, &before, &after, position, &allowed_penetration(&overlaps));
        fits = conflict.clearance == 0.0;
        if moves == 0 {
            first = conflict;
            if fits {
                break;
            }
        }
        // Most rotations are free, so only now is it worth asking what the old pose is sunk into.
        if !has_gathered {
            overlaps = gather_candidates(
                world,
                &before,
                position,
                Float3::ZERO,
                [Float3::ZERO; 2],
                &mut shortlist,
            );
            (has_gathered, shortlist.complete) = (true, false);
            let allowance = allowed_penetration(&overlaps);
            if !fits && max(allowance.sunk_share, allowance.box_depth) > 0.0 {
                continue;
            }
        }
        if !fits && moves == max_moves {
            break;
        }

        let mut wish = flush3(start.position - position);
        if !fits {
            let room = stray_limit(obb, &target.obb, start.position) - length3(wish);
            wish = flush3(conflict.contact.normal * min(conflict.clearance, max(room, 0.0)));
        }
        if max_norm(wish) > 0.0 {
            let hull = if fits { &after } else { &before };
            glide(world, hull, &shortlist, &slide_along(wish, CORNER, &overlaps), state);
            forget_since(state, &start);
        }
        if fits {
            break;
        }
        (moves, has_gathered, overlaps) = (moves + 1, false, NO_OVERLAPS);
    }

    if !fits {
        go_back(state, &start);
    }
    if first.clearance > 0.0 {
        state.contacts.push(first.contact);
    }
    state.trail[0] = state.position;
    end_move(state, (entity.traits & MEMORY) | if fits { TURNED } else { 0 }, target.angles)
}
