//! Where a mover is, where it has been and what it has met. Twin: `shaders/motion/journey.wgsl`.

use arrayvec::ArrayVec;

use crate::math::{Float3, dot3, magnitude, power_of_two};
use crate::records::{AT_BOUNDARY, ContactRecord, FINISHED, MAX_COLLISIONS, Outcome};
use crate::shapes::bounds::Bounds;
use crate::shapes::separation::{PARALLEL, TOUCHING};

/// A walk has the contacts of two moves, and its ground.
pub const MAX_CONTACTS: usize = 2 * MAX_COLLISIONS as usize + 1;

/// No operation turns more often.
pub const TRAIL_LENGTH: usize = 160;

/// A parallel surface is the same plane if the way to it rose by less than this, in radians.
const SAME_PLANE: f32 = power_of_two(-7);

#[derive(Debug, Default)]
pub struct Journey {
    pub position: Float3,
    pub contacts: ArrayVec<ContactRecord, MAX_CONTACTS>,
    /// The points at which it started and turned.
    pub trail: ArrayVec<Float3, TRAIL_LENGTH>,
    pub at_boundary: bool,
    /// The AABB of all places that its origin was swept to, even by a glide that it took back.
    pub visited: Bounds,
}

#[inline]
pub fn begin_journey(journey: &mut Journey, position: Float3) {
    journey.contacts.clear();
    journey.trail.clear();
    (journey.position, journey.at_boundary) = (position, false);
    journey.visited = Bounds { low: position, high: position };
    add_waypoint(journey);
}

#[inline]
pub fn add_waypoint(journey: &mut Journey) {
    journey.trail.push(journey.position);
}

/// A point of a journey to which it can go back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub position: Float3,
    pub contacts: usize,
    pub waypoints: usize,
    pub at_boundary: bool,
}

#[inline]
pub fn mark_of(journey: &Journey) -> Mark {
    Mark {
        position: journey.position,
        contacts: journey.contacts.len(),
        waypoints: journey.trail.len(),
        at_boundary: journey.at_boundary,
    }
}

/// Forgets all that happened since the mark.
#[inline]
pub fn go_back(journey: &mut Journey, mark: &Mark) {
    journey.contacts.truncate(mark.contacts);
    journey.trail.truncate(mark.waypoints);
    (journey.position, journey.at_boundary) = (mark.position, mark.at_boundary);
}

/// Stays where it is, but forgets what it met on the way from the mark.
#[inline]
pub fn forget_since(journey: &mut Journey, mark: &Mark) {
    go_back(journey, &Mark { position: journey.position, ..*mark });
}

/// A plane counts once, however many pieces it is made of. Returns the normal of the contact from
/// `first` on that this one repeats, or zero if it is new. An edge that lies in that plane is a ridge
/// left by rounding, however it slants against a pointed hull.
#[inline]
pub fn known_plane(
    journey: &Journey,
    first: usize,
    contact: &ContactRecord,
    is_edge: bool,
    step: f32,
) -> Float3 {
    for known in &journey.contacts[first..] {
        let between = contact.point - known.point;
        let rise = dot3(between, known.normal).abs();
        let cosine = dot3(contact.normal, known.normal);
        let is_ridge = is_edge && cosine > 0.5 && rise <= 2.0 * TOUCHING * step;
        if is_ridge
            || (cosine > PARALLEL && rise <= SAME_PLANE * magnitude(between) + TOUCHING * step)
        {
            return known.normal;
        }
    }
    Float3::ZERO
}

/// Of the planes touched at the start, a way out follows at most two. Counting one that it leaves
/// as the last collision would hold the mover there for ever.
pub fn drop_idle_contact(journey: &mut Journey, first: usize, heading: Float3) {
    let mut idle = first;
    for index in first + 1..journey.contacts.len() {
        if dot3(journey.contacts[index].normal, heading)
            > dot3(journey.contacts[idle].normal, heading)
        {
            idle = index;
        }
    }
    journey.contacts.remove(idle);
}

/// Ends the trail where the mover is.
#[inline]
pub fn end_journey(journey: &mut Journey, status: u32, vector: Float3) -> Outcome {
    add_waypoint(journey);
    let boundary: u32 = if journey.at_boundary { AT_BOUNDARY } else { 0 };
    Outcome {
        position: journey.position,
        status: status | FINISHED | boundary | journey.contacts.len() as u32,
        vector,
        passable: 0,
    }
}
