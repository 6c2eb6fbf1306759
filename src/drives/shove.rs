//! One entity pushes one actor out of its way. Twin: `shaders/drives/shove.wgsl`.
//!
//! Seen from the pusher, it is the actor that moves: from where it would be had it gone along, to
//! where it is. A glide along that line ends where the actor must go, whatever the pusher's speed.

use super::convoy::{Convoy, STRUCK, Traffic};
use super::route::{turned, way_of};
use super::scope::Scope;
use crate::math::{Float3, dot3, float_step, length3, magnitude, max, tidy3};
use crate::motion::glide::{Course, course_along, glide};
use crate::motion::journey::{Journey, begin_journey};
use crate::motion::obstacle::Surroundings;
use crate::motion::overlap::{Deepest, Overlaps, Shortlist, survey};
use crate::records::{ContactRecord, MAX_COLLISIONS, NONE, Placement};
use crate::shapes::bounds::Bounds;
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};
use crate::shapes::obb::{axes_of, obb_step, turned_obb};
use crate::shapes::separation::TOUCHING;

/// Float steps. An actor that is this near to where it must go stays where it is.
const NEAR_ENOUGH: f32 = TOUCHING;

/// Float steps. A shallower overlap is undone, or a slow drive would creep through an actor.
const OLD_OVERLAP: f32 = 4.0 * TOUCHING;

/// How often an actor tries to give way to one pusher.
const MAX_YIELDS: u32 = 4;

/// An actor slides along a wall up to this many times as far as it is pushed. In a wedge that is
/// sharper than about 7 degrees, it therefore jams.
const MAX_SLIDE: f32 = 16.0;

/// An actor that fails this often in a substep to give way to other actors is jammed.
const MAX_HOLDS: u32 = 3;

/// Where an actor's glide against a pusher begins.
struct Outset {
    position: Float3,
    overlaps: Overlaps,
    /// If not, the pusher has turned so that the actor has no room there.
    fits: bool,
}

impl<T: Traffic> Convoy<'_, T> {
    /// An actor that is struck joins the next wave, even if it cannot give way: then it pushes back.
    pub fn shove(&mut self, pusher: u32, actor: u32, wave: u32) {
        let outset = self.outset_of(pusher, actor);
        let Bounds { low, high } = self.bulk_of(pusher);
        let before = self.berths.of(actor).before;
        let step = max(
            float_step(max(magnitude(low), magnitude(high))),
            max(obb_step(&before.obb, before.position), obb_step(&before.obb, outset.position)),
        );
        let is_immovable = self.traffic.record(actor).push > self.sight.push;
        let mut journey = Journey::default();
        for yields in 0..=MAX_YIELDS {
            let Placement { position, obb, .. } = self.placement_of(actor);
            if !outset.fits {
                self.strike(
                    actor,
                    position + obb.offset,
                    deepest_of(&outset.overlaps).normal,
                    wave,
                );
                break;
            }
            let wish = tidy3(position - outset.position);
            let course = course_along(wish, MAX_COLLISIONS, &outset.overlaps);
            let hull = ellipsoid_in(&obb);
            let world = self.view(actor, Scope::Only(pusher));
            glide_from(&world, &hull, outset.position, &course, &mut journey);
            drop(world);
            let need = tidy3(journey.position - position);
            if journey.contacts.is_empty() || length3(need) <= NEAR_ENOUGH * step {
                return;
            }
            self.strike(actor, journey.contacts[0].point, journey.contacts[0].normal, wave);
            if yields == MAX_YIELDS || is_immovable {
                break;
            }
            self.sweep_actor(actor, Scope::Fixed, need);
            if dot3(self.traffic.record(actor).position - position, need) <= step * length3(need) {
                break;
            }
        }
        self.berths.of(actor).holds += 1;
        if pusher == self.sight.me || self.berths.of(actor).holds >= MAX_HOLDS {
            self.blocker = self.blocker.min(actor);
        }
    }

    /// `normal` points toward the actor.
    fn strike(&mut self, actor: u32, point: Float3, normal: Float3, wave: u32) {
        let berth = self.berths.of(actor);
        let (point, normal) = (tidy3(point), tidy3(-normal));
        berth.contact = ContactRecord { point, entity: actor, normal, triangle: NONE };
        berth.flags |= STRUCK;
        self.berths.enqueue(actor, wave + 1);
    }

    /// Had the actor turned with the pusher, they would overlap as much as they did. What its own
    /// orientation adds to that is undone here.
    fn outset_of(&mut self, pusher: u32, actor: u32) -> Outset {
        let from = self.berths.of(pusher).before;
        let to = self.placement_of(pusher);
        let before = self.berths.of(actor).before;
        let arm = tidy3((before.position - from.position) + before.obb.offset);
        let way = way_of(&from, &to, arm) + before.obb.offset;
        let axes = axes_of(&before.obb).map(|v| turned(&from, &to, v));
        let rigid = turned_obb(&before.obb, self.traffic.stance(actor).centre, &axes);

        let world = self.view(actor, Scope::Only(pusher));
        let carried = tidy3(before.position + (way - rigid.offset));
        let old = deepest_of(&look_around(&world, &ellipsoid_in(&rigid), carried));
        let allowed = if old.depth > OLD_OVERLAP * old.step { old.depth } else { 0.0 };

        let hull = ellipsoid_in(&self.traffic.record(actor).obb);
        let mut position = tidy3(before.position + (way - hull.obb.offset));
        for pushes in 0.. {
            let overlaps = look_around(&world, &hull, position);
            let Deepest { depth, normal, step, .. } = deepest_of(&overlaps);
            let excess = depth - allowed;
            // These pushes are not swept, so they must be short.
            let is_long = excess > max(0.25 * hull.radius, OLD_OVERLAP * step);
            if excess <= step || pushes == MAX_YIELDS || is_long {
                return Outset { position, overlaps, fits: excess <= TOUCHING * step };
            }
            position = tidy3(position + normal * (excess + step));
        }
        unreachable!("the loop ends after its last push")
    }

    /// Moves an actor by `wish`, gliding. Returns whether it met nothing. Among what is
    /// [`Scope::Fixed`], it slides on until it has come as far in that direction.
    pub fn sweep_actor(&mut self, actor: u32, scope: Scope, wish: Float3) -> bool {
        let now = self.placement_of(actor);
        let hull = ellipsoid_in(&now.obb);
        let world = self.view(actor, scope);
        let mut journey = Journey { position: now.position, ..Journey::default() };
        let mut overlaps = look_around(&world, &hull, now.position);
        // Sliding along a slope would otherwise add up to sinking through it.
        let Deepest { depth, normal, step, .. } = overlaps.polygon;
        if 0.0 < depth && depth <= 2.0 * TOUCHING * step {
            let course = sweep_course(tidy3(normal * (depth + step)), &overlaps);
            glide_from(&world, &hull, now.position, &course, &mut journey);
            overlaps = look_around(&world, &hull, journey.position);
        }
        let mut course = sweep_course(wish, &overlaps);
        if scope == Scope::Fixed && course.wish != Float3::ZERO {
            course.goal_distance = length3(course.wish);
            course.goal = tidy3(course.wish * (1.0 / course.goal_distance));
            course.wish = course.wish * MAX_SLIDE;
        }
        glide_from(&world, &hull, journey.position, &course, &mut journey);
        drop(world);
        self.traffic.put(actor, &Placement { position: journey.position, ..now });
        journey.contacts.is_empty() && !journey.at_boundary
    }
}

/// Like a push out of an overlap, it deepens no other.
fn sweep_course(wish: Float3, overlaps: &Overlaps) -> Course {
    let mut course = course_along(wish, MAX_COLLISIONS, overlaps);
    course.slack.only_buried = true;
    course
}

pub fn look_around(world: &impl Surroundings, hull: &Ellipsoid, position: Float3) -> Overlaps {
    survey(world, hull, position, Float3::ZERO, [Float3::ZERO; 2], &mut Shortlist::default())
}

fn glide_from(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    position: Float3,
    course: &Course,
    journey: &mut Journey,
) {
    begin_journey(journey, position);
    glide(world, hull, &Shortlist::default(), course, journey);
}

/// One entity is met either as a box or as polygons.
fn deepest_of(overlaps: &Overlaps) -> Deepest {
    if overlaps.boxes.measure > 0.0 { overlaps.boxes } else { overlaps.polygon }
}
