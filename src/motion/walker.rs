//! The state of a walk between two of its glides. Twin: `shaders/motion/walker.wgsl`.
//!
//! GPU compilers inline every call, so a kernel can afford only one place that glides. A walk is
//! therefore a state machine: each stage is one glide, and a function that runs after it chooses
//! the next.

use super::footing::{Feeler, Footing, NO_FOOTING};
use super::glide::{
    FOLLOW_GROUND, HALT_AT_LEDGE, Halt, LEDGE_REFUSED, Plane, SLIDES, SlideSettings, slide_along,
};
use super::move_state::{Mark, MoveState};
use super::overlap::Overlaps;
use super::penetration::CORE;
use super::sweep::SKIN;
use super::walk_settings::WalkSettings;
use crate::math::{Float3, HUGE, dot3, flush3, max, max_norm, min, ulp_of};
use crate::shapes::aabb::Aabb;

// The stages. The first two have no glide, and gather candidates.
pub const START: u32 = 0;
pub const NEXT_STRIDE: u32 = 1;
/// A glide down to remembered ground that has sunk.
pub const SINK: u32 = 2;
/// A glide along the ground.
pub const ADVANCE: u32 = 3;
/// A sweep up to the level of a step.
pub const LIFT: u32 = 4;
/// A sweep down to the ground, after an advance.
pub const SNAP: u32 = 5;
/// A slide off what a snap ended on, if that is no ground.
pub const SNAP_SLIDE: u32 = 6;
/// Glides through the air, by the walker's own forces and then by gravity.
pub const FLY: u32 = 7;
pub const FALL: u32 = 8;
pub const FALL_SLIDE: u32 = 9;
// The probes for a tread.
pub const PROBE_UP: u32 = 10;
pub const PROBE_ACROSS: u32 = 11;
pub const PROBE_DOWN: u32 = 12;
pub const DONE: u32 = 13;

/// The ledges that one walk looks at and the strides that it halves, together.
const MAX_DOUBTS: u32 = 96;

/// At a halt, the contact's direction counts this much more than usual beside a face's flatness.
const INSISTENCE: f32 = 256.0;

/// A search for somewhere to stand beyond a contact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// The stage after which the probe began.
    pub cause: u32,
    pub start: Mark,
    /// The height of the contact that the probe began at, and of the highest since.
    pub first_height: f32,
    pub top: f32,
    /// The height that no tread may exceed.
    pub limit: f32,
    /// The contact that the probe is trying to get over, and the horizontal way there.
    pub contact: Plane,
    pub direction: Float3,
    pub tries: u32,
    /// How much further than a sharp edge would need this try goes.
    pub overshoot: f32,
    pub try_start: Float3,
    /// This try met nothing on its way across.
    pub is_clear: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    pub stage: u32,
    /// The displacement of the stage's glide.
    pub wish: Float3,
    /// The AABB that the walker's origin stays in.
    pub room: Aabb,
    /// What the walker stood on when the stride began, or stands on at the end.
    pub ground: Footing,
    /// The units of the walk that are left, this stride's included.
    pub units_left: u32,
    pub doubts_left: u32,

    /// Where the stride began, and where the walker was before the pushes that undid rounding.
    pub stride_start: Mark,
    pub anchor: Float3,
    pub stride_units: u32,
    /// The normal of the plane that an advance sets out in.
    pub slope: Float3,
    /// The height from which steps count: that of the feet where they last had ground under them.
    pub base: f32,
    /// How far the stride has been lifted for steps.
    pub lifted: f32,
    /// Whether steps are climbed. They are not in a stride that is made again because a step led to
    /// no ground.
    pub may_step: bool,
    /// Where the advance halted, and whether that proved to be at a wall.
    pub halt: Halt,
    pub halted_at: Mark,
    pub is_refused: bool,

    /// Where the snap or the fall began, how far it was to go, and what it ended on.
    pub drop_start: Mark,
    pub drop_depth: f32,
    pub landing: Footing,
    pub probe: Probe,
}

#[inline]
pub fn begin_walker(settings: &WalkSettings, position: Float3, room: Aabb) -> Walker {
    Walker {
        stage: START,
        wish: settings.wish,
        room,
        ground: NO_FOOTING,
        units_left: settings.units,
        doubts_left: MAX_DOUBTS,
        stride_start: Mark::default(),
        anchor: position,
        stride_units: 0,
        slope: settings.up,
        base: 0.0,
        lifted: 0.0,
        may_step: true,
        halt: Halt::default(),
        halted_at: Mark::default(),
        is_refused: false,
        drop_start: Mark::default(),
        drop_depth: 0.0,
        landing: NO_FOOTING,
        probe: Probe::default(),
    }
}

#[inline]
pub fn begin_stage(walker: &mut Walker, stage: u32, wish: Float3) {
    (walker.stage, walker.wish) = (stage, wish);
}

#[inline]
pub fn is_probing(walker: &Walker) -> bool {
    (PROBE_UP..=PROBE_DOWN).contains(&walker.stage)
}

#[inline]
pub fn feet_height(settings: &WalkSettings, position: Float3) -> f32 {
    dot3(position, settings.up) + settings.sole
}

/// A distance that is more than rounding.
#[inline]
pub fn margin(settings: &WalkSettings, position: Float3) -> f32 {
    CORE * ulp_of(max(max_norm(position), settings.size))
}

/// The way up that brings the feet just over `height`, which is known to the ULP `ulp`.
#[inline]
pub fn rise_to(settings: &WalkSettings, position: Float3, height: f32, ulp: f32) -> Float3 {
    let clearance = SKIN * max(ulp_of(max(height.abs(), settings.size)), ulp);
    settings.up * max((height - feet_height(settings, position)) + clearance, 0.0)
}

/// The height that an advance may step up to from here.
#[inline]
pub fn step_limit(walker: &Walker, settings: &WalkSettings, position: Float3) -> f32 {
    min(walker.base, feet_height(settings, position)) + settings.step_height
}

#[inline]
pub fn stage_slide(
    walker: &Walker,
    settings: &WalkSettings,
    state: &MoveState,
    overlaps: &Overlaps,
) -> SlideSettings {
    let stage = walker.stage;
    let mut slide = slide_along(flush3(walker.wish), settings.max_collisions, overlaps);
    (slide.up, slide.min_z, slide.room) = (settings.up, settings.min_z, walker.room);
    slide.step_limit = -HUGE;
    // Whoever stands on a step does not make it a wall.
    slide.allowance.ignores_boxes = is_probing(walker);
    if stage == ADVANCE {
        slide.manner = FOLLOW_GROUND;
        if walker.may_step && walker.doubts_left > 0 {
            slide.manner |= HALT_AT_LEDGE | if walker.is_refused { LEDGE_REFUSED } else { 0 };
        }
        slide.ground = walker.slope;
        slide.step_limit = walker.base + settings.step_height;
        slide.step_reach = settings.sole + settings.step_height;
    } else if stage == FLY {
        slide.manner = FOLLOW_GROUND;
    } else {
        slide.first_contact = state.contacts.len();
        if stage == SNAP_SLIDE || stage == FALL_SLIDE {
            slide.manner = SLIDES;
        } else if stage != PROBE_ACROSS {
            slide.max_collisions = 1;
        }
    }
    slide
}

/// How to look for a footing after the stage's glide. Its `toward` is zero if none is needed.
#[inline]
pub fn stage_feeler(
    walker: &Walker,
    settings: &WalkSettings,
    position: Float3,
    halt: &Halt,
) -> Feeler {
    let (mut toward, mut limit) =
        (settings.up, feet_height(settings, position) + settings.step_height);
    match walker.stage {
        ADVANCE => {
            (toward, limit) =
                (halt.ledge.normal * INSISTENCE, step_limit(walker, settings, position))
        }
        PROBE_DOWN => limit = min(limit, walker.probe.limit),
        NEXT_STRIDE | LIFT | FLY | PROBE_UP | PROBE_ACROSS => toward = Float3::ZERO,
        _ => {}
    }
    let (up, min_z) = (settings.up, settings.min_z);
    Feeler { position, toward, up, min_z, limit, ignores_boxes: is_probing(walker) }
}
