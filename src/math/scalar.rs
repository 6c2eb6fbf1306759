//! Scalar arithmetic: ULPs, flushing to zero, and stand-ins for zero and infinity.
//! Twin: `shaders/math/scalar.wgsl`.

/// Inputs and results below this count as zero, which keeps denormals out of their products.
pub const TINY: f32 = power_of_two(-40);

/// Stands in for zero in sign tests, since some drivers flush denormals and some keep them.
pub const NEGLIGIBLE: f32 = power_of_two(-100);

/// Beyond any length or time. Drivers may assume that no float is infinite.
pub const HUGE: f32 = power_of_two(60);

pub const fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((127 + exponent) as u32) << 23)
}

// Unlike `f32::min` and `f32::max` these do not look for NaN, so each is one instruction.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Flush to zero (FTZ): turns tiny values and negative zero, on which drivers disagree, into zero.
#[inline]
pub fn flush(x: f32) -> f32 {
    if x.abs() < TINY { 0.0 } else { x }
}

/// Exact below 2²³. Shaders may not convert, since that could round.
#[inline]
pub fn whole_number(count: u32) -> f32 {
    count as f32
}

/// The unit in the last place (ULP) at this size, which is the distance between neighbouring floats
/// and the unit of every tolerance.
#[inline]
pub fn ulp_of(max_norm: f32) -> f32 {
    f32::from_bits(max(max_norm, TINY).to_bits() & 0x7f80_0000) * f32::EPSILON
}
