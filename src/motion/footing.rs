//! What a walker stands on. Twin: `shaders/motion/footing.wgsl`.

use super::gait::UPRIGHT;
use super::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Search, Solid, Surroundings, comes_first, path_among,
    search_around, separation_from, solid_bounds, solid_of, solid_step,
};
use super::overlap::Shortlist;
use super::slack::CORE;
use crate::math::{Float3, HUGE, dot3, max, power_of_two};
use crate::records::{NONE, Triangle};
use crate::shapes::bounds::{Bounds, PADDING, bounds_meet};
use crate::shapes::ellipsoid::Ellipsoid;
use crate::shapes::obb::{obb_step, obb_thickness};
use crate::shapes::separation::Separation;

/// What a face's flatness counts beside the direction of its contact. It decides between the faces
/// of one edge.
const FLATNESS_WEIGHT: f32 = power_of_two(-6);

/// Where and how to look for a footing.
#[derive(Clone, Copy, Debug)]
pub struct Feeler {
    pub position: Float3,
    /// Of several supports, the one whose contact normal is nearest to this is taken.
    pub toward: Float3,
    pub up: Float3,
    pub min_z: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Footing {
    /// Something touches the hull from below, however steep it is.
    pub is_supported: bool,
    /// One such thing can be walked on, and the rest is about it.
    pub is_walkable: bool,
    pub obstacle: Obstacle,
    pub point: Float3,
    /// The surface's normal. An edge counts as its flattest face.
    pub normal: Float3,
    /// The dot product of the contact's normal and the feeler's `toward`.
    pub alignment: f32,
    pub is_edge: bool,
    pub step: f32,
    score: f32,
}

pub const NO_FOOTING: Footing = Footing {
    is_supported: false,
    is_walkable: false,
    obstacle: NO_OBSTACLE,
    point: Float3::ZERO,
    normal: Float3::ZERO,
    alignment: 0.0,
    is_edge: false,
    step: 0.0,
    score: -HUGE,
};

#[inline]
pub fn find_footing(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    feeler: &Feeler,
) -> Footing {
    let mut footing: Footing = NO_FOOTING;
    for is_second_look in [false, true] {
        each_touch(world, hull, shortlist, feeler.position, |touch: &Touch| {
            if is_second_look {
                footing.is_walkable &= !hides(touch, &footing, feeler);
            } else {
                keep_best(&mut footing, touch, feeler);
            }
        });
        if !footing.is_edge {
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
    step: f32,
}

#[inline]
fn each_touch(
    world: &impl Surroundings,
    hull: &Ellipsoid,
    shortlist: &Shortlist,
    position: Float3,
    mut visit: impl FnMut(&Touch),
) {
    let own_step: f32 = obb_step(hull.obb, position);
    let centre: Float3 = position + hull.obb.offset;
    let search: Search = search_around(hull, centre, Float3::splat(PADDING * own_step));
    let mut feel =
        |obstacle: Obstacle, solid: Solid, bounds: &Bounds, known: Option<&Separation>| {
            if !bounds_meet(&path_among(&search, solid).start, bounds) {
                return;
            }
            let step: f32 = max(own_step, solid_step(solid));
            let apart: Separation = match known {
                Some(&known) => known,
                None => separation_from(hull, solid, position, hull.obb.offset, step),
            };
            if apart.gap <= CORE * step {
                visit(&touch_of(hull, centre, obstacle, solid, &apart, step));
            }
        };
    if shortlist.complete {
        let has_not_moved: bool = position == shortlist.position;
        shortlist.along(
            hull,
            position,
            Float3::ZERO,
            false,
            |candidate: &Candidate, apart: &Separation| {
                let Candidate { obstacle, solid, bounds, .. }: &Candidate = candidate;
                feel(*obstacle, *solid, bounds, has_not_moved.then_some(apart));
            },
        );
        return;
    }
    world.search(&search, |obstacle: Obstacle| {
        let mut spare: Option<Triangle> = None;
        let solid: Solid = solid_of(world, obstacle, &mut spare);
        feel(obstacle, solid, &solid_bounds(solid), None);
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
    step: f32,
) -> Touch {
    let normal: Float3 = apart.normal;
    let Solid::Triangle(triangle): Solid = solid else {
        let point: Float3 = centre - normal * (obb_thickness(hull.obb, normal) + apart.gap);
        return Touch { obstacle, point, normal, face: normal, is_edge: false, step };
    };
    let point: Float3 = centre + apart.nearest;
    Touch { obstacle, point, normal, face: triangle.normal, is_edge: !apart.on_face, step }
}

#[inline]
fn keep_best(footing: &mut Footing, touch: &Touch, feeler: &Feeler) {
    if dot3(touch.normal, feeler.up) <= UPRIGHT {
        return;
    }
    footing.is_supported = true;
    let flatness: f32 = dot3(touch.face, feeler.up);
    let alignment: f32 = dot3(touch.normal, feeler.toward);
    let score: f32 = alignment + FLATNESS_WEIGHT * flatness.abs();
    if flatness.abs() >= feeler.min_z
        && (score > footing.score
            || (score == footing.score && comes_first(touch.obstacle, footing.obstacle)))
    {
        let &Touch { obstacle, point, face, is_edge, step, .. }: &Touch = touch;
        *footing = Footing {
            is_supported: true,
            is_walkable: true,
            obstacle,
            point,
            normal: if flatness < 0.0 { -face } else { face },
            alignment,
            is_edge,
            step,
            score,
        };
    }
}

/// The flat faces between the blocks of a wall have edges in that wall. Nobody can stand on those.
#[inline]
fn hides(touch: &Touch, footing: &Footing, feeler: &Feeler) -> bool {
    !touch.is_edge
        && touch.obstacle.triangle != NONE
        && dot3(touch.normal, feeler.up) < feeler.min_z
        && dot3(footing.point - touch.point, touch.normal) <= CORE * max(touch.step, footing.step)
}
