//! One entity pushes one actor out of its way. Twin: `shaders/drives/shove.wgsl`.
//!
//! Seen from the pusher, it is the actor that moves: from where it would be had it gone along, to
//! where it is. A glide along that line ends where the actor must go, whatever the pusher's speed.

use super::context::{DriveContext, DriveWorld, STRUCK};
use super::route::{turned, way_of};
use super::scope::Scope;
use crate::math::{Float3, dot3, flush3, length3, max, max_norm, ulp_of};
use crate::motion::glide::{SlideSettings, glide, slide_along};
use crate::motion::move_state::{MoveState, begin_move};
use crate::motion::obstacle::Surroundings;
use crate::motion::overlap::{Deepest, Overlaps, Shortlist, gather_candidates};
use crate::records::{ContactRecord, MAX_COLLISIONS, NONE, Placement};
use crate::shapes::aabb::Aabb;
use crate::shapes::ellipsoid::{Ellipsoid, ellipsoid_in};
use crate::shapes::obb::{axes_of, obb_ulp, turned_obb};
use crate::shapes::separation::TOUCHING;

/// An actor within this many ULPs of where it must go stays where it is.
const NEAR_ENOUGH: f32 = TOUCHING;

/// An overlap of fewer ULPs than this is undone, or a slow drive would creep through an actor.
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
    /// Whether the actor has room there. If not, the pusher has turned into its place.
    fits: bool,
}

impl<T: DriveWorld> DriveContext<'_, T> {
    /// An actor that is struck joins the next wave, even if it cannot give way: then it pushes back.
    pub fn shove(&mut self, pusher: u32, actor: u32, wave: u32) {
        let outset = self.outset_of(pusher, actor);
        let Aabb { low, high } = self.aabb_of(pusher);
        let before = self.participants.of(actor).before;
        let ulp = max(
            ulp_of(max(max_norm(low), max_norm(high))),
            max(obb_ulp(&before.obb, before.position), obb_ulp(&before.obb, outset.position)),
        );
        let is_immovable = self.world.record(actor).push > self.sight.push;
        let mut state = MoveState::default();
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
            let wish = flush3(position - outset.position);
            let slide = slide_along(wish, MAX_COLLISIONS, &outset.overlaps);
            let hull = ellipsoid_in(&obb);
            let world = self.view(actor, Scope::Only(pusher));
            glide_from(&world, &hull, outset.position, &slide, &mut state);
            drop(world);
            let need = flush3(state.position - position);
            if state.contacts.is_empty() || length3(need) <= NEAR_ENOUGH * ulp {
                return;
            }
            self.strike(actor, state.contacts[0].point, state.contacts[0].normal, wave);
            if yields == MAX_YIELDS || is_immovable {
                break;
            }
            self.sweep_actor(actor, Scope::Fixed, need);
            if dot3(self.world.record(actor).position - position, need) <= ulp * length3(need) {
                break;
            }
        }
        self.participants.of(actor).holds += 1;
        if pusher == self.sight.me || self.participants.of(actor).holds >= MAX_HOLDS {
            self.blocker = self.blocker.min(actor);
        }
    }

    /// `normal` points toward the actor.
    fn strike(&mut self, actor: u32, point: Float3, normal: Float3, wave: u32) {
        let participant = self.participants.of(actor);
        let (point, normal) = (flush3(point), flush3(-normal));
        participant.contact = ContactRecord { point, entity: actor, normal, triangle: NONE };
        participant.flags |= STRUCK;
        self.participants.enqueue(actor, wave + 1);
    }

    /// Had the actor turned with the pusher, they would overlap as much as they did. What its own
    /// orientation adds to that is undone here.
    fn outset_of(&mut self, pusher: u32, actor: u32) -> Outset {
        let from = self.participants.of(pusher).before;
        let to = self.placement_of(pusher);
        let before = self.participants.of(actor).before;
        let arm = flush3((before.position - from.position) + before.obb.offset);
        let way = way_of(&from, &to, arm) + before.obb.offset;
        let axes = axes_of(&before.obb).map(|v| turned(&from, &to, v));
        let rigid = turned_obb(&before.obb, self.world.stance(actor).centre, &axes);

        let world = self.view(actor, Scope::Only(pusher));
        let carried = flush3(before.position + (way - rigid.offset));
        let old = deepest_of(&look_around(&world, &ellipsoid_in(&rigid), carried));
        let allowed = if old.depth > OLD_OVERLAP * old.ulp { old.depth } else { 0.0 };

        let hull = ellipsoid_in(&self.world.record(actor).obb);
        let mut position = flush3(before.position + (way - hull.obb.offset));
        for pushes in 0.. {
            let overlaps = look_around(&world, &hull, position);
            let Deepest { depth, normal, ulp, .. } = deepest_of(&overlaps);
            let excess = depth - allowed;
            // These pushes are not swept, so they must be short.
            let is_long = excess > max(0.25 * hull.radius, OLD_OVERLAP * ulp);
            if excess <= ulp || pushes == MAX_YIELDS || is_long {
                return Outset { position, overlaps, fits: excess <= TOUCHING * ulp };
            }
            position = flush3(position + normal * (excess + ulp));
        }
        unreachable!("the loop ends after its last push")
    }

    /// Moves an actor by `wish`, gliding. Returns whether it met nothing. Among what is
    /// [`Scope::Fixed`], it slides on until it has come as far in that direction.
    pub fn sweep_actor(&mut self, actor: u32, scope: Scope, wish: Float3) -> bool {
        let now = self.placement_of(actor);
        let hull = ellipsoid_in(&now.obb);
        let world = self.view(actor, scope);
        let mut state = MoveState { position: now.position, ..MoveState::default() };
        let mut overlaps = look_around(&world, &hull, now.position);
        // Sliding along a slope would otherwise add up to sinking through it.
        let Deepest { depth, normal, ulp, .. } = overlaps.polygon;
        if 0.0 < depth && depth <= 2.0 * TOUCHING * ulp {
            let slide = sweep_slide(flush3(normal * (depth + ulp)), &overlaps);
            glide_from(&world, &hull, now.position, &slide, &mut state);
            overlaps = look_around(&world, &hull, state.position);
        }
        let mut slide = sweep_slide(wish, &overlaps);
        if scope == Scope::Fixed && slide.wish != Float3::ZERO {
            slide.goal_distance = length3(slide.wish);
            slide.goal = flush3(slide.wish * (1.0 / slide.goal_distance));
            slide.wish = slide.wish * MAX_SLIDE;
        }
        glide_from(&world, &hull, state.position, &slide, &mut state);
        drop(world);
        self.world.put(actor, &Placement { position: state.position, ..now });
        state.contacts.is_empty() && !state.at_boundary
    }
}

/// Settings for a sweep that, like depenetration, deepens no other overlap.
fn sweep_slide(wish: Float3, overlaps: &Overlaps) -> SlideSettings {
    let mut slide = slide_along(wish, MAX_COLLISIONS, overlaps);
    slide.allowance.only_buried = true;
    slide
}

pub fn look_around(world: &impl Surroundings, hull: &Ellipsoid, position: Float3) -> Overlaps {
    gather_candidates(
        world,
        hull,
        position,
        Float3::ZERO,
        [Float3::ZERO; 2],
        &mut Shortlist::default(),
    )
}

fn glide_from(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    position: Float3,
    slide: &SlideSettings,
    state: &mut MoveState,
) {
    begin_move(state, position);
    glide(world, hull, &Shortlist::default(), slide, state);
}

/// One entity is met either as a box or as polygons.
fn deepest_of(overlaps: &Overlaps) -> Deepest {
    if overlaps.boxes.measure > 0.0 { overlaps.boxes } else { overlaps.polygon }
}
