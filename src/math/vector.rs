//! Vectors with a fixed order of operations. Twin: `shaders/math/vector.wgsl`.

use std::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use super::{NEGLIGIBLE, flush, max, min};

/// Stands in for glam's vector, which may fuse multiplications and additions.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Float3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[inline]
pub const fn float3(x: f32, y: f32, z: f32) -> Float3 {
    Float3 { x, y, z }
}

impl Float3 {
    pub const ZERO: Self = Self::splat(0.0);

    #[inline]
    pub const fn splat(value: f32) -> Self {
        float3(value, value, value)
    }

    #[inline]
    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    #[inline]
    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        float3(f(self.x), f(self.y), f(self.z))
    }

    #[inline]
    pub fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        float3(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    #[inline]
    pub fn abs(self) -> Self {
        self.map(f32::abs)
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, min)
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, max)
    }
}

impl From<[f32; 3]> for Float3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        float3(x, y, z)
    }
}

impl Add for Float3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl Sub for Float3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul for Float3 {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Float3 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        self * Self::splat(factor)
    }
}

impl Neg for Float3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

#[inline]
pub fn dot3(a: Float3, b: Float3) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

#[inline]
pub fn cross3(a: Float3, b: Float3) -> Float3 {
    float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/// The cross product of two unit vectors, square to both even when they are nearly parallel.
#[inline]
pub fn cross_units(a: Float3, b: Float3) -> Float3 {
    let cosine = dot3(a, b);
    cross3(a, b - a * if cosine.abs() <= 0.5 { 0.0 } else { 1.0_f32.copysign(cosine) })
}

#[inline]
pub fn length3(v: Float3) -> f32 {
    dot3(v, v).sqrt()
}

/// The unit vector along `v`, of whatever length, or zero if it has none.
#[inline]
pub fn normalize3(v: Float3) -> Float3 {
    let size = max_norm(v);
    if size < NEGLIGIBLE {
        return Float3::ZERO;
    }
    // A power of two brings the vector near one without rounding, so that its square stays in
    // range.
    let scaled = flush3(v * f32::from_bits(0x7f00_0000 - (size.to_bits() & 0x7f80_0000)));
    scaled * (1.0 / length3(scaled))
}

/// What is left of `v` without its part along the unit vector `up`.
#[inline]
pub fn flatten(v: Float3, up: Float3) -> Float3 {
    v - up * dot3(v, up)
}

#[inline]
pub fn smallest(v: Float3) -> f32 {
    min(min(v.x, v.y), v.z)
}

#[inline]
pub fn largest(v: Float3) -> f32 {
    max(max(v.x, v.y), v.z)
}

/// The max norm, or Chebyshev length: the largest coordinate, whatever its sign.
#[inline]
pub fn max_norm(v: Float3) -> f32 {
    largest(v.abs())
}

#[inline]
pub fn flush3(v: Float3) -> Float3 {
    v.map(flush)
}

/// A unit vector that is square to the unit vector `v`, and seldom jumps as that turns.
#[inline]
pub fn square_to(v: Float3) -> Float3 {
    let across = if v.x.abs() > 0.75 { float3(-v.z, 0.0, v.x) } else { float3(0.0, v.z, -v.y) };
    flush3(across * (1.0 / length3(across)))
}
