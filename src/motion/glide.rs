//! Sweeping, stopping and gliding on. Twin: `shaders/motion/glide.wgsl`.

use super::obstacle::{Search, Surroundings};
use super::overlap::Shortlist;
use super::planes::{Planes, add_plane, nearest_free};
use super::slack::Slack;
use super::sweep::{
    Impact, Leg, NO_IMPACT, TANGENT, contact_at, keep_earliest, leg_search, search_for_impact,
};
use crate::math::{Float3, HUGE, dot3, magnitude, max, min, power_of_two, smallest, tidy3};
use crate::records::{ContactRecord, MAX_CONTACTS, WORLD_LIMIT};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_step;
use crate::shapes::separation::{PARALLEL, TOUCHING};

/// Meeting a known plane again takes a leg, though it is no new collision.
const MAX_LEGS: u32 = 24;

/// A parallel surface is the same plane if the way to it rose by less than this, in radians.
const SAME_PLANE: f32 = power_of_two(-7);

/// Rounding leaves ridges between the blocks of a slanted plane. A glide that one of them deflects
/// rises this many float steps and then resumes its course, instead of flying off.
const HOP: f32 = 8.0;

/// What a glide is asked to do.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub wish: Float3,
    /// If not, the first contact ends it.
    pub gliding: bool,
    pub slack: Slack,
    /// The centre is so near a polygon that even the rounding of a position must be swept.
    pub pinned: bool,
    /// A push ends once it has come `goal_distance` along this. Zero for a move.
    pub goal: Float3,
    pub goal_distance: f32,
}

/// What came of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Journey {
    pub position: Float3,
    pub contacts: [ContactRecord; MAX_CONTACTS],
    pub contact_count: usize,
    pub at_boundary: bool,
}

#[inline]
pub fn glide(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    start: Float3,
    course: &Course,
) -> Journey {
    let mut journey: Journey = Journey { position: start, ..Journey::default() };
    let mut planes: Planes = Planes::default();
    let mut left: Float3 = course.wish;
    let mut heading: Float3 = course.wish;
    let mut step: f32 = 0.0;
    let mut has_advanced: bool = false;
    let mut hop: Float3 = Float3::ZERO;
    for _ in 0..MAX_LEGS {
        let origin: Float3 = journey.position;
        step = max(step, obb_step(hull.obb, origin));
        let in_range: f32 = share_in_range(origin, heading);
        let to_goal: f32 = course.goal_distance - dot3(origin - start, course.goal);
        let to_end: f32 = min(in_range, share_to_rise(heading, course.goal, to_goal));
        let share: f32 = min(to_end, share_to_rise(heading, hop, 1.0));
        let mut delta: Float3 = tidy3(heading * share);
        if course.pinned {
            delta = tidy3((origin + delta) - origin);
        }
        let leg: Leg = Leg { origin, delta, step, slack: course.slack, is_trace: false };
        let impact: Impact = first_impact(world, hull, shortlist, &leg);
        let travel: Float3 = delta * min(impact.time, 1.0);
        journey.position = into_range(origin + travel);
        if impact.time == HUGE && share < to_end {
            left = tidy3(left * (1.0 - share));
            (heading, hop, planes.added) = (left, Float3::ZERO, 0);
            continue;
        }
        if impact.time == HUGE {
            journey.at_boundary = in_range < 1.0;
            break;
        }

        let known: Float3 =
            add_contact(&mut journey, contact_at(world, hull, &leg, &impact), impact.step);
        hop = if impact.decided > impact.time {
            known * (1.0 / (HOP * impact.step))
        } else {
            Float3::ZERO
        };
        if magnitude(travel) > TOUCHING * impact.step {
            // Those still touched are met again at once, which also covers a floor of many tiles.
            planes.added = 0;
            has_advanced = true;
        }
        if !course.gliding || (has_advanced && journey.contact_count == MAX_CONTACTS) {
            break;
        }
        add_plane(&mut planes, impact.normal);
        left = tidy3(left * (1.0 - share * impact.time));
        heading = tidy3(nearest_free(&planes, left));
        if magnitude(heading) <= max(0.5 * step, 2.0 * TANGENT * magnitude(left)) {
            break;
        }
        if journey.contact_count == MAX_CONTACTS {
            drop_idle_contact(&mut journey, heading);
        }
    }
    journey
}

#[inline]
fn first_impact(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    leg: &Leg,
) -> Impact {
    let search: Search = leg_search(hull, leg, false);
    if !shortlist.complete {
        return search_for_impact(world, hull, leg, &search);
    }
    let has_not_moved: bool =
        leg.origin == shortlist.position && leg.step == obb_step(hull.obb, leg.origin);
    let mut earliest: Impact = NO_IMPACT;
    for (candidate, apart) in &shortlist.candidates {
        keep_earliest(hull, leg, &search, candidate, has_not_moved.then_some(apart), &mut earliest);
    }
    earliest
}

/// The share of `heading` that stays within the coordinate range.
#[inline]
fn share_in_range(origin: Float3, heading: Float3) -> f32 {
    if magnitude(origin + heading) <= WORLD_LIMIT {
        return 1.0;
    }
    smallest(origin.zip(heading, |at: f32, by: f32| {
        let room: f32 = WORLD_LIMIT - if by < 0.0 { -at } else { at };
        if by.abs() > room { room / by.abs() } else { 1.0 }
    }))
}

#[inline]
fn into_range(position: Float3) -> Float3 {
    tidy3(position.max(Float3::splat(-WORLD_LIMIT)).min(Float3::splat(WORLD_LIMIT)))
}

/// The share of `heading` whose dot product with `up` is at most `height`.
#[inline]
fn share_to_rise(heading: Float3, up: Float3, height: f32) -> f32 {
    let needed: f32 = max(height, 0.0);
    let offered: f32 = dot3(heading, up);
    if offered > needed { needed / offered } else { 1.0 }
}

/// A plane counts once, however many pieces it is made of. Returns the normal of the contact that
/// this one repeats, or zero if it is new.
#[inline]
fn add_contact(journey: &mut Journey, contact: ContactRecord, step: f32) -> Float3 {
    for known in &journey.contacts[..journey.contact_count] {
        let between: Float3 = contact.point - known.point;
        let rise: f32 = dot3(between, known.normal).abs();
        if dot3(contact.normal, known.normal) > PARALLEL
            && rise <= SAME_PLANE * magnitude(between) + TOUCHING * step
        {
            return known.normal;
        }
    }
    journey.contacts[journey.contact_count] = contact;
    journey.contact_count += 1;
    Float3::ZERO
}

/// Of three planes touched at the start, a way out follows at most two. Counting the one it leaves
/// as a collision would hold the mover there for ever.
fn drop_idle_contact(journey: &mut Journey, heading: Float3) {
    let mut idle: usize = 0;
    for index in 1..MAX_CONTACTS {
        if dot3(journey.contacts[index].normal, heading)
            > dot3(journey.contacts[idle].normal, heading)
        {
            idle = index;
        }
    }
    journey.contacts.copy_within(idle + 1.., idle);
    journey.contact_count -= 1;
    journey.contacts[journey.contact_count] = ContactRecord::default();
}
