//! A whole drive, in substeps. A substep that would crush an actor is taken back and halved.
//! Twin: `shaders/drives/drive.wgsl`.

use super::context::{DriveContext, DriveWorld, QUEUED, RIDES, radius_about};
use super::route::{WHOLE_WAY, longest_stride, placement_along, route_length, route_of, share_of};
use crate::math::{dot3, flush, max, power_of_two, smallest};
use crate::motion::penetration::CORE;
use crate::records::{
    ContactRecord, DriveRecord, EntityRecord, FINISHED, NONE, Outcome, Placement,
};
use crate::shapes::obb::{half_sizes, obb_ulp};

/// A half turn takes 64 substeps, and closing in on an actor up to 46 more.
const MAX_ATTEMPTS: u32 = 192;

/// An actor that has to pass on a push more often in one substep is jammed.
const MAX_PUSHES: u32 = 16;

/// A drive stops within this share of its blocker's radius.
const CLOSE: f32 = power_of_two(-12);

impl<T: DriveWorld> DriveContext<'_, T> {
    /// Makes a drive. The contact is with the actor that ended it, if the outcome counts one.
    pub fn drive(&mut self, request: &DriveRecord) -> (Outcome, ContactRecord) {
        let driven = request.entity;
        let stance = *self.world.stance(driven);
        let route = route_of(&self.placement_of(driven), &stance, request, self.up);
        let length =
            route_length(&route, radius_about(route.start.position, &self.aabb_of(driven)));
        let is_there =
            route.start.position == route.end.position && route.start.angles == route.end.angles;
        let mut done = if is_there { WHOLE_WAY } else { 0 };
        let mut stride = longest_stride(&route);
        let mut has_succeeded = false;
        let mut contact = ContactRecord::default();
        for _ in 0..MAX_ATTEMPTS {
            if done == WHOLE_WAY {
                break;
            }
            let next = (done + stride).min(WHOLE_WAY);
            let share = share_of(next) - share_of(done);
            let pan = flush(route.angle * dot3(route.axis, self.up) * share);
            self.substep(&placement_along(&route, &stance, next, self.up), pan, route.is_level);
            self.end_substep();
            if self.blocker == NONE {
                stride = (stride << u32::from(has_succeeded)).min(longest_stride(&route));
                (done, has_succeeded) = (next, true);
                continue;
            }
            contact =
                ContactRecord { triangle: NONE, ..self.participants.of(self.blocker).contact };
            (stride, has_succeeded) = ((next - done) / 2, false);
            if stride == 0 || length * share <= close_enough(self.world.record(self.blocker)) {
                break;
            }
        }

        let is_blocked = done != WHOLE_WAY;
        if is_blocked {
            self.notify(&contact);
        }
        let Placement { position, angles, .. } = self.placement_of(driven);
        let status = FINISHED | u32::from(is_blocked);
        (Outcome { position, status, vector: angles, passable: 0 }, contact)
    }

    /// Pushes spread from the driven entity in waves, until nobody is in another's way.
    fn substep(&mut self, next: &Placement, pan: f32, is_level: bool) {
        let driven = self.sight.me;
        self.blocker = NONE;
        self.take_aboard(driven);
        self.find_riders();
        self.world.put(driven, next);
        self.participants.enqueue(driven, 0);
        for place in 0..self.participants.aboard.len() {
            let actor = self.participants.aboard[place];
            // Riders that move as one body cannot run into each other.
            if self.participants.of(actor).flags & RIDES != 0
                && !(self.carry(actor, pan) && is_level)
            {
                self.participants.enqueue(actor, 1);
            }
        }
        while self.blocker == NONE
            && let Some((wave, pusher)) = self.participants.dequeue()
        {
            if pusher != driven {
                self.shove(driven, pusher, wave);
            }
            self.participants.of(pusher).flags &= !QUEUED;
            self.participants.of(pusher).pushes += 1;
            if self.participants.of(pusher).pushes > MAX_PUSHES {
                self.blocker = pusher;
            }
            for actor in self.gather(pusher) {
                self.shove(pusher, actor, wave);
            }
        }
    }
}

fn close_enough(blocker: &EntityRecord) -> f32 {
    max(CLOSE * smallest(half_sizes(&blocker.obb)), CORE * obb_ulp(&blocker.obb, blocker.position))
}
