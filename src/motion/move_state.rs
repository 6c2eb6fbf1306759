//! The state of a move: where the mover is, where it has been and what it has met.
//! Twin: `shaders/motion/move_state.wgsl`.

use arrayvec::ArrayVec;

use crate::math::{Float3, dot3, max_norm, power_of_two};
use crate::records::{AT_BOUNDARY, ContactRecord, FINISHED, MAX_COLLISIONS, Outcome};
use crate::shapes::aabb::Aabb;
use crate::shapes::separation::{PARALLEL, TOUCHING};

/// A walk has the contacts of two moves, and its ground.
pub const MAX_CONTACTS: usize = 2 * MAX_COLLISIONS as usize + 1;

/// No operation changes its direction more often than this.
pub const TRAIL_LENGTH: usize = 160;

/// A parallel surface is the same plane if the way to it rose by less than this, in radians.
const SAME_PLANE: f32 = power_of_two(-7);

#[derive(Debug, Default)]
pub struct MoveState {
    pub position: Float3,
    pub contacts: ArrayVec<ContactRecord, MAX_CONTACTS>,
    /// The points at which the mover started and turned.
    pub trail: ArrayVec<Float3, TRAIL_LENGTH>,
    pub at_boundary: bool,
    /// The AABB of all places that the mover's origin was swept to, even by a glide that it took
    /// back.
    pub visited: Aabb,
}

#[inline]
pub fn begin_move(state: &mut MoveState, position: Float3) {
    state.contacts.clear();
    state.trail.clear();
    (state.position, state.at_boundary) = (position, false);
    state.visited = Aabb { low: position, high: position };
    add_waypoint(state);
}

#[inline]
pub fn add_waypoint(state: &mut MoveState) {
    state.trail.push(state.position);
}

/// A point of a move to which it can go back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub position: Float3,
    pub contacts: usize,
    pub waypoints: usize,
    pub at_boundary: bool,
}

#[inline]
pub fn mark_of(state: &MoveState) -> Mark {
    Mark {
        position: state.position,
        contacts: state.contacts.len(),
        waypoints: state.trail.len(),
        at_boundary: state.at_boundary,
    }
}

/// Forgets all that happened since the mark.
#[inline]
pub fn go_back(state: &mut MoveState, mark: &Mark) {
    state.contacts.truncate(mark.contacts);
    state.trail.truncate(mark.waypoints);
    (state.position, state.at_boundary) = (mark.position, mark.at_boundary);
}

/// Leaves the mover where it is, but forgets what it met on the way from the mark.
#[inline]
pub fn forget_since(state: &mut MoveState, mark: &Mark) {
    go_back(state, &Mark { position: state.position, ..*mark });
}

/// A plane counts once, however many pieces it is made of. Returns the normal of the contact from
/// `first` on that this one repeats, or zero if it is new. An edge that lies in that plane is a ridge
/// left by rounding, however it slants against a pointed hull.
#[inline]
pub fn known_plane(
    state: &MoveState,
    first: usize,
    contact: &ContactRecord,
    is_edge: bool,
    ulp: f32,
) -> Float3 {
    for known in &state.contacts[first..] {
        let between = contact.point - known.point;
        let rise = dot3(between, known.normal).abs();
        let cosine = dot3(contact.normal, known.normal);
        let is_ridge = is_edge && cosine > 0.5 && rise <= 2.0 * TOUCHING * ulp;
        if is_ridge
            || (cosine > PARALLEL && rise <= SAME_PLANE * max_norm(between) + TOUCHING * ulp)
        {
            return known.normal;
        }
    }
    Float3::ZERO
}

/// Of the planes touched at the start, a way out follows at most two. Counting one that it leaves
/// as the last collision would hold the mover there for ever.
pub fn drop_idle_contact(state: &mut MoveState, first: usize, heading: Float3) {
    let mut idle = first;
    for index in first + 1..state.contacts.len() {
        if dot3(state.contacts[index].normal, heading) > dot3(state.contacts[idle].normal, heading)
        {
            idle = index;
        }
    }
    state.contacts.remove(idle);
}

/// Ends the trail where the mover is.
#[inline]
pub fn end_move(state: &mut MoveState, status: u32, vector: Float3) -> Outcome {
    add_waypoint(state);
    let boundary: u32 = if state.at_boundary { AT_BOUNDARY } else { 0 };
    Outcome {
        position: state.position,
        status: status | FINISHED | boundary | state.contacts.len() as u32,
        vector,
        passable: 0,
    }
}
