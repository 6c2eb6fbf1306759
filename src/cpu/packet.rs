//! Collects the triangles that a search finds, and measures them eight at a time.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::view::View;
use crate::math::wide::{LANES, Lanes3, take_lane};
use crate::motion::obstacle::{
    Candidate, NO_OBSTACLE, Obstacle, Range, Solid, candidate_of, stored_solid,
};
use crate::records::Triangle;
use crate::shapes::separation::Separation;
use crate::shapes::wide_triangles::{WideTriangle, ellipsoid_triangles};

/// Each method that adds to it returns the search's limit from then on.
pub struct Packet<'a, 'b, V> {
    view: &'a View<'a>,
    range: &'b Range<'b>,
    limit: f32,
    visit: V,
    obstacles: [Obstacle; LANES],
    triangles: ArrayVec<Triangle, LANES>,
}

/// A separation for each triangle of a packet, and a bit for each that is in range.
struct Measured {
    normals: Lanes3,
    nearest: Lanes3,
    gaps: [f32; LANES],
    thicknesses: [f32; LANES],
    on_face: u32,
    in_range: u32,
}

impl<'a, 'b, V: FnMut(&Candidate, &Separation, Option<Solid<'a>>) -> f32> Packet<'a, 'b, V> {
    #[inline]
    pub fn new(view: &'a View, range: &'b Range, limit: f32, visit: V) -> Self {
        Self {
            view,
            range,
            limit,
            visit,
            obstacles: [NO_OBSTACLE; LANES],
            triangles: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, obstacle: Obstacle, triangle: &Triangle) -> f32 {
        self.obstacles[self.triangles.len()] = obstacle;
        self.triangles.push(*triangle);
        if self.triangles.is_full() {
            self.drain();
        }
        self.limit
    }

    /// Visits a box at once, if it is in range.
    #[inline(always)]
    pub fn add_box(&mut self, candidate: &Candidate<'a>) -> f32 {
        if let Some(apart) = self.range.measure(candidate) {
            self.limit = (self.visit)(candidate, &apart, Some(candidate.solid));
        }
        self.limit
    }

    /// Empties the packet, and visits those of its triangles that are in range by the limit.
    #[inline(never)]
    pub fn drain(&mut self) {
        if self.triangles.is_empty() {
            return;
        }
        let measured = measure(self.view.stage.simd, &self.triangles, self.range, self.limit);
        let mut lanes = measured.in_range & ((1 << self.triangles.len()) - 1);
        while lanes != 0 {
            let lane = take_lane(&mut lanes);
            let apart = Separation {
                normal: measured.normals.lane(lane),
                gap: measured.gaps[lane],
                nearest: measured.nearest.lane(lane),
                thickness: measured.thicknesses[lane],
                lead: 0.0,
                on_face: measured.on_face >> lane & 1 != 0,
            };
            let (obstacle, solid) = (self.obstacles[lane], Solid::Triangle(&self.triangles[lane]));
            self.limit = (self.visit)(
                &candidate_of(obstacle, solid),
                &apart,
                stored_solid(self.view, obstacle),
            );
        }
        self.triangles.clear();
    }
}

/// With a `limit` over zero, the range is that of [`Range::along`].
fn measure(level: Level, triangles: &[Triangle], range: &Range, limit: f32) -> Measured {
    dispatch!(level, simd => {
        let triangles = WideTriangle::load(simd, triangles);
        let ulp = triangles.ulp.max(range.ulp);
        let (reach, way) = (ulp * range.margin() + range.radius, range.half_axis * (2.0 * limit));
        let apart = ellipsoid_triangles(simd, range.hull, &triangles, range.position, ulp);
        let nearer = apart.normal.along(range.half_axis).abs() - apart.normal.along(range.middle);
        let mut in_range = (apart.gap - nearer).simd_le(reach);
        if limit > 0.0 {
            in_range &= (apart.gap + apart.normal.along(way).min(0.0)).simd_le(reach);
            // The plane at the way's end rules out what the hull comes near, but does not reach.
            if in_range.any_true() {
                let end = ellipsoid_triangles(simd, range.hull, &triangles, range.position + way, ulp);
                in_range &= (end.gap - end.normal.along(way).max(0.0)).simd_le(reach);
            }
        }
        Measured {
            normals: apart.normal.to_lanes(),
            nearest: apart.nearest.to_lanes(),
            gaps: apart.gap.to_array(),
            thicknesses: apart.thickness.to_array(),
            on_face: apart.on_face.to_bitmask() as u32,
            in_range: in_range.to_bitmask() as u32,
        }
    })
}
