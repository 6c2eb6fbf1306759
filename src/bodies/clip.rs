//! Clips two cores against each other along a contact normal, which gives a manifold's points.
//! Twin: `shaders/bodies/clip.wgsl`.
//!
//! Each turns a *patch* toward the other: a face, a segment or a point. The contact's corners are
//! the corners of either that lie over the other, and the crossings of their sides. Each patch has
//! its own frame, in which z is its height toward the other, so two heights add up to a depth.

use super::core::{Core, along_axes, core_along};
use super::features::{HalfSpace, corner_count, corner_vertex, face_of, support_of, vertex_of};
use super::nearness::{EDGES, Nearness};
use super::outline::{Outline, Spot, add_spot, cross2, flat, outline_depth};
use crate::math::{
    Axes, Float3, HUGE, NEGLIGIBLE, TINY, cross3, dot3, float3, flush, flush3, max, min,
    power_of_two, square_to,
};
use crate::motion::mover::rank_of;
use crate::records::{CONVEX, SPHERE};
use crate::shapes::separation::TOUCHING;

/// A face whose normal has a smaller part toward the other core is no more than its sides.
const SHEER: f32 = power_of_two(-6);

/// A corner of the hull has its vertex for an id, wherever it slides. These mark the other points.
const WITNESS_ID: u32 = 1 << 29;
const SHARED_ID: u32 = 1 << 30;

/// Corners that are worked out beforehand: all of a box's face or of a triangle.
const KEPT_CORNERS: u32 = 4;

/// The lengths that hold for one manifold.
#[derive(Clone, Copy)]
pub struct Gauge {
    /// Points further apart than this are left out.
    pub margin: f32,
    /// A corner this near a side is on it. Equal boxes in a stack then keep their points.
    pub slop: f32,
    pub ulp: f32,
}

pub struct Patch<'a> {
    core: Core<'a>,
    face: u32,
    count: u32,
    plane: HalfSpace,
    kept: [Float3; KEPT_CORNERS as usize],
}

/// The obstacle's frame for a contact with this normal.
#[inline]
pub fn frame_along(normal: Float3) -> Axes {
    let across = square_to(normal);
    [across, flush3(cross3(normal, across)), normal]
}

/// The hull's frame, given the obstacle's.
#[inline]
pub fn mirrored(frame: &Axes) -> Axes {
    [frame[0], frame[1], -frame[2]]
}

pub fn patch_of<'a>(original: &Core<'a>, frame: &Axes) -> Patch<'a> {
    let core = core_along(original, frame);
    let face = top_face(&core);
    let count = corner_count(&core, face);
    let plane = if core.face_count == 0 { HalfSpace::default() } else { face_of(&core, face) };
    let mut kept: [Float3; KEPT_CORNERS as usize] = Default::default();
    for corner in 0..count.min(KEPT_CORNERS) {
        kept[corner as usize] = flush3(vertex_of(&core, corner_vertex(&core, face, corner)));
    }
    Patch { core, face, count, plane, kept }
}

/// Of the faces at the highest vertex, the most level.
#[inline]
fn top_face(core: &Core) -> u32 {
    let support: u32 =
        if core.kind == CONVEX { support_of(core, float3(0.0, 0.0, 1.0)) } else { 0 };
    let (mut top, mut best): (u32, f32) = (0, -HUGE);
    for face in 0..core.face_count {
        let rise = face_of(core, face).normal.z;
        if rise > best && (core.kind != CONVEX || has_vertex(core, face, support)) {
            (top, best) = (face, rise);
        }
    }
    top
}

#[inline]
fn has_vertex(core: &Core, face: u32, vertex: u32) -> bool {
    (0..corner_count(core, face)).any(|corner| corner_vertex(core, face, corner) == vertex)
}

#[inline(always)]
fn corner_of(patch: &Patch, corner: u32) -> Float3 {
    if corner < KEPT_CORNERS {
        return patch.kept[corner as usize];
    }
    flush3(vertex_of(&patch.core, corner_vertex(&patch.core, patch.face, corner)))
}

#[inline(always)]
fn corner_after(patch: &Patch, corner: u32) -> u32 {
    if corner + 1 == patch.count { 0 } else { corner + 1 }
}

#[inline(always)]
fn side_count(patch: &Patch) -> u32 {
    if patch.count > 2 { patch.count } else { patch.count - 1 }
}

/// An id for a patch's side that is the same from both faces of its edge.
#[inline]
fn side_id(patch: &Patch, side: u32) -> u32 {
    let start = corner_vertex(&patch.core, patch.face, side);
    let end = corner_vertex(&patch.core, patch.face, corner_after(patch, side));
    start.min(end) << 16 | start.max(end)
}

/// Whether a point is further than `slop` from a side's line, given their cross product.
#[inline(always)]
fn is_off_line(cross: f32, side: Float3, slop: f32) -> bool {
    cross * cross > slop * slop * dot3(side, side) + NEGLIGIBLE
}

/// The patch's height under a point, or less than any margin if it is not there.
#[inline]
fn height_under(patch: &Patch, point: Float3, slop: f32) -> f32 {
    let (mut least, mut most, mut on_side) = (HUGE, -HUGE, -HUGE);
    for corner in 0..side_count(patch) {
        let start = corner_of(patch, corner);
        let end = corner_of(patch, corner_after(patch, corner));
        let (side, to_point) = (flat(end - start), flat(point - start));
        let cross = cross2(side, to_point);
        (least, most) = (min(least, cross), max(most, cross));
        if !is_off_line(cross, side, slop) {
            let along = dot3(to_point, side) / max(dot3(side, side), TINY * TINY);
            let share = flush(min(max(along, 0.0), 1.0));
            let off = flat(to_point - side * share);
            if dot3(off, off) <= 2.0 * slop * slop {
                on_side = max(on_side, start.z + (end.z - start.z) * share);
            }
        }
    }
    let HalfSpace { normal, offset } = patch.plane;
    if normal.z > SHEER && (least > 0.0 || most < 0.0) {
        return flush(offset - (normal.x * point.x + normal.y * point.y)) / normal.z;
    }
    on_side
}

#[inline]
fn is_at_corner(patch: &Patch, point: Float3, slop: f32) -> bool {
    (0..patch.count).any(|corner| {
        let off = flat(point - corner_of(patch, corner));
        dot3(off, off) <= 4.0 * slop * slop
    })
}

/// Adds the points that two patches share. `triangle` tells the parts of one entity apart.
pub fn clip(outline: &mut Outline, ours: &Patch, theirs: &Patch, triangle: u32, gauge: &Gauge) {
    let mut add = |at: Float3, their_height: f32, id: u32| {
        let height = at.z + ours.core.radius;
        let depth = flush(height + (their_height + theirs.core.radius));
        if depth >= -gauge.margin {
            add_spot(
                outline,
                Spot { at: flush3(float3(at.x, at.y, height)), depth, id },
                gauge.slop,
            );
        }
    };
    for corner in 0..ours.count {
        let at = corner_of(ours, corner);
        add(at, height_under(theirs, at, gauge.slop), corner_vertex(&ours.core, ours.face, corner));
    }
    for corner in 0..theirs.count {
        let at = corner_of(theirs, corner);
        let height = height_under(ours, at, gauge.slop);
        if height > -HUGE && !is_at_corner(ours, at, gauge.slop) {
            let vertex = corner_vertex(&theirs.core, theirs.face, corner);
            add(float3(at.x, at.y, height), at.z, shared_id(0, vertex, triangle));
        }
    }
    for our_side in 0..side_count(ours) {
        for their_side in 0..side_count(theirs) {
            let [a, b] = side_of(ours, our_side);
            let [c, d] = side_of(theirs, their_side);
            if let Some(our_share) = crossing_share(a, b, c, d, gauge.slop)
                && let Some(their_share) = crossing_share(c, d, a, b, gauge.slop)
            {
                let id = shared_id(side_id(ours, our_side), side_id(theirs, their_side), triangle);
                add(a + (b - a) * our_share, c.z + (d.z - c.z) * their_share, id);
            }
        }
    }
}

#[inline(always)]
fn side_of(patch: &Patch, side: u32) -> [Float3; 2] {
    [corner_of(patch, side), corner_of(patch, corner_after(patch, side))]
}

/// How far from `a` to `b` the line through `c` and `d` is, if they are well on either side of it.
#[inline(always)]
fn crossing_share(a: Float3, b: Float3, c: Float3, d: Float3, slop: f32) -> Option<f32> {
    let line = flat(d - c);
    let (before, after) = (cross2(line, flat(a - c)), cross2(line, flat(b - c)));
    ((before > 0.0) != (after > 0.0) && is_off_line(min(before.abs(), after.abs()), line, slop))
        .then(|| before / (before - after))
}

#[inline]
fn shared_id(ours: u32, theirs: u32, triangle: u32) -> u32 {
    SHARED_ID | rank_of(rank_of(ours, theirs), triangle) >> 2
}

/// Adds the point where the cores are nearest, if their patches do not meet there.
pub fn add_witness(
    outline: &mut Outline,
    (hull, obstacle): (&Core, &Core),
    nearness: &Nearness,
    frame: &Axes,
    gauge: &Gauge,
) {
    // A face also wins just beyond its rim, where its patch ends short of the deepest point.
    let shortfall = if nearness.source == EDGES { TOUCHING * gauge.ulp } else { gauge.slop };
    if outline_depth(outline) <= -nearness.gap - shortfall {
        let Float3 { x, y, z } = along_axes(frame, nearness.witness);
        let at = flush3(float3(x, y, -nearness.gap - (z + obstacle.radius)));
        let id: u32 = if hull.kind == SPHERE { 0 } else { WITNESS_ID };
        add_spot(outline, Spot { at, depth: flush(-nearness.gap), id }, gauge.slop);
    }
}
