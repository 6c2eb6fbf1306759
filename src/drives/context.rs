//! A driven entity and the actors near it, which move in place and can be put back.
//! Twin: `shaders/drives/context.wgsl`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::route::has_same_axes;
use super::scope::{Scope, Scoped, is_actor};
use crate::math::{Float3, length3, power_of_two};
use crate::motion::filter::{Sight, is_seen};
use crate::motion::obstacle::Surroundings;
use crate::records::{
    ContactRecord, EntityRecord, EventRecord, IMPACT_EVENT, NONE, PASSABLE, Placement, Stance,
    Triangle,
};
use crate::shapes::aabb::{Aabb, bounds_meet, bounds_union, padded};
use crate::shapes::entity_aabb::entity_aabb;
use crate::shapes::obb::obb_bounds;

// The bits of `Participant::flags`, which last for one substep.
const ABOARD: u32 = 1 << 0;
pub const RIDES: u32 = 1 << 1;
pub const QUEUED: u32 = 1 << 2;
pub const STRUCK: u32 = 1 << 3;

/// A share of an entity's size. It covers the bulge of a substep's arcs, and the gap under a rider.
pub const LEEWAY: f32 = power_of_two(-9);

/// A back end's entities, as a drive reads and moves them.
pub trait DriveWorld {
    fn pool(&self) -> &[Triangle];

    fn record(&self, entity: u32) -> &EntityRecord;

    fn stance(&self, entity: u32) -> &Stance;

    fn put(&mut self, entity: u32, placement: &Placement);

    fn view(&self, sight: Sight) -> impl Surroundings;

    /// Visits, in any order, at least every solid entity within `bounds` that `sight` sees.
    fn entities_within(&self, sight: &Sight, bounds: &Aabb, visit: impl FnMut(u32));
}

/// What a batch of drives keeps for an entity that it has come near.
#[derive(Clone, Copy, Default)]
pub struct Participant {
    pub entity: u32,
    /// Where the entity was when the substep began.
    pub before: Placement,
    /// Where the entity rides, or was last struck.
    pub contact: ContactRecord,
    pub flags: u32,
    /// How often in the substep it has pushed others, and has failed to give way.
    pub pushes: u32,
    pub holds: u32,
    pub has_turned: bool,
    /// The last request that sent the entity an event.
    notified_by: u32,
}

/// The participants of a batch. The lists keep their memory for the next.
#[derive(Default)]
pub struct Participants {
    pub all: Vec<Participant>,
    /// Each entity's place in `all`. A place that is left from another batch fails to point back.
    places: Vec<u32>,
    /// The entities of the present substep.
    pub aboard: Vec<u32>,
    /// The pushers that wait, by their wave and then by their index.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Participants {
    pub fn reset(&mut self, entity_count: usize) {
        self.all.clear();
        self.places.resize(entity_count, NONE);
    }

    fn find(&self, entity: u32) -> Option<&Participant> {
        let participant = self.all.get(self.places[entity as usize] as usize)?;
        (participant.entity == entity).then_some(participant)
    }

    pub fn flags_of(&self, entity: u32) -> u32 {
        self.find(entity).map_or(0, |participant| participant.flags)
    }

    /// The record of an entity that was taken aboard in this batch.
    pub fn of(&mut self, entity: u32) -> &mut Participant {
        &mut self.all[self.places[entity as usize] as usize]
    }

    pub fn enqueue(&mut self, entity: u32, wave: u32) {
        if self.of(entity).flags & QUEUED == 0 {
            self.of(entity).flags |= QUEUED;
            self.queue.push(Reverse((wave, entity)));
        }
    }

    /// The next wave and entity. The entity still counts as [`QUEUED`].
    pub fn dequeue(&mut self) -> Option<(u32, u32)> {
        self.queue.pop().map(|Reverse(next)| next)
    }
}

pub struct DriveContext<'a, T> {
    pub world: &'a mut T,
    pub participants: &'a mut Participants,
    pub events: &'a mut Vec<EventRecord>,
    /// Chooses the actors. Its `me` is the driven entity.
    pub sight: Sight,
    pub up: Float3,
    pub request: u32,
    /// The first actor, by index, that has made the substep fail, or [`NONE`].
    pub blocker: u32,
}

impl<T: DriveWorld> DriveContext<'_, T> {
    pub fn placement_of(&self, entity: u32) -> Placement {
        let &EntityRecord { position, obb, .. } = self.world.record(entity);
        let angles = self.world.stance(entity).angles;
        Placement { position, angles, obb, ..Placement::default() }
    }

    pub fn aabb_of(&self, entity: u32) -> Aabb {
        entity_aabb(self.world.pool(), self.world.record(entity))
    }

    pub fn view(&self, actor: u32, scope: Scope) -> impl Surroundings {
        let push = self.world.record(actor).push;
        let world = self.world.view(Sight { me: actor, you: NONE, mode: 0, groups: 0, push });
        Scoped { world, scope, sight: self.sight, participants: self.participants }
    }

    pub fn take_aboard(&mut self, entity: u32) {
        if self.participants.find(entity).is_none() {
            self.participants.places[entity as usize] = self.participants.all.len() as u32;
            self.participants.all.push(Participant {
                entity,
                notified_by: NONE,
                ..Participant::default()
            });
        }
        if self.participants.of(entity).flags == 0 {
            let before = self.placement_of(entity);
            let participant = self.participants.of(entity);
            *participant =
                Participant { before, flags: ABOARD, pushes: 0, holds: 0, ..*participant };
            self.participants.aboard.push(entity);
        }
    }

    /// Takes aboard the actors that an entity may have touched in this substep, and returns them in
    /// any order.
    pub fn gather(&mut self, entity: u32) -> Vec<u32> {
        let Placement { position, obb, .. } = self.participants.of(entity).before;
        let record = self.world.record(entity);
        let then = entity_aabb(self.world.pool(), &EntityRecord { position, obb, ..*record });
        let swept = padded(
            &bounds_union(&then, &self.aabb_of(entity)),
            LEEWAY * radius_about(position, &then),
        );
        let mut found: Vec<u32> = Vec::new();
        if self.sight.mode & PASSABLE == 0 {
            self.world.entities_within(&self.sight, &swept, |other| {
                let theirs = self.world.record(other);
                if other != entity
                    && is_seen(&self.sight, other, theirs.traits)
                    && is_actor(theirs)
                    && bounds_meet(&swept, &obb_bounds(&theirs.obb, theirs.position))
                {
                    found.push(other);
                }
            });
        }
        found.iter().for_each(|&actor| self.take_aboard(actor));
        found
    }

    /// Keeps what the substep did, or puts everyone back if it has a blocker.
    pub fn end_substep(&mut self) {
        self.participants.queue.clear();
        while let Some(entity) = self.participants.aboard.pop() {
            let Participant { before, contact, flags, .. } = *self.participants.of(entity);
            self.participants.of(entity).flags = 0;
            if self.blocker != NONE {
                self.world.put(entity, &before);
                continue;
            }
            let now = self.placement_of(entity);
            self.participants.of(entity).has_turned |=
                now.angles != before.angles || !has_same_axes(&before, &now);
            if flags & STRUCK != 0 {
                self.notify(&contact);
            }
        }
    }

    /// An actor gets one event from a drive, for its first contact.
    pub fn notify(&mut self, contact: &ContactRecord) {
        let &ContactRecord { point, entity: receiver, normal, .. } = contact;
        let last = std::mem::replace(&mut self.participants.of(receiver).notified_by, self.request);
        if last != self.request && self.world.record(receiver).traits & IMPACT_EVENT != 0 {
            self.events.push(EventRecord { point, receiver, normal, request: self.request });
        }
    }
}

/// No point of `bounds` is further from `origin`.
pub fn radius_about(origin: Float3, bounds: &Aabb) -> f32 {
    length3((bounds.low - origin).abs().max((bounds.high - origin).abs()))
}
