//! Culls the children of a node whose AABBs are met, but which cannot matter: entities by their
//! summaries, and the level's triangles, eight at a time, by their planes. Only the CPU does the
//! latter. It keeps a wide margin, so that no result depends on it.

use std::cell::Cell;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::entity_bvh::EntityBvh;
use super::facets::{Facets, Planes};
use crate::math::{Float3, max_norm, ulp_of};
use crate::motion::obstacle::Search;
use crate::motion::summary::{Interest, Summary, may_matter};
use crate::prefetch::prefetch;
use crate::records::{LEAF, Node};
use crate::scene::geometry::Geometry;
use crate::shapes::aabb::{Aabb, PADDING};

/// The margin in ULPs. The exact tests reach a few beyond a hull, and the tests here round by a
/// few.
const MARGIN: f32 = 8.0 * PADDING;

/// Any time past a search's end would do. This one cannot overflow.
const TOO_LATE: f32 = 2.0;

/// Rules out children during a traversal; by default none.
pub trait Culler {
    /// Those of `lanes` that a standing search may touch.
    #[inline(always)]
    fn touched<S: Simd>(&self, _: S, _index: u32, _: &Node, lanes: u32) -> u32 {
        lanes
    }

    /// Times from `entry` on, before which a moving search does not touch each child.
    #[inline(always)]
    fn delayed<S: Simd>(&self, _: S, _index: u32, _: &Node, entry: f32x8<S>) -> f32x8<S> {
        entry
    }

    /// This child is likely to be visited soon.
    #[inline(always)]
    fn expect(&self, _child: u32) {}
}

pub struct NoCuller;

impl Culler for NoCuller {}

/// Rules out the nodes of an entities' BVH that hold nothing of interest.
pub struct SummaryCuller<'a> {
    summaries: &'a [Summary],
    /// What the search looks for, which may narrow as it goes.
    pub interest: Cell<Interest>,
}

impl<'a> SummaryCuller<'a> {
    #[inline]
    pub fn new(bvh: &'a EntityBvh, interest: Interest) -> Self {
        Self { summaries: &bvh.summaries, interest: Cell::new(interest) }
    }

    #[inline(always)]
    fn wants(&self, index: u32) -> bool {
        may_matter(&self.summaries[index as usize], &self.interest.get())
    }
}

impl Culler for SummaryCuller<'_> {
    #[inline(always)]
    fn touched<S: Simd>(&self, _: S, index: u32, _: &Node, lanes: u32) -> u32 {
        if self.wants(index) { lanes } else { 0 }
    }

    #[inline(always)]
    fn delayed<S: Simd>(&self, simd: S, index: u32, _: &Node, entry: f32x8<S>) -> f32x8<S> {
        if self.wants(index) { entry } else { f32x8::splat(simd, TOO_LATE) }
    }
}

/// Culls the level's triangles by their planes, for a hull that lies within both a box and a ball
/// about its centre.
pub struct PlaneCuller<'a> {
    geometry: &'a Geometry,
    facets: &'a Facets,
    centre: [f32; 3],
    extent: [f32; 3],
    radius: f32,
    delta: [f32; 3],
    is_line: bool,
}

/// How far the search is from a plane that has each child behind it, and how fast that shrinks,
/// in any one unit.
struct Approach<S: Simd> {
    gap: f32x8<S>,
    closing: f32x8<S>,
}

impl<S: Simd> Approach<S> {
    /// When the search reaches the plane, if it sets out at `time`.
    #[inline(always)]
    fn arrival(self, time: f32x8<S>) -> f32x8<S> {
        (time + self.gap.max(0.0) / self.closing.max(f32::MIN_POSITIVE)).min(TOO_LATE)
    }
}

impl<'a> PlaneCuller<'a> {
    #[inline]
    pub fn new(geometry: &'a Geometry, facets: &'a Facets, search: &Search) -> Self {
        let Aabb { low, high } = search.polygons.start;
        let furthest = max_norm(low.abs().max(high.abs())) + max_norm(search.delta);
        let margin = MARGIN * ulp_of(furthest + facets.size) * search.aspect;
        Self {
            geometry,
            facets,
            centre: ((low + high) * 0.5).to_array(),
            extent: ((high - low) * 0.5 + Float3::splat(margin)).to_array(),
            radius: search.radius + margin,
            delta: search.delta.to_array(),
            is_line: search.radius == 0.0,
        }
    }

    /// The centre's height over each plane at `time`, and how fast that rises.
    #[inline(always)]
    fn over<S: Simd>(&self, simd: S, planes: &Planes, time: f32x8<S>) -> [f32x8<S>; 2] {
        let mut height = -f32x8::load_array_ref(simd, &planes.offset);
        let mut rise = f32x8::splat(simd, 0.0);
        for axis in 0..3 {
            let normal = f32x8::load_array_ref(simd, &planes.normal[axis]);
            height = normal.mul_add(self.centre[axis], height);
            rise = normal.mul_add(self.delta[axis], rise);
        }
        [rise.mul_add(time, height), rise]
    }

    #[inline(always)]
    fn to_faces<S: Simd>(&self, simd: S, index: u32, time: f32x8<S>) -> Approach<S> {
        let faces = &self.facets.faces[index as usize];
        let [height, rise] = self.over(simd, faces, time);
        let mut thickness = f32x8::splat(simd, 0.0);
        for (normal, extent) in faces.normal.iter().zip(self.extent) {
            thickness = f32x8::load_array_ref(simd, normal).abs().mul_add(extent, thickness);
        }
        Approach {
            gap: height.abs() - thickness.min(self.radius),
            closing: height.simd_lt(0.0).select(rise, -rise),
        }
    }

    /// The approach to each face's plane, as far as that lies behind the rim that the centre is
    /// furthest from.
    #[inline(always)]
    fn to_rims<S: Simd>(&self, simd: S, index: u32, time: f32x8<S>) -> Approach<S> {
        let [height, rise] = self.over(simd, &self.facets.faces[index as usize], time);
        let [mut beyond, mut outward] = [f32x8::splat(simd, 0.0); 2];
        for rim in &self.facets.rims[index as usize] {
            let [own, inv_dir] = self.over(simd, rim, time);
            (beyond, outward) = (beyond.max(own), own.simd_gt(beyond).select(inv_dir, outward));
        }
        self.of_ball(
            height.mul_add(height, beyond * beyond),
            -height.mul_add(rise, beyond * outward),
        )
    }

    #[inline(always)]
    fn to_bounds<S: Simd>(&self, simd: S, node: &Node, time: f32x8<S>) -> Approach<S> {
        let [mut squared, mut closing] = [f32x8::splat(simd, 0.0); 2];
        for axis in 0..3 {
            let at = time.mul_add(self.delta[axis], self.centre[axis]);
            let nearest = (at.max(f32x8::load_array_ref(simd, &node.low[axis])))
                .min(f32x8::load_array_ref(simd, &node.high[axis]));
            squared = (nearest - at).mul_add(nearest - at, squared);
            closing = (nearest - at).mul_add(self.delta[axis], closing);
        }
        self.of_ball(squared, closing)
    }

    /// A ball's approach, from the square of the way to the nearest point, and that way's product
    /// with the search's.
    #[inline(always)]
    fn of_ball<S: Simd>(&self, squared: f32x8<S>, closing: f32x8<S>) -> Approach<S> {
        Approach { gap: squared - squared.sqrt() * self.radius, closing }
    }
}

impl Culler for PlaneCuller<'_> {
    #[inline(always)]
    fn touched<S: Simd>(&self, simd: S, index: u32, node: &Node, lanes: u32) -> u32 {
        if !has_triangles(node) {
            return lanes;
        }
        let now = f32x8::splat(simd, 0.0);
        let gap = self.to_rims(simd, index, now).gap.max(self.to_bounds(simd, node, now).gap);
        lanes & gap.simd_le(0.0).to_bitmask() as u32
    }

    #[inline(always)]
    fn delayed<S: Simd>(&self, simd: S, index: u32, node: &Node, entry: f32x8<S>) -> f32x8<S> {
        if !has_triangles(node) {
            return entry;
        }
        let mut time = entry.min(TOO_LATE);
        time = self.to_faces(simd, index, time).arrival(time);
        // A line in a triangle's own plane may be said to hit it before it has crossed a rim.
        if self.is_line {
            return time;
        }
        time = self.to_bounds(simd, node, time).arrival(time);
        if time.simd_le(1.0).any_true() {
            time = self.to_rims(simd, index, time).arrival(time);
        }
        time
    }

    #[inline(always)]
    fn expect(&self, child: u32) {
        let index = (child & !LEAF) as usize;
        if child & LEAF != 0 {
            prefetch(&self.geometry.pool, index);
        } else {
            prefetch(&self.geometry.nodes, index);
            prefetch(&self.facets.faces, index);
        }
    }
}

/// As a rule, all of a node's children are triangles or none is.
#[inline(always)]
fn has_triangles(node: &Node) -> bool {
    node.children[0] & LEAF != 0
}
