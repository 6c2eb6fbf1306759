//! Checks input against the limits. What passes here cannot overflow or become NaN further in.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::limits::{MAX_DISPLACEMENT, MAX_REQUESTS, MIN_SCALE};
use crate::math::{Float3, flush, flush3, smallest};
use crate::records::{Obb, WORLD_LIMIT};
use crate::shapes::aabb::Aabb;
use crate::shapes::obb::{half_sizes, is_flat};
use crate::{Error, Fault, Subject};

#[inline]
pub fn number(what: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<f32, Fault> {
    if range.contains(&value) {
        return Ok(flush(value));
    }
    Err(Fault::OutOfRange { what, value, low: *range.start(), high: *range.end() })
}

#[inline]
pub fn all_within(what: &'static str, values: &[f32], limit: f32) -> Result<(), Fault> {
    values.iter().try_for_each(|&value| number(what, value, -limit..=limit).map(drop))
}

#[inline]
pub fn point(what: &'static str, point: Vec3) -> Result<Float3, Fault> {
    all_within(what, &point.to_array(), WORLD_LIMIT)?;
    Ok(flush3(point.to_array().into()))
}

#[inline]
pub fn displacement(what: &'static str, by: Vec3) -> Result<Float3, Fault> {
    all_within(what, &by.to_array(), MAX_DISPLACEMENT)?;
    Ok(flush3(by.to_array().into()))
}

#[inline]
pub fn slope(min_up: f32) -> Result<f32, Fault> {
    number("the slope limit", min_up, -1.0..=1.0)
}

pub fn scale(factors: Vec3) -> Result<Float3, Fault> {
    let scale = point("scale", factors)?;
    if smallest(scale.abs()) < MIN_SCALE {
        Err(Fault::ZeroScale(factors.into()))
    } else {
        Ok(scale)
    }
}

pub fn corners(min: Vec3, max: Vec3) -> Result<Aabb, Fault> {
    let bounds = Aabb { low: point("min", min)?, high: point("max", max)? };
    if smallest(bounds.high - bounds.low) < 0.0 { Err(Fault::InvertedBox) } else { Ok(bounds) }
}

#[inline]
pub fn sweepable(obb: &Obb) -> Result<(), Fault> {
    if is_flat(obb) { Err(Fault::FlatHull(half_sizes(obb).to_array())) } else { Ok(()) }
}

pub fn count(what: &'static str, count: usize, limit: usize) -> Result<(), Fault> {
    if count > limit { Err(Fault::TooMany { what, count, limit }) } else { Ok(()) }
}

#[inline]
pub fn batch_size(requests: usize) -> Result<(), Error> {
    count("requests", requests, MAX_REQUESTS).map_err(|fault| fault.of(Subject::Batch))
}
