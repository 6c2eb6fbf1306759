//! Groups what a body touches of one entity, or of the level, into manifolds.
//! Twin: `shaders/bodies/manifolds.wgsl`.
//!
//! In each round the deepest touch that is left *leads*: it gives a plane. Every touch that lies in
//! or behind that plane, or has nearly its normal, joins the manifold and is done with. Leaders are
//! chosen by depth and id, so the order of the touches never matters.
//!
//! A floor may be made of several entities, so the triangles of the others lead and correct edges
//! as well. They give no points.

use super::clip::{Gauge, add_witness, clip, frame_along, mirrored, patch_of};
use super::core::{Core, TRIANGLE, from_axes};
use super::features::{HalfSpace, support_along};
use super::internal_edges::{DEEPER, EdgeContact, NO_CORRECTION, correct_internal_edge};
use super::nearness::{Nearness, OBSTACLE_FACE};
use super::outline::{Corners, NO_OUTLINE, Spot, corners_of, outline_depth};
use crate::math::{Axes, Float3, HUGE, dot3, float3, flush3, max, power_of_two};
use crate::motion::obstacle::{NO_OBSTACLE, Obstacle, comes_first};
use crate::records::{MANIFOLD_POINTS, ManifoldRecord, NONE, PointRecord, SPHERE};
use crate::shapes::aabb::PADDING;
use crate::shapes::separation::TOUCHING;

/// Normals whose dot product exceeds this (under 2.5 degrees apart) share a manifold.
const ALIKE: f32 = 1.0 - power_of_two(-10);

/// After this many rounds, a leader's normal must be over 60 degrees from that of each before it.
const FINE_ROUNDS: usize = 8;
const DISTINCT: f32 = 0.5;

/// Only in this many rounds can another entity's touch lead, so that many of those never crowd out
/// its own.
const SHARED_ROUNDS: usize = 4;

/// No more than twelve directions are that far from each other.
pub const MAX_MANIFOLDS: usize = FINE_ROUNDS + 12;

/// The share of a shape's smallest half size that is its [`Gauge::slop`].
const SLOP: f32 = power_of_two(-9);

/// The body that asks.
pub struct Prober<'a> {
    pub entity: u32,
    pub position: Float3,
    /// The body's core, with its origin at zero.
    pub core: Core<'a>,
    /// The body's smallest half size.
    pub thickness: f32,
    pub margin: f32,
}

/// An obstacle within the margin. The shader keeps no core, and finds it again.
#[derive(Clone, Copy)]
pub struct BodyTouch<'a> {
    pub obstacle: Obstacle,
    pub nearness: Nearness,
    pub ulp: f32,
    pub core: Core<'a>,
}

#[inline]
pub fn gauge_of(thickness: f32, margin: f32, ulp: f32) -> Gauge {
    Gauge { margin: margin + TOUCHING * ulp, slop: max(SLOP * thickness, PADDING * ulp), ulp }
}

/// Finds the manifolds with `entity`, which is [`NONE`] for the level. The touches are one shape,
/// or all triangles.
pub fn find_manifolds(
    prober: &Prober,
    entity: u32,
    touches: &[BodyTouch],
    mut emit: impl FnMut(ManifoldRecord),
) {
    let mut planes = [HalfSpace::default(); MAX_MANIFOLDS];
    let (mut leader, mut ulp): (Option<&BodyTouch>, f32) = (None, 0.0);
    for touch in touches {
        nominate(&mut leader, touch);
        ulp = max(ulp, touch.ulp);
    }
    let gauge = gauge_of(prober.thickness, prober.margin, ulp);
    let deepest = leader.map_or(0.0, |first| max(-first.nearness.gap, 0.0));
    let (mut rank, mut has_touched): (u32, bool) = (0, false);

    for round in 0..MAX_MANIFOLDS {
        let Some(&BodyTouch { obstacle, ref nearness, ref core, .. }) = leader.take() else {
            break;
        };
        let mut correction = NO_CORRECTION;
        if round < FINE_ROUNDS && core.kind == TRIANGLE && nearness.source != OBSTACLE_FACE {
            let edge = EdgeContact { core, nearness, most_depth: DEEPER * deepest + gauge.slop };
            for other in touches {
                let other = (&other.core, other.obstacle);
                correct_internal_edge(&mut correction, &prober.core, &edge, other, gauge.slop);
            }
        }
        let is_ghost = correction.neighbour != NO_OBSTACLE;
        let normal = if is_ghost { correction.plane.normal } else { nearness.normal };
        let offset = support_along(core, normal);
        planes[round] = HalfSpace {
            normal,
            offset: if is_ghost { max(correction.plane.offset, offset) } else { offset },
        };

        // A sphere touches at its witness alone.
        let has_witness = !is_ghost && obstacle.entity == entity;
        let clips = !has_witness || prober.core.kind != SPHERE;
        let frame = frame_along(normal);
        let ours = clips.then(|| patch_of(&prober.core, &mirrored(&frame)));
        let mut outline = NO_OUTLINE;
        for touch in touches {
            let joined = planes[..=round].iter().position(|plane| joins(touch, plane, gauge.slop));
            let is_own = touch.obstacle.entity == entity;
            if joined == Some(round) {
                if is_own && let Some(ours) = &ours {
                    let theirs = patch_of(&touch.core, &frame);
                    clip(&mut outline, ours, &theirs, touch.obstacle.triangle, &gauge);
                }
            } else if joined.is_none()
                && (is_own || round + 1 < SHARED_ROUNDS)
                && (round + 1 < FINE_ROUNDS || is_distinct(touch, &planes[..=round]))
            {
                nominate(&mut leader, touch);
            }
        }
        if has_witness {
            add_witness(&mut outline, (&prober.core, core), nearness, &frame, &gauge);
        }

        if outline_depth(&outline) > -HUGE {
            let touches_now = outline_depth(&outline) >= -TOUCHING * ulp;
            let corners = corners_of(&outline, gauge.slop, ulp);
            emit(ManifoldRecord {
                rank,
                is_first_touch: u32::from(touches_now && !has_touched),
                ..manifold_of(prober, Obstacle { entity, ..obstacle }, &frame, &corners)
            });
            (rank, has_touched) = (rank + 1, has_touched || touches_now);
        }
    }
}

#[inline]
fn nominate<'a>(leader: &mut Option<&'a BodyTouch<'a>>, touch: &'a BodyTouch<'a>) {
    let beats = |best: &BodyTouch| {
        if touch.nearness.gap == best.nearness.gap {
            return comes_first(touch.obstacle, best.obstacle);
        }
        touch.nearness.gap < best.nearness.gap
    };
    if leader.is_none_or(beats) {
        *leader = Some(touch);
    }
}

#[inline]
fn joins(touch: &BodyTouch, &HalfSpace { normal, offset }: &HalfSpace, slop: f32) -> bool {
    // Rounding can tilt a flat floor's far corners out of the plane, but not what is touched of it.
    let continues = || {
        dot3(touch.core.centre, normal).abs() > ALIKE
            && dot3(touch.nearness.witness, normal) <= offset + slop
    };
    dot3(touch.nearness.normal, normal) > ALIKE
        || support_along(&touch.core, normal) <= offset + slop
        || continues()
}

#[inline]
fn is_distinct(touch: &BodyTouch, planes: &[HalfSpace]) -> bool {
    planes.iter().all(|plane| dot3(touch.nearness.normal, plane.normal) < DISTINCT)
}

/// A manifold, whose points lie midway between the two surfaces.
#[inline]
fn manifold_of(
    prober: &Prober,
    obstacle: Obstacle,
    frame: &Axes,
    corners: &Corners,
) -> ManifoldRecord {
    let is_second = obstacle.triangle == NONE && obstacle.entity < prober.entity;
    let mut manifold = ManifoldRecord {
        normal: flush3(if is_second { -frame[2] } else { frame[2] }),
        point_count: corners.count,
        a: if is_second { obstacle.entity } else { prober.entity },
        b: if is_second { prober.entity } else { obstacle.entity },
        ..ManifoldRecord::default()
    };
    for corner in 0..MANIFOLD_POINTS.min(corners.count as usize) {
        let Spot { at, depth, id } = corners.spots[corner];
        let middle = from_axes(frame, float3(at.x, at.y, 0.5 * depth - at.z));
        manifold.points[corner] = PointRecord { position: flush3(prober.position + middle), depth };
        manifold.ids[corner] = id;
    }
    manifold
}
