//! [`box_box`] for two boxes that share no axis, on all their separating axes at once and with the
//! same bits. A sweep turns neither box, so it finds those axes only once.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::box_box::box_box;
use super::cylinder::are_round;
use super::obb::{axes_of, half_sizes};
use super::separation::{FACE_MARGIN, Separation, TOUCHING};
use crate::math::wide::{LANES, Lanes3, Wide3};
use crate::math::{Float3, HUGE, NEGLIGIBLE, TINY};
use crate::records::Obb;

/// Whether products of the boxes' edges can separate them.
#[inline]
pub fn are_askew(hull: &Obb, obstacle: &Obb) -> bool {
    let differs = |axis: usize| hull.axes[axis].direction != obstacle.axes[axis].direction;
    differs(2) && differs(1) && differs(0) && !are_round(hull, obstacle)
}

/// The six normals of faces and the nine products of edges, in the order of [`box_box`].
pub struct SeparatingAxes<'a, S: Simd> {
    hull: &'a Obb,
    obstacle: &'a Obb,
    directions: [Wide3<S>; 2],
    by_lane: [Lanes3; 2],
    /// How far the boxes reach together along each axis.
    reaches: [f32x8<S>; 2],
}

impl<'a, S: Simd> SeparatingAxes<'a, S> {
    #[inline(always)]
    pub fn of(simd: S, hull: &'a Obb, obstacle: &'a Obb) -> Self {
        let ([a, b, c], [u, v, w]) = (axes_of(hull), axes_of(obstacle));
        let faces = Wide3::from_lanes(simd, [u, a, v, b, w, c, a, a]);
        let (first, first_is_lost) =
            unit_products(faces, Wide3::from_lanes(simd, [u, u, u, u, u, u, u, v]));
        let (second, second_is_lost) = unit_products(
            Wide3::from_lanes(simd, [a, b, b, b, c, c, c, Float3::ZERO]),
            Wide3::from_lanes(simd, [w, u, v, w, u, v, w, w]),
        );
        let is_theirs = Mask::<S>::from_bitmask(simd, 0b01_0101);
        let is_ours = Mask::<S>::from_bitmask(simd, 0b10_1010);
        let first = Wide3::select(is_theirs | is_ours, faces, first);

        let (ours, theirs) = (half_sizes(hull), half_sizes(obstacle));
        let halves = [theirs.x, ours.x, theirs.y, ours.y, theirs.z, ours.z, 0.0, 0.0];
        let halves = f32x8::load_array(simd, halves);
        let first_reach = is_ours.select(halves, thickness(hull, first))
            + is_theirs.select(halves, thickness(obstacle, first));
        let second_reach = thickness(hull, second) + thickness(obstacle, second);
        let never = f32x8::splat(simd, HUGE);
        let reaches = [
            (first_is_lost & !(is_theirs | is_ours)).select(never, first_reach),
            second_is_lost.select(never, second_reach),
        ];
        let by_lane = [first.to_lanes(), second.to_lanes()];
        Self { hull, obstacle, directions: [first, second], by_lane, reaches }
    }

    /// Leaves out what no sweep reads: the lead, and `on_face` of boxes that do not touch.
    #[inline(always)]
    pub fn separation(&self, simd: S, apart: Float3, ulp: f32) -> Separation {
        let distances = [self.directions[0].along(apart), self.directions[1].along(apart)];
        let gaps = [distances[0].abs() - self.reaches[0], distances[1].abs() - self.reaches[1]];
        let handicaps = f32x8::load_array(simd, [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
        let scores = [gaps[0] - handicaps * (FACE_MARGIN * ulp), gaps[1] - FACE_MARGIN * ulp];
        let best = scores[0].max(scores[1]).reduce_max();
        let winners = lanes_of(scores[0].simd_eq(best), scores[1].simd_eq(best));
        let winner = winners.trailing_zeros() as usize % (2 * LANES);
        let (half, lane) = (winner / LANES, winner % LANES);
        let gap = [gaps[0].to_array(), gaps[1].to_array()][half][lane];

        let touching = -TOUCHING * ulp;
        let rivals =
            lanes_of(gaps[0].simd_ge(touching), gaps[1].simd_ge(touching)) & !(1 << winner);
        if (gap <= TOUCHING * ulp) & (rivals != 0) {
            return rare_separation(self.hull, self.obstacle, apart, ulp);
        }
        let flips = lanes_of(distances[0].simd_lt(-NEGLIGIBLE), distances[1].simd_lt(-NEGLIGIBLE));
        let normal = self.by_lane[half].lane(lane) * [1.0, -1.0][(flips >> winner & 1) as usize];
        Separation { normal, gap, on_face: true, ..Separation::default() }
    }
}

type Mask<S> = fearless_simd::mask32x8<S>;

/// Whether a second axis is a rival depends on the order of the tests.
#[cold]
fn rare_separation(hull: &Obb, obstacle: &Obb, apart: Float3, ulp: f32) -> Separation {
    box_box(hull, obstacle, apart, ulp)
}

#[inline(always)]
fn lanes_of<S: Simd>(first: Mask<S>, second: Mask<S>) -> u64 {
    first.to_bitmask() | second.to_bitmask() << LANES
}

/// The unit vectors that are square to both edges, and the lanes whose edges are parallel.
#[inline(always)]
fn unit_products<S: Simd>(ours: Wide3<S>, theirs: Wide3<S>) -> (Wide3<S>, Mask<S>) {
    let across = ours.cross_units(theirs);
    let length_squared = across.dot(across);
    let to_unit = f32x8::splat(ours.x.simd, 1.0) / length_squared.max(TINY).sqrt();
    (across * to_unit, length_squared.simd_le(TINY))
}

#[inline(always)]
fn thickness<S: Simd>(obb: &Obb, direction: Wide3<S>) -> f32x8<S> {
    direction.to_local(&axes_of(obb)).abs().along(half_sizes(obb))
}
