//! Manifold reduction: keeps four of any number of contact points.
//! Twin: `shaders/bodies/outline.wgsl`.
//!
//! Triangles come in the order of a BVH, on which no result may depend. So an outline keeps only
//! what wins a comparison: the outermost point in each of eight directions, and the deepest.
//!
//! With a margin, the outermost points of a box on a low ridge are all in the air. So the outline also
//! keeps the outermost of those that *bear* the body, and prefers them.

use crate::math::{Float3, HUGE, float3, flush, max, min};
use crate::records::{MANIFOLD_POINTS, NONE};
use crate::shapes::separation::TOUCHING;

const OUTERMOST: usize = 8;
/// The bearing points follow, for every second direction.
const DEEPEST: usize = OUTERMOST + OUTERMOST / 2;

/// A point bears if it is at most this many slops apart, and then counts this many times as much.
const BEARING_GAP: f32 = 4.0;
const BEARING_WEIGHT: f32 = 8.0;

/// The outline's directions, with their opposites. They are askew, so that the side of an unturned
/// box ties for none.
const COMPASS: [[f32; 2]; OUTERMOST / 2] =
    [[0.98, 0.19], [0.56, 0.83], [-0.19, 0.98], [-0.83, 0.56]];

/// A later point must be this much better, so that rounding never swaps two that are as good.
const CLEARLY: f32 = 1.02;

/// A point of contact, in a frame whose z leads from the hull into the obstacle.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The point on the hull's surface.
    pub at: Float3,
    pub depth: f32,
    pub id: u32,
}

const NO_SPOT: Spot = Spot { at: Float3::ZERO, depth: -HUGE, id: NONE };

pub struct Outline {
    spots: [Spot; DEEPEST + 1],
    scores: [f32; DEEPEST + 1],
}

pub const NO_OUTLINE: Outline =
    Outline { spots: [NO_SPOT; DEEPEST + 1], scores: [-HUGE; DEEPEST + 1] };

pub struct Corners {
    pub spots: [Spot; MANIFOLD_POINTS],
    pub count: u32,
}

/// The depth of the deepest point, or less than any margin if the outline is empty.
#[inline]
pub fn outline_depth(outline: &Outline) -> f32 {
    outline.scores[DEEPEST]
}

#[inline]
fn bears(spot: &Spot, slop: f32) -> bool {
    spot.depth >= -BEARING_GAP * slop
}

#[inline]
pub fn add_spot(outline: &mut Outline, spot: Spot, slop: f32) {
    for (place, [x, y]) in COMPASS.into_iter().enumerate() {
        let score = spot.at.x * x + spot.at.y * y;
        offer_spot(outline, place, score, spot);
        offer_spot(outline, place + OUTERMOST / 2, -score, spot);
        if place % 2 == 0 && bears(&spot, slop) {
            offer_spot(outline, OUTERMOST + place / 2, score, spot);
            offer_spot(outline, OUTERMOST + place / 2 + 2, -score, spot);
        }
    }
    offer_spot(outline, DEEPEST, spot.depth, spot);
}

#[inline(always)]
fn offer_spot(outline: &mut Outline, place: usize, score: f32, spot: Spot) {
    let (best, holder) = (outline.scores[place], &outline.spots[place]);
    let wins_tie =
        if spot.id == holder.id { spot.depth > holder.depth } else { spot.id < holder.id };
    if score > best || (score == best && wins_tie) {
        (outline.scores[place], outline.spots[place]) = (score, spot);
    }
}

/// The deepest point, and those that span the largest area with it. Any within `slop` of that area
/// add nothing.
pub fn corners_of(outline: &Outline, slop: f32, ulp: f32) -> Corners {
    let first = first_corner(outline, ulp);
    let mut corners = Corners { spots: [first; MANIFOLD_POINTS], count: 1 };
    let mut least = 4.0 * slop * slop;
    for count in 1..MANIFOLD_POINTS as u32 {
        let mut best: f32 = 0.0;
        for spot in &outline.spots[..DEEPEST] {
            let gain = gain_of(&corners.spots, count, spot.at);
            let worth = gain * if bears(spot, slop) { BEARING_WEIGHT } else { 1.0 };
            if spot.id != NONE && gain > least && worth > best {
                (corners.spots[count as usize], corners.count) = (*spot, count + 1);
                best = CLEARLY * worth;
            }
        }
        if corners.count == count {
            break;
        }
        if count == 1 {
            least = 2.0 * slop * gain_of(&corners.spots, 1, corners.spots[1].at).sqrt();
        }
    }
    corners
}

/// Of points that are as deep as any, one on the outline does the most.
#[inline]
pub fn first_corner(outline: &Outline, ulp: f32) -> Spot {
    let mut first = NO_SPOT;
    for spot in &outline.spots[..DEEPEST] {
        if spot.depth >= outline_depth(outline) - TOUCHING * ulp && spot.id < first.id {
            first = *spot;
        }
    }
    if first.id == NONE { outline.spots[DEEPEST] } else { first }
}

/// For a second point the square of its distance, and for a later one twice the area that it adds.
#[inline(always)]
fn gain_of(spots: &[Spot; MANIFOLD_POINTS], count: u32, at: Float3) -> f32 {
    let [a, b, c] = [0, 1, 2].map(|corner| flat(spots[corner].at - at));
    if count == 1 {
        return a.x * a.x + a.y * a.y;
    }
    if count == 2 {
        return cross2(a, b).abs();
    }
    let [ab, bc, ca] = [cross2(a, b), cross2(b, c), cross2(c, a)];
    if ab + bc + ca > 0.0 { -min(min(ab, bc), ca) } else { max(max(ab, bc), ca) }
}

#[inline(always)]
pub fn flat(v: Float3) -> Float3 {
    float3(flush(v.x), flush(v.y), 0.0)
}

#[inline(always)]
pub fn cross2(a: Float3, b: Float3) -> f32 {
    a.x * b.y - a.y * b.x
}
