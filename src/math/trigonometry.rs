//! Sine, cosine and arc tangent, in degrees. Twin: `shaders/math/trigonometry.wgsl`.
//!
//! The platform's functions differ between systems, so these are our own. They are Taylor series,
//! over ranges in which the terms left out are below the last bit.

use super::{TINY, flush, max, min};

const RADIANS_PER_DEGREE: f32 = 0.017453292;
const DEGREES_PER_RADIAN: f32 = 57.29578;

/// Adding this rounds to a whole number, and leaves that number in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// The tangent of 22.5 degrees.
const SIXTEENTH_TURN: f32 = 0.41421357;

#[inline]
pub fn nearest_whole(x: f32) -> f32 {
    (x + ROUNDER) - ROUNDER
}

/// Quarter turns are exact. The angle must be within ±10⁷.
#[inline]
pub fn sine_cosine(degrees: f32) -> (f32, f32) {
    // Most entities neither tilt nor roll.
    if degrees == 0.0 {
        return (0.0, 1.0);
    }
    let rounded = degrees * 0.011111111 + ROUNDER;
    let x = flush((degrees - (rounded - ROUNDER) * 90.0) * RADIANS_PER_DEGREE);
    let s = x * x;
    let sine =
        x + x * ((((2.7557319e-6 * s - 1.984127e-4) * s + 8.333334e-3) * s - 0.16666667) * s);
    let cosine: f32 = 1.0 + (((2.4801588e-5 * s - 1.3888889e-3) * s + 4.1666668e-2) * s - 0.5) * s;
    let quarter = (rounded.to_bits() & 3) as usize;
    let quarters = [sine, cosine, -sine, -cosine, sine];
    (quarters[quarter], quarters[quarter + 1])
}

/// The angle of (x, y), from −180 to 180. Multiples of 45 are exact, and (0, 0) gives zero.
pub fn arc_tangent(y: f32, x: f32) -> f32 {
    let (across, along) = (flush(y), flush(x));
    let short = min(across.abs(), along.abs());
    let long = max(max(across.abs(), along.abs()), TINY);
    let is_diagonal = short > SIXTEENTH_TURN * long;
    let t = if is_diagonal { (short - long) / (short + long) } else { short / long };
    let s = t * t;
    let tail: f32 = (((0.05882353 * s - 0.06666667) * s + 0.07692308) * s - 0.09090909) * s;
    let series: f32 = ((((tail + 0.11111111) * s - 0.14285715) * s + 0.2) * s - 0.33333334) * s;
    let mut angle = (t + t * series) * DEGREES_PER_RADIAN;
    if is_diagonal {
        angle += 45.0;
    }
    if across.abs() > along.abs() {
        angle = 90.0 - angle;
    }
    if along < 0.0 {
        angle = 180.0 - angle;
    }
    flush(if across < 0.0 { -angle } else { angle })
}
