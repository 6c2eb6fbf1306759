//! Internal-edge correction, which prevents ghost collisions at the seams between triangles.
//! Twin: `shaders/bodies/internal_edges.wgsl`.
//!
//! Taken alone, a triangle pushes a sunk shape off its edge. That normal is a *ghost* if another
//! triangle goes through the same point and rises in front of the contact's plane. The test needs
//! no adjacency, so it also holds for T-junctions and for floors made of blocks.

use super::core::Core;
use super::features::{HalfSpace, face_of, support_along};
use super::nearness::Nearness;
use crate::math::{Float3, HUGE, NEGLIGIBLE, cross3, dot3, flush, flush3};
use crate::motion::obstacle::{NO_OBSTACLE, Obstacle, comes_first};

/// A face may stand in for an edge if the hull is in it at most this many times as deep as in any
/// triangle. That is enough for a sharp tip, and keeps the rim of a sheet from lifting a tall box.
pub const DEEPER: f32 = 16.0;

/// A face to take the place of a ghost.
#[derive(Clone, Copy)]
pub struct EdgeCorrection {
    pub plane: HalfSpace,
    score: f32,
    /// The triangle that showed the contact to be a ghost, or [`NO_OBSTACLE`] if none has.
    pub neighbour: Obstacle,
}

pub const NO_CORRECTION: EdgeCorrection = EdgeCorrection {
    plane: HalfSpace { normal: Float3::ZERO, offset: 0.0 },
    score: -HUGE,
    neighbour: NO_OBSTACLE,
};

/// A contact with an edge or a corner of a triangle.
pub struct EdgeContact<'a> {
    pub core: &'a Core<'a>,
    pub nearness: &'a Nearness,
    /// How deep the hull may be in a face that stands in.
    pub most_depth: f32,
}

/// Keeps the better correction, if this triangle shows the edge's normal to be a ghost.
pub fn correct_internal_edge(
    correction: &mut EdgeCorrection,
    hull: &Core,
    edge: &EdgeContact,
    (other, neighbour): (&Core, Obstacle),
    slop: f32,
) {
    let &Nearness { normal, witness, .. } = edge.nearness;
    if support_along(other, normal) <= support_along(edge.core, normal) + slop
        || !triangle_holds(other, witness, slop)
    {
        return;
    }
    // Across a seam or a ridge, the other face hides the edge. In a valley both faces count.
    let theirs = face_toward(other, hull);
    let hides = support_along(edge.core, theirs.normal) <= theirs.offset + slop;
    if !hides && edge.core.face_count == 0 {
        return;
    }
    let plane = if hides { theirs } else { face_toward(edge.core, hull) };
    let score = flush(dot3(plane.normal, normal)) + if hides { 2.0 } else { 0.0 };
    if depth_in(hull, &plane) <= edge.most_depth
        && (score > correction.score
            || (score == correction.score && comes_first(neighbour, correction.neighbour)))
    {
        *correction = EdgeCorrection { plane, score, neighbour };
    }
}

#[inline]
fn depth_in(hull: &Core, plane: &HalfSpace) -> f32 {
    flush(support_along(hull, -plane.normal) + (plane.offset + hull.radius))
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
        let outward = flush3(cross3(end - start, normal));
        let beyond = dot3(flush3(point - start), outward);
        beyond <= 0.0 || beyond * beyond <= slop * slop * dot3(outward, outward) + NEGLIGIBLE
    };
    triangle.face_count != 0
        && dot3(point - a, normal).abs() <= slop
        && is_inside(a, b)
        && is_inside(b, c)
        && is_inside(c, a)
}
