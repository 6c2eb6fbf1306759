//! Eight-way bounding volume hierarchies (BVHs) of AABBs. The root is node 0.

use std::ops::Range;

use crate::math::{Float3, float3, largest, max, min};
use crate::records::{BRANCHES, LEAF, NONE, Node};
use crate::shapes::aabb::{Aabb, NO_BOUNDS, bounds_union};

impl Node {
    pub const EMPTY: Self = Self {
        low: [[NO_BOUNDS.low.x; BRANCHES]; 3],
        high: [[NO_BOUNDS.high.x; BRANCHES]; 3],
        children: [NONE; BRANCHES],
    };

    #[inline]
    pub fn set_child(&mut self, lane: usize, child: u32, bounds: &Aabb) {
        self.children[lane] = child;
        for axis in 0..3 {
            self.low[axis][lane] = bounds.low.to_array()[axis];
            self.high[axis][lane] = bounds.high.to_array()[axis];
        }
    }

    /// The lane and the number of each child that is a leaf.
    pub fn leaf_lanes(&self) -> impl Iterator<Item = (usize, u32)> {
        let leaf = |(lane, &child): (usize, &u32)| {
            (child != NONE && child & LEAF != 0).then_some((lane, child & !LEAF))
        };
        self.children.iter().enumerate().filter_map(leaf)
    }

    /// The children that are leaves, each with its AABB.
    #[cfg(feature = "gpu")]
    pub fn leaves(&self) -> impl Iterator<Item = (u32, Aabb)> {
        self.leaf_lanes().map(|(lane, leaf)| (leaf, self.child_bounds(lane)))
    }

    #[inline]
    pub fn child_bounds(&self, lane: usize) -> Aabb {
        let corner =
            |rows: &[[f32; BRANCHES]; 3]| float3(rows[0][lane], rows[1][lane], rows[2][lane]);
        Aabb { low: corner(&self.low), high: corner(&self.high) }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let reduce = |lanes: &[[f32; BRANCHES]; 3], pick: fn(f32, f32) -> f32| {
            let axis = |[a, b, c, d, e, f, g, h]: [f32; BRANCHES]| {
                pick(pick(pick(a, e), pick(b, f)), pick(pick(c, g), pick(d, h)))
            };
            float3(axis(lanes[0]), axis(lanes[1]), axis(lanes[2]))
        };
        Aabb { low: reduce(&self.low, min), high: reduce(&self.high, max) }
    }
}

/// The layout of a full BVH over a row of slots. Its shape never changes, so either processor can
/// refit it after every step, and put the items in a better order now and then.
#[derive(Clone, Debug)]
pub struct Tiers {
    /// The nodes of each tier, from those over the slots up to the root.
    pub nodes: Vec<Range<usize>>,
}

impl Tiers {
    pub fn over(slots: usize) -> Self {
        let mut widths: Vec<usize> = vec![slots.div_ceil(BRANCHES).max(1)];
        while let Some(&width @ 2..) = widths.last() {
            widths.push(width.div_ceil(BRANCHES));
        }
        let mut end: usize = widths.iter().sum();
        let tier = |width: usize| {
            end -= width;
            end..end + width
        };
        Self { nodes: widths.into_iter().map(tier).collect() }
    }

    pub fn node_count(&self) -> usize {
        self.nodes[0].end
    }

    pub fn slot_count(&self) -> usize {
        self.nodes[0].len() * BRANCHES
    }

    /// Refits everything above the lowest tier.
    pub fn fit_upper(&self, nodes: &mut [Node]) {
        for tier in 1..self.nodes.len() {
            for child in 0..self.nodes[tier - 1].len() {
                self.fit_parent(nodes, tier, child);
            }
        }
    }

    /// Puts one item in a slot, and refits the nodes above it.
    pub fn fit_slot(&self, nodes: &mut [Node], slot: usize, item: u32, bounds: &Aabb) {
        let mut child = slot / BRANCHES;
        nodes[self.nodes[0].start + child].set_child(slot % BRANCHES, LEAF | item, bounds);
        for tier in 1..self.nodes.len() {
            self.fit_parent(nodes, tier, child);
            child /= BRANCHES;
        }
    }

    fn fit_parent(&self, nodes: &mut [Node], tier: usize, child: usize) {
        let index = self.nodes[tier - 1].start + child;
        let bounds = nodes[index].bounds();
        let parent = &mut nodes[self.nodes[tier].start + child / BRANCHES];
        parent.set_child(child % BRANCHES, index as u32, &bounds);
    }
}

pub fn bounds_of_points(points: impl Iterator<Item = Float3>) -> Aabb {
    points.fold(NO_BOUNDS, |all, at| bounds_union(&all, &Aabb { low: at, high: at }))
}

#[inline]
pub fn widest_axis(bounds: &Aabb) -> usize {
    let size = bounds.high - bounds.low;
    size.to_array().iter().position(|&side| side == largest(size)).unwrap_or(0)
}
