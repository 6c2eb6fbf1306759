//! Tells a real edge from a seam. Twin: `shaders/bodies/ghosts.wgsl`.
//!
//! Taken alone, a triangle pushes a sunk shape off its edge. That normal is a *ghost* if another
//! triangle goes through the same point and rises in front of the contact's plane. The test needs
//! no adjacency, so it also holds for T-junctions and for floors made of blocks.

use super::core::Core;
use super::features::{HalfSpace, face_of, reach_along};
use super::nearness::Nearness;
use crate::math::{Float3, HUGE, NEGLIGIBLE, cross3, dot3, tidy, tidy3};
use crate::motion::obstacle::{NO_OBSTACLE, Obstacle, comes_first};

/// A face may stand in for an edge if the hull is in it at most this many times as deep as in any
/// triangle. That is enough for a sharp tip, and keeps the rim of a sheet from lifting a tall box.
pub const DEEPER: f32 = 16.0;

/// A face to take the place of a ghost.
#[derive(Clone, Copy)]
pub struct Remedy {
    pub plane: HalfSpace,
    score: f32,
    /// The triangle that showed it to be a ghost, or [`NO_OBSTACLE`] if none has.
    pub accuser: Obstacle,
}

pub const NO_REMEDY: Remedy = Remedy {
    plane: HalfSpace { normal: Float3::ZERO, offset: 0.0 },
    score: -HUGE,
    accuser: NO_OBSTACLE,
};

/// A contact with an edge or a corner of a triangle.
pub struct Suspect<'a> {
    pub core: &'a Core<'a>,
    pub nearness: &'a Nearness,
    /// How deep the hull may be in a face that stands in.
    pub most_depth: f32,
}

/// Keeps the better remedy, if this triangle shows the suspect to be a ghost.
pub fn accuse(
    remedy: &mut Remedy,
    hull: &Core,
    suspect: &Suspect,
    (other, accuser): (&Core, Obstacle),
    slop: f32,
) {
    let &Nearness { normal, witness, .. } = suspect.nearness;
    if reach_along(other, normal) <= reach_along(suspect.core, normal) + slop
        || !triangle_holds(other, witness, slop)
    {
        return;
    }
    // Across a seam or a ridge, the other face hides the suspect. In a valley both faces count.
    let theirs = face_toward(other, hull);
    let hides = reach_along(suspect.core, theirs.normal) <= theirs.offset + slop;
    if !hides && suspect.core.face_count == 0 {
        return;
    }
    let plane = if hides { theirs } else { face_toward(suspect.core, hull) };
    let score = tidy(dot3(plane.normal, normal)) + if hides { 2.0 } else { 0.0 };
    if depth_in(hull, &plane) <= suspect.most_depth
        && (score > remedy.score || (score == remedy.score && comes_first(accuser, remedy.accuser)))
    {
        *remedy = Remedy { plane, score, accuser };
    }
}

#[inline]
fn depth_in(hull: &Core, plane: &HalfSpace) -> f32 {
    tidy(reach_along(hull, -plane.normal) + (plane.offset + hull.radius))
}

#[inline]
fn face_toward(triangle: &Core, hull: &Core) -> HalfSpace {
    let (front, back) = (face_of(triangle, 0), face_of(triangle, 1));
    if depth_in(hull, &back) < depth_in(hull, &front) { back } else { front }
}

#[inline]
fn triangle_holds(triangle: &Core, point: Float3, slop: f32) -> bool {
    let (normal, [a, b, c]) = (triangle.centre, triangle.axes);
    let is_inside = |start: Float3, end: Float3| {
        let outward = tidy3(cross3(end - start, normal));
        let beyond = dot3(tidy3(point - start), outward);
        beyond <= 0.0 || beyond * beyond <= slop * slop * dot3(outward, outward) + NEGLIGIBLE
    };
    triangle.face_count != 0
        && dot3(point - a, normal).abs() <= slop
        && is_inside(a, b)
        && is_inside(b, c)
        && is_inside(c, a)
}
