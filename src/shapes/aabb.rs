//! Axis-aligned bounding boxes (AABBs), and the slab test for one that moves.
//! Twin: `shaders/shapes/aabb.wgsl`.
//!
//! Exact tests start with [`entry_time`] on their own bounds, and BVHs prune by the same formula.
//! Rounding is monotonic, so a node is never entered later than anything in it, and no result
//! depends on the BVH.

use crate::math::{Float3, HUGE, TINY, largest, max, max_norm, smallest, ulp_of};
use crate::records::Triangle;

/// The ULPs added around an AABB, so that rounding never hides a contact.
pub const PADDING: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub low: Float3,
    pub high: Float3,
}

/// An AABB that is inside out, so that nothing meets it.
pub const NO_BOUNDS: Aabb = Aabb { low: Float3::splat(HUGE), high: Float3::splat(-HUGE) };

pub const EVERYWHERE: Aabb = Aabb { low: Float3::splat(-HUGE), high: Float3::splat(HUGE) };

/// An AABB that moves along a line, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub start: Aabb,
    /// The inverse direction: time per distance on each axis.
    pub inv_dir: Float3,
}

#[inline]
pub fn bounds_around(centre: Float3, extent: Float3, padding: f32) -> Aabb {
    let padded = extent + Float3::splat(padding);
    Aabb { low: centre - padded, high: centre + padded }
}

#[inline]
pub fn padded(bounds: &Aabb, padding: f32) -> Aabb {
    Aabb { low: bounds.low - Float3::splat(padding), high: bounds.high + Float3::splat(padding) }
}

#[inline]
pub fn bounds_union(a: &Aabb, b: &Aabb) -> Aabb {
    Aabb { low: a.low.min(b.low), high: a.high.max(b.high) }
}

#[inline]
pub fn bounds_meet(a: &Aabb, b: &Aabb) -> bool {
    largest(a.low.max(b.low) - a.high.min(b.high)) <= 0.0
}

#[inline]
pub fn triangle_bounds(triangle: &Triangle) -> Aabb {
    let padding = Float3::splat(PADDING * triangle.ulp);
    Aabb {
        low: triangle.a.min(triangle.b).min(triangle.c) - padding,
        high: triangle.a.max(triangle.b).max(triangle.c) + padding,
    }
}

#[inline]
pub fn inverse_direction(delta: Float3) -> Float3 {
    delta.map(|distance| if distance.abs() < TINY { HUGE } else { 1.0 / distance })
}

/// The path of an AABB that stays where it is.
#[inline]
pub fn standing(start: Aabb) -> Path {
    Path { start, inv_dir: Float3::splat(HUGE) }
}

/// A line, with `radius` around it.
#[inline]
pub fn line_path(start: Float3, delta: Float3, radius: f32) -> Path {
    let padding = PADDING * ulp_of(max_norm(start) + radius);
    Path {
        start: bounds_around(start, Float3::splat(radius), padding),
        inv_dir: inverse_direction(delta),
    }
}

/// When the path first meets `bounds`, or [`HUGE`] if it never does.
#[inline]
pub fn entry_time(path: &Path, bounds: &Aabb) -> f32 {
    let to_low = (bounds.low - path.start.high) * path.inv_dir;
    let to_high = (bounds.high - path.start.low) * path.inv_dir;
    let entry = max(largest(to_low.min(to_high)), 0.0);
    if entry <= smallest(to_low.max(to_high)) { entry } else { HUGE }
}
