//! How an actor gives way to its neighbours. Twin: `shaders/steering/giving_way.wgsl`.
//!
//! This is a collision-free speed model with a right of way. Of two actors, the one with less way
//! left *goes first*, and only the other is turned aside and keeps its distance. So one in every jam
//! heeds nobody, and the jam dissolves from there. Those who cross or meet also step aside early.

use arrayvec::ArrayVec;

use crate::math::{
    Float3, TINY, cross3, dot3, flatten, flush, flush3, largest, length3, max, min, normalize3,
};
use crate::motion::filter::{entity_blocks, is_met_as_polygons};
use crate::motion::obstacle::Surroundings;
use crate::records::{
    Bearing, EntityRecord, HAS_HEADING, IS_AT_GOAL, NONE, Obb, SteerRecord, WAY_IS_BARRED,
};
use crate::shapes::aabb::{bounds_around, standing};
use crate::shapes::box_box::joint_thickness;
use crate::shapes::cylinder::are_round;
use crate::shapes::obb::half_sizes;
use crate::surveys::lookout::Lookout;

/// An actor heeds this many of the nearest, as far as this many of its radii from its hull.
const HEEDED: usize = 8;
const LOOK_AHEAD: f32 = 6.0;

/// How hard one who goes first and touches it turns an actor aside, against a heading of one.
const REPULSION: f32 = 3.0;

/// The same for one who comes straight at it.
const SIDESTEP: f32 = 0.7;

/// Two who are abreast between walls wedge each other, unless one steps back. It does so this hard,
/// from a gap of this many radii on.
const RETREAT: f32 = 3.0;
const RETREAT_GAP: f32 = 0.4;

/// The width of the lanes within which an actor steps aside, and slows down, as shares of that in
/// which the two would touch.
const SIDESTEP_LANE: f32 = 1.3;
const BRAKING_LANE: f32 = 0.95;

/// In radii. Two who meet head on both keep to their right.
const KEEP_RIGHT: f32 = 0.1;

/// Headings whose cosine is above this are those of one stream.
const SAME_WAY: f32 = 0.5;

/// The bearings that the batch's actors have taken.
pub trait Bearings {
    fn of(&self, entity: u32) -> &Bearing;
}

#[derive(Clone, Copy)]
struct Heeded {
    entity: u32,
    /// From the actor's hull to its.
    gap: f32,
    /// The level way between their centres.
    apart: Float3,
    goes_first: bool,
}

/// The actor's step.
#[inline]
pub fn give_way(world: &impl Lookout, bearings: &impl Bearings, request: &SteerRecord) -> Float3 {
    let (all, own, up) = (world.everything(), bearings.of(request.entity), world.up());
    let hull = &all.record(request.entity).obb;
    let radius = level_radius(hull, up);
    let share = request.seconds / max(max(request.time_gap, request.seconds), TINY);
    let heeded = find_heeded(world, bearings, request.entity, radius);

    let (mut wish, left) = (own.heading, cross3(up, own.heading));
    let mut squeeze: f32 = 0.0;
    for &Heeded { entity, gap, apart, goes_first } in &heeded {
        let other = bearings.of(entity);
        if goes_first {
            let nearness = max(1.0 - gap / (2.0 * radius), 0.0);
            let squared = nearness * nearness;
            wish = wish - normalize3(apart) * flush(REPULSION * (squared * squared));
            if flush(dot3(apart, own.heading)) > -RETREAT_GAP * radius {
                squeeze = max(squeeze, 1.0 - gap / (RETREAT_GAP * radius));
            }
        }
        if !is_same_stream(own, other) && flush(dot3(apart, own.heading)) > 0.0 {
            let offset = flush(dot3(apart, left) + KEEP_RIGHT * radius);
            let lane = SIDESTEP_LANE * level_reach(hull, &all.record(entity).obb, left, up);
            let in_lane = min(max(2.0 - 2.0 * (offset.abs() / max(lane, TINY)), 0.0), 1.0);
            let against = if is_under_way(other) {
                0.5 - 0.5 * dot3(own.heading, other.heading)
            } else {
                1.0
            };
            let urge = flush(SIDESTEP * in_lane * against * (1.0 - gap / (LOOK_AHEAD * radius)));
            wish = wish - left * if offset < 0.0 { -urge } else { urge };
        }
    }

    wish = flush3(wish - own.heading * (RETREAT * squeeze));
    let way = normalize3(wish);
    let mut stride =
        own.stride * if own.flags & IS_AT_GOAL != 0 { min(length3(wish), 1.0) } else { 1.0 };
    for &Heeded { entity, gap, apart, goes_first } in &heeded {
        let (other, across) = (bearings.of(entity), cross3(up, way));
        let lane = BRAKING_LANE * level_reach(hull, &all.record(entity).obb, across, up);
        let follows = dot3(own.heading, other.heading) > SAME_WAY;
        if (goes_first || follows)
            && flush(dot3(apart, way)) > 0.0
            && dot3(apart, across).abs() < lane
        {
            // One who merely crosses will soon be gone.
            let haste: f32 = if follows || is_same_stream(own, other) { 1.0 } else { 2.0 };
            stride = min(stride, gap * min(haste * share, 1.0));
        }
    }
    flush3(way * flush(stride))
}

#[inline]
pub fn level_radius(hull: &Obb, up: Float3) -> f32 {
    largest(flatten(half_sizes(hull), up))
}

/// How far two hulls reach together along a level direction of any length.
#[inline(always)]
fn level_reach(hull: &Obb, other: &Obb, direction: Float3, up: Float3) -> f32 {
    if are_round(hull, other) {
        return level_radius(hull, up) + level_radius(other, up);
    }
    joint_thickness(hull, other, normalize3(direction))
}

/// The nearest first.
#[inline]
fn find_heeded(
    world: &impl Lookout,
    bearings: &impl Bearings,
    me: u32,
    radius: f32,
) -> ArrayVec<Heeded, HEEDED> {
    let (all, own, up) = (world.everything(), bearings.of(me), world.up());
    let EntityRecord { position, obb: hull, .. } = all.record(me);
    let margin = flatten(Float3::splat(1.01 * LOOK_AHEAD * radius), up);
    let around = standing(bounds_around(*position + hull.offset, hull.extent + margin, 0.0));
    let mut heeded: ArrayVec<Heeded, HEEDED> = ArrayVec::new();
    let mut consider = |entity: u32| {
        let &EntityRecord { position: theirs, ref obb, traits, push, .. } = all.record(entity);
        let between = flush3((theirs - *position) + (obb.offset - hull.offset));
        let (apart, other) = (flatten(between, up), bearings.of(entity));
        let goes_first = is_before(other, own, apart, entity < me);
        let is_ahead = flush(dot3(apart, own.heading)) > 0.0;
        if !(goes_first || (is_ahead && (own.goal == NONE || !is_same_stream(own, other))))
            || !entity_blocks(world.sight(), entity, traits, push)
            || is_met_as_polygons(world.sight(), traits)
            || largest(between.abs() - (hull.extent + obb.extent + margin)) >= 0.0
        {
            return;
        }
        let gap = flush(max(length3(apart) - level_reach(hull, obb, apart, up), 0.0));
        let is_nearer = |known: &Heeded| (known.gap, known.entity) < (gap, entity);
        let place = heeded.iter().take_while(|known| is_nearer(known)).count();
        if gap < LOOK_AHEAD * radius && place < HEEDED {
            heeded.truncate(HEEDED - 1);
            heeded.insert(place, Heeded { entity, gap, apart, goes_first });
        }
    };
    // Half of a stream is behind the actor. Sifting those out with no branch spares the CPU many
    // wrong guesses.
    let (mut sifted, mut count): ([u32; 32], usize) = ([0; _], 0);
    world.owners_along(&around, 0.0, |entity| {
        if entity != NONE {
            let other = bearings.of(entity);
            sifted[count] = entity;
            count += usize::from(
                !((own.goal != NONE)
                    & (other.goal == own.goal)
                    & (other.way_left > own.way_left)
                    & (other.flags & HAS_HEADING != 0)),
            );
        }
        if count == sifted.len() {
            sifted[..std::mem::take(&mut count)].iter().copied().for_each(&mut consider);
        }
        0.0
    });
    sifted[..count].iter().copied().for_each(consider);
    heeded
}

/// It is not standing at its goal, or at a shut door, or still.
#[inline]
fn is_under_way(bearing: &Bearing) -> bool {
    bearing.flags & (HAS_HEADING | IS_AT_GOAL | WAY_IS_BARRED) == HAS_HEADING
}

#[inline]
fn is_same_stream(own: &Bearing, other: &Bearing) -> bool {
    let by_heading = own.goal == NONE && dot3(own.heading, other.heading) > SAME_WAY;
    other.flags & HAS_HEADING != 0 && (by_heading || (own.goal != NONE && own.goal == other.goal))
}

/// Whether the other goes first. `apart` leads to it.
#[inline]
fn is_before(other: &Bearing, own: &Bearing, apart: Float3, wins_ties: bool) -> bool {
    if other.flags & HAS_HEADING == 0 {
        return false;
    }
    if own.goal != other.goal && is_under_way(own) != is_under_way(other) {
        return is_under_way(other);
    }
    // Without a goal, the one in front of a stream has less way left.
    let mut lead = own.way_left - other.way_left;
    if own.goal == NONE || other.goal == NONE {
        let follows = dot3(own.heading, other.heading) > SAME_WAY;
        lead = if follows { flush(dot3(apart, own.heading + other.heading)) } else { 0.0 };
    }
    lead > 0.0 || (lead == 0.0 && wins_ties)
}
