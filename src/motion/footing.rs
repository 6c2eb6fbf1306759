//! Ground detection: what a walker stands on. Twin: `shaders/motion/footing.wgsl`.

use super::glide::is_under;
use super::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Range, Solid, Surroundings, comes_first, search_around,
};
use super::overlap::Shortlist;
use super::penetration::CORE;
use super::sweep::own_bounds;
use super::walk_settings::UPRIGHT;
use crate::math::{Float3, HUGE, dot3, max, power_of_two};
use crate::records::NONE;
use crate::shapes::aabb::{PADDING, bounds_meet};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::obb_thickness;
use crate::shapes::separation::Separation;

/// What a face's flatness counts beside the direction of its contact. It decides between the faces
/// of one edge.
const FLATNESS_WEIGHT: f32 = power_of_two(-6);

/// The cosines of a crease may be off by this, for rounding.
const CREASE_TOLERANCE: f32 = power_of_two(-10);

// How well something that touches the hull from below holds it. The best is taken.
pub const NO_GRIP: u32 = 0;
/// What touches the hull is more than a step above the feet, or is the steep side of a box.
pub const SUPPORT: u32 = 1;
/// A steep face, or the edge of one, within a step of the feet. It may be the nose of a step.
pub const STEEP: u32 = 2;
/// The edge of a walkable face, within a step of the feet, that meets the hull at a steep slant.
pub const EDGE: u32 = 3;
/// Ground, whatever lies around it.
pub const FIRM: u32 = 4;

/// Where and how to look for a footing.
#[derive(Clone, Copy, Debug)]
pub struct Feeler {
    pub position: Float3,
    /// Of supports with the same grip, the one whose contact normal is nearest to this is taken.
    pub toward: Float3,
    pub up: Float3,
    pub min_z: f32,
    /// The height up to which things are within a step.
    pub limit: f32,
    pub ignores_boxes: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub grip: u32,
    pub obstacle: Obstacle,
    pub point: Float3,
    /// The surface's normal. An edge counts as its flattest face.
    pub normal: Float3,
    /// The direction that separates the surface from the hull.
    pub contact_normal: Float3,
    pub is_edge: bool,
    pub ulp: f32,
    pub score: f32,
}

pub const NO_FOOTING: Footing = Footing {
    grip: NO_GRIP,
    obstacle: NO_OBSTACLE,
    point: Float3::ZERO,
    normal: Float3::ZERO,
    contact_normal: Float3::ZERO,
    is_edge: false,
    ulp: 0.0,
    score: -HUGE,
};

#[inline]
pub fn find_footing(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    feeler: &Feeler,
) -> Footing {
    let mut footing = NO_FOOTING;
    for is_second_look in [false, true] {
        each_touch(world, hull, shortlist, feeler.position, |touch| {
            if !is_second_look {
                keep_best(&mut footing, touch, feeler);
            } else if hides(touch, &footing, feeler) {
                footing.grip = STEEP;
            }
        });
        if !footing.is_edge || footing.grip < EDGE {
            break;
        }
    }
    footing
}

/// An obstacle that the hull rests against.
struct Touch {
    obstacle: Obstacle,
    point: Float3,
    normal: Float3,
    /// The normal of the surface, to either side.
    face: Float3,
    is_edge: bool,
    ulp: f32,
}

#[inline]
fn each_touch(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    position: Float3,
    mut visit: impl FnMut(&Touch),
) {
    let range = Range::at(hull, position);
    let centre = position + hull.obb.offset;
    let mut feel = |candidate: &Candidate, apart: &Separation| {
        let (solid, ulp) = (candidate.solid, max(range.ulp, candidate.ulp));
        if apart.gap <= CORE * ulp
            && bounds_meet(&own_bounds(hull, solid, position, range.ulp), &candidate.bounds)
        {
            visit(&touch_of(hull, centre, candidate.obstacle, solid, apart, ulp));
        }
    };
    if !shortlist.covers(position - shortlist.position) {
        let search = search_around(hull, centre, Float3::splat(PADDING * range.ulp));
        return world.search_range((&search, &range), 0.0, |candidate, apart, _| {
            feel(candidate, apart);
            0.0
        });
    }
    let has_not_moved = position == shortlist.position;
    shortlist.along(hull, position, Float3::ZERO, false, |candidate, &known, _| {
        if let Some(apart) = if has_not_moved { Some(known) } else { range.measure(candidate) } {
            feel(candidate, &apart);
        }
        0.0
    });
}

#[inline]
fn touch_of(
    hull: &Ellipsoid,
    centre: Float3,
    obstacle: Obstacle,
    solid: Solid,
    apart: &Separation,
    ulp: f32,
) -> Touch {
    let normal = apart.normal;
    let Solid::Triangle(triangle) = solid else {
        let point = centre - normal * (obb_thickness(hull.obb, normal) + apart.gap);
        return Touch { obstacle, point, normal, face: normal, is_edge: false, ulp };
    };
    let point = centre + apart.nearest;
    Touch { obstacle, point, normal, face: triangle.normal, is_edge: !apart.on_face, ulp }
}

/// How well a touch holds the hull. `face` is its surface's normal, and points up.
#[inline]
fn grip_of(touch: &Touch, face: Float3, feeler: &Feeler) -> u32 {
    let (lift, flatness) = (dot3(touch.normal, feeler.up), dot3(face, feeler.up));
    if flatness >= feeler.min_z && !touch.is_edge {
        return FIRM;
    }
    let is_in_reach = touch.obstacle.triangle != NONE
        && is_under(dot3(touch.point, feeler.up), feeler.limit, touch.ulp);
    if flatness < feeler.min_z {
        return if is_in_reach { STEEP } else { SUPPORT };
    }
    // At a crease between slopes, one face falls away under the hull as fast as the contact's plane.
    let is_crease = dot3(face, touch.normal) * lift >= flatness - CREASE_TOLERANCE;
    if lift >= feeler.min_z && (is_in_reach || is_crease) {
        return FIRM;
    }
    if is_in_reach { EDGE } else { SUPPORT }
}

#[inline]
fn keep_best(footing: &mut Footing, touch: &Touch, feeler: &Feeler) {
    let &Touch { obstacle, point, normal: contact_normal, face, is_edge, ulp } = touch;
    if dot3(contact_normal, feeler.up) <= UPRIGHT
        || (feeler.ignores_boxes && obstacle.triangle == NONE)
    {
        return;
    }
    let normal = if dot3(face, feeler.up) < 0.0 { -face } else { face };
    let grip = grip_of(touch, normal, feeler);
    let score = dot3(contact_normal, feeler.toward) + FLATNESS_WEIGHT * dot3(normal, feeler.up);
    let is_better = score > footing.score
        || (score == footing.score && comes_first(obstacle, footing.obstacle));
    if grip > footing.grip || (grip == footing.grip && is_better) {
        *footing = Footing { grip, obstacle, point, normal, contact_normal, is_edge, ulp, score };
    }
}

/// The flat faces between the blocks of a wall have edges in that wall. Nobody can stand on those.
#[inline]
fn hides(touch: &Touch, footing: &Footing, feeler: &Feeler) -> bool {
    !touch.is_edge
        && touch.obstacle.triangle != NONE
        && dot3(touch.normal, feeler.up) < feeler.min_z
        && dot3(footing.point - touch.point, touch.normal) <= CORE * max(touch.ulp, footing.ulp)
}
