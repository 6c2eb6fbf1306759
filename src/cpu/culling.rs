//! Culls the children of a node whose AABBs are met, but which cannot matter: entities by their
//! summaries, and triangles, eight at a time, by their distance. Only the CPU does the latter. It
//! keeps a wide margin, so that no result depends on it.

use std::cell::Cell;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::entity_bvh::EntityBvh;
use super::facets::{Facets, Planes};
use crate::math::{Float3, float3, largest, max_norm, smallest, ulp_of};
use crate::motion::obstacle::Search;
use crate::motion::summary::{Interest, Summary, may_matter};
use crate::prefetch::prefetch;
use crate::records::{LEAF, MeshHeader, Node};
use crate::scene::geometry::Geometry;
use crate::shapes::aabb::{Aabb, PADDING};
use crate::shapes::mesh::{PlacedMesh, mesh_span};
use crate::shapes::obb::{extent_in_local, to_local};
use crate::shapes::volume::{Volume, bounding_radii};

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

/// Culls triangles whose AABBs the search's [`Volume`] does not meet.
pub struct VolumeCuller {
    centre: [f32; 3],
    delta: [f32; 3],
    play: [f32; 3],
    /// The factors that make the volume's ellipsoid a ball of this radius.
    squash: [f32; 3],
    radius: f32,
}

/// Culls the level's triangles by their planes as well, for a hull that moves within both its AABB and
/// its volume.
pub struct PlaneCuller<'a> {
    volume: VolumeCuller,
    geometry: &'a Geometry,
    facets: &'a Facets,
    extent: [f32; 3],
    /// Those of the volume, the largest of them, and whether all are the same.
    radii: [f32; 3],
    radius: f32,
    is_ball: bool,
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

    #[inline(always)]
    fn of_planes([height, rise]: [f32x8<S>; 2], thickness: f32x8<S>) -> Self {
        Self { gap: height.abs() - thickness, closing: height.simd_lt(0.0).select(rise, -rise) }
    }

    /// A ball's approach, from the square of the way to the nearest point, and that way's product
    /// with the search's.
    #[inline(always)]
    fn of_ball(radius: f32, squared: f32x8<S>, closing: f32x8<S>) -> Self {
        Self { gap: squared - squared.sqrt() * radius, closing }
    }
}

/// How far a search reaches beyond its volume, among coordinates that are no larger than `size`.
#[inline(always)]
fn margin_of(search: &Search, size: f32) -> f32 {
    let Aabb { low, high } = search.polygons.start;
    let furthest = max_norm(low.abs().max(high.abs())) + max_norm(search.delta);
    MARGIN * ulp_of(furthest + size) * search.aspect
}

impl VolumeCuller {
    /// `size` is the level's largest coordinate.
    #[inline(always)]
    pub fn new(search: &Search, size: f32) -> Self {
        let Aabb { low, high } = search.polygons.start;
        let radii = search.volume.radii + Float3::splat(margin_of(search, size));
        Self::of((low + high) * 0.5, search.delta, Volume { radii, ..search.volume })
    }

    /// For a BVH in the mesh's own space.
    #[inline]
    pub fn in_mesh(search: &Search, header: &MeshHeader, placed: &PlacedMesh) -> Self {
        let (Aabb { low, high }, obb) = (search.polygons.start, placed.obb);
        let size = max_norm(placed.position) + mesh_span(header, placed.scale);
        let axes = [float3(1.0, 0.0, 0.0), float3(0.0, 1.0, 0.0), float3(0.0, 0.0, 1.0)];
        let radii = bounding_radii(&axes.map(|axis| to_local(obb, axis)), search.volume.radii);
        let unscale = placed.scale.map(|factor| 1.0 / factor);
        let volume = Volume {
            radii: (radii + Float3::splat(margin_of(search, size))) * unscale.abs(),
            play: extent_in_local(obb, search.volume.play) * unscale.abs(),
        };
        let centre = to_local(obb, (low + high) * 0.5 - placed.position);
        Self::of(centre * unscale, to_local(obb, search.delta) * unscale, volume)
    }

    #[inline(always)]
    fn of(centre: Float3, delta: Float3, Volume { radii, play }: Volume) -> Self {
        let radius = smallest(radii);
        Self {
            centre: centre.to_array(),
            delta: delta.to_array(),
            play: play.to_array(),
            squash: if radius == largest(radii) {
                [1.0; 3]
            } else {
                radii.map(|own| radius / own).to_array()
            },
            radius,
        }
    }

    #[inline(always)]
    fn to_bounds<S: Simd>(&self, simd: S, node: &Node, time: f32x8<S>) -> Approach<S> {
        let [mut squared, mut closing] = [f32x8::splat(simd, 0.0); 2];
        for axis in 0..3 {
            let at = time.mul_add(self.delta[axis], self.centre[axis]);
            let low = f32x8::load_array_ref(simd, &node.low[axis]) - self.play[axis];
            let high = f32x8::load_array_ref(simd, &node.high[axis]) + self.play[axis];
            let way = (at.max(low).min(high) - at) * self.squash[axis];
            squared = way.mul_add(way, squared);
            closing = way.mul_add(self.delta[axis] * self.squash[axis], closing);
        }
        Approach::of_ball(self.radius, squared, closing)
    }
}

impl Culler for VolumeCuller {
    #[inline(always)]
    fn touched<S: Simd>(&self, simd: S, _: u32, node: &Node, lanes: u32) -> u32 {
        if !has_triangles(node) {
            return lanes;
        }
        let gap = self.to_bounds(simd, node, f32x8::splat(simd, 0.0)).gap;
        lanes & gap.simd_le(0.0).to_bitmask() as u32
    }

    #[inline(always)]
    fn delayed<S: Simd>(&self, simd: S, _: u32, node: &Node, entry: f32x8<S>) -> f32x8<S> {
        if !has_triangles(node) {
            return entry;
        }
        let time = entry.min(TOO_LATE);
        self.to_bounds(simd, node, time).arrival(time)
    }
}

impl<'a> PlaneCuller<'a> {
    #[inline(always)]
    pub fn new(geometry: &'a Geometry, facets: &'a Facets, search: &Search) -> Self {
        let (Aabb { low, high }, margin) = (search.polygons.start, margin_of(search, facets.size));
        let radii = search.volume.radii;
        Self {
            volume: VolumeCuller::new(search, facets.size),
            geometry,
            facets,
            extent: ((high - low) * 0.5 + Float3::splat(margin)).to_array(),
            radii: (radii + Float3::splat(margin)).to_array(),
            radius: largest(radii) + margin,
            is_ball: largest(radii) == smallest(radii),
        }
    }

    #[inline(always)]
    fn over<S: Simd>(&self, simd: S, planes: &Planes, time: f32x8<S>) -> [f32x8<S>; 2] {
        over(simd, planes, [&self.volume.centre, &self.volume.delta], time)
    }

    #[inline(always)]
    fn to_faces<S: Simd>(&self, simd: S, index: u32, time: f32x8<S>) -> Approach<S> {
        let faces = &self.facets.faces[index as usize];
        let [height, rise] = self.over(simd, faces, time);
        let [mut of_box, mut squared] = [f32x8::splat(simd, 0.0); 2];
        for axis in 0..3 {
            let normal = f32x8::load_array_ref(simd, &faces.normal[axis]);
            of_box = normal.abs().mul_add(self.extent[axis], of_box);
            squared = (normal * self.radii[axis]).mul_add(normal * self.radii[axis], squared);
        }
        let thickness =
            if self.is_ball { of_box.min(self.radius) } else { of_box.min(squared.sqrt()) };
        Approach::of_planes([height, rise], thickness)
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
        Approach::of_ball(
            self.radius,
            height.mul_add(height, beyond * beyond),
            -height.mul_add(rise, beyond * outward),
        )
    }
}

impl Culler for PlaneCuller<'_> {
    #[inline(always)]
    fn touched<S: Simd>(&self, simd: S, index: u32, node: &Node, lanes: u32) -> u32 {
        self.volume.touched(simd, index, node, lanes)
    }

    #[inline(always)]
    fn delayed<S: Simd>(&self, simd: S, index: u32, node: &Node, entry: f32x8<S>) -> f32x8<S> {
        if !has_triangles(node) {
            return entry;
        }
        let mut time = entry.min(TOO_LATE);
        time = self.to_faces(simd, index, time).arrival(time);
        time = self.volume.to_bounds(simd, node, time).arrival(time);
        if time.simd_le(1.0).any_true() {
            time = self.to_rims(simd, index, time).arrival(time);
        }
        time
    }

    #[inline(always)]
    fn expect(&self, child: u32) {
        read_ahead(self.geometry, self.facets, child);
    }
}

/// Culls the level's triangles by their planes alone. A line in a triangle's own plane may be said
/// to hit it before it has crossed a rim.
pub struct LineCuller<'a> {
    geometry: &'a Geometry,
    facets: &'a Facets,
    start: [f32; 3],
    delta: [f32; 3],
    margin: f32,
}

impl<'a> LineCuller<'a> {
    #[inline(always)]
    pub fn new(geometry: &'a Geometry, facets: &'a Facets, search: &Search) -> Self {
        let (Aabb { low, high }, margin) = (search.polygons.start, margin_of(search, facets.size));
        Self {
            geometry,
            facets,
            start: ((low + high) * 0.5).to_array(),
            delta: search.delta.to_array(),
            margin,
        }
    }
}

impl Culler for LineCuller<'_> {
    #[inline(always)]
    fn delayed<S: Simd>(&self, simd: S, index: u32, node: &Node, entry: f32x8<S>) -> f32x8<S> {
        if !has_triangles(node) {
            return entry;
        }
        let time = entry.min(TOO_LATE);
        let course =
            over(simd, &self.facets.faces[index as usize], [&self.start, &self.delta], time);
        Approach::of_planes(course, f32x8::splat(simd, self.margin)).arrival(time)
    }

    #[inline(always)]
    fn expect(&self, child: u32) {
        read_ahead(self.geometry, self.facets, child);
    }
}

/// A moving point's height over each plane at `time`, and how fast that rises.
#[inline(always)]
fn over<S: Simd>(
    simd: S,
    planes: &Planes,
    [start, delta]: [&[f32; 3]; 2],
    time: f32x8<S>,
) -> [f32x8<S>; 2] {
    let mut height = -f32x8::load_array_ref(simd, &planes.offset);
    let mut rise = f32x8::splat(simd, 0.0);
    for axis in 0..3 {
        let normal = f32x8::load_array_ref(simd, &planes.normal[axis]);
        height = normal.mul_add(start[axis], height);
        rise = normal.mul_add(delta[axis], rise);
    }
    [rise.mul_add(time, height), rise]
}

#[inline(always)]
fn read_ahead(geometry: &Geometry, facets: &Facets, child: u32) {
    let index = (child & !LEAF) as usize;
    if child & LEAF != 0 {
        prefetch(&geometry.pool, index);
    } else {
        prefetch(&geometry.nodes, index);
        prefetch(&facets.faces, index);
    }
}

/// As a rule, all of a node's children are triangles or none is.
#[inline(always)]
pub fn has_triangles(node: &Node) -> bool {
    node.children[0] & LEAF != 0
}
