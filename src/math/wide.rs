//! Eight vectors at a time, for the CPU. Each lane rounds as the function of the same name for
//! [`Float3`] does, so a wide test can stand in for a plain one, bit for bit.
//!
//! All is inlined, since only code within a `dispatch!` may use the processor's wider instructions.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::{Axes, Float3, TINY, float3};

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
pub struct Wide3<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Wide3<S> {
    #[inline(always)]
    pub fn splat(simd: S, Float3 { x, y, z }: Float3) -> Self {
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y), z: f32x8::splat(simd, z) }
    }

    #[inline(always)]
    pub fn from_lanes(simd: S, [a, b, c, d, e, f, g, h]: [Float3; LANES]) -> Self {
        Self {
            x: f32x8::load_array(simd, [a.x, b.x, c.x, d.x, e.x, f.x, g.x, h.x]),
            y: f32x8::load_array(simd, [a.y, b.y, c.y, d.y, e.y, f.y, g.y, h.y]),
            z: f32x8::load_array(simd, [a.z, b.z, c.z, d.z, e.z, f.z, g.z, h.z]),
        }
    }

    #[inline(always)]
    pub fn to_lanes(self) -> Lanes3 {
        Lanes3([self.x.to_array(), self.y.to_array(), self.z.to_array()])
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, yes: Self, no: Self) -> Self {
        Self {
            x: mask.select(yes.x, no.x),
            y: mask.select(yes.y, no.y),
            z: mask.select(yes.z, no.z),
        }
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> mask32x8<S> {
        self.x.simd_eq(other.x) & self.y.simd_eq(other.y) & self.z.simd_eq(other.z)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product of each lane with one vector.
    #[inline(always)]
    pub fn along(self, other: Float3) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn cross_units(self, other: Self) -> Self {
        let (cosine, zero) = (self.dot(other), f32x8::splat(self.x.simd, 0.0));
        let share = cosine.abs().simd_le(0.5).select(zero, (zero + 1.0).copysign(cosine));
        self.cross(other - self * share)
    }

    #[inline(always)]
    pub fn length(self) -> f32x8<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn flush(self) -> Self {
        Self { x: flush_wide(self.x), y: flush_wide(self.y), z: flush_wide(self.z) }
    }

    /// The coordinates along these axes.
    #[inline(always)]
    pub fn to_local(self, [x, y, z]: &Axes) -> Self {
        Self { x: self.along(*x), y: self.along(*y), z: self.along(*z) }
    }

    /// The vectors that have these coordinates along the axes.
    #[inline(always)]
    pub fn to_world(self, [x, y, z]: &Axes) -> Self {
        self.to_local(&[float3(x.x, y.x, z.x), float3(x.y, y.y, z.y), float3(x.z, y.z, z.z)])
    }
}

/// A [`Wide3`] in memory, from which code outside a `dispatch!` takes single lanes.
#[derive(Clone, Copy)]
pub struct Lanes3([[f32; LANES]; 3]);

impl Lanes3 {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Float3 {
        float3(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }
}

macro_rules! by_coordinate {
    ($($name:ident $method:ident)*) => {$(
        impl<S: Simd> $name for Wide3<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self { x, y, z }: Self) -> Self {
                Self { x: self.x.$method(x), y: self.y.$method(y), z: self.z.$method(z) }
            }
        }

        impl<S: Simd> $name<Float3> for Wide3<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Float3) -> Self {
                self.$method(Self::splat(self.x.simd, other))
            }
        }
    )*};
}

by_coordinate!(Add add Sub sub Mul mul);

impl<S: Simd> Mul<f32x8<S>> for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        self * Self { x: factor, y: factor, z: factor }
    }
}

impl<S: Simd> Neg for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

#[inline(always)]
pub fn flush_wide<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    x.abs().simd_lt(TINY).select(f32x8::splat(x.simd, 0.0), x)
}

/// Turns eight rows of eight numbers into their columns.
#[inline(always)]
pub fn transpose<S: Simd>(mut rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    for _ in 0..LANES.ilog2() {
        let before = rows;
        for row in 0..LANES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
        }
    }
    rows
}

/// Clears the lowest of these bits, and returns its lane.
#[inline(always)]
pub fn take_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize % LANES;
    *lanes &= *lanes - 1;
    lane
}
