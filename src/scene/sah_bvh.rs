//! Builds a BVH from the top down, by the surface area heuristic (SAH).
//!
//! Its depth and its building time are bounded for any input. Builders that merge neighbours take
//! quadratic time on a heap of equal triangles, which exported levels do contain.

use glam::{Vec3A, Vec3Swizzles};

use super::bvh::{bounds_of_points, widest_axis};
use crate::math::{TINY, largest};
use crate::records::{BRANCHES, LEAF, MAX_BVH_DEPTH, Node};
use crate::shapes::aabb::{Aabb, NO_BOUNDS, bounds_union};

/// The places along an axis at which a split is tried.
const BINS: usize = 16;

type Item = (Aabb, u32);

struct Group<'a> {
    items: &'a mut [Item],
    bounds: Aabb,
}

impl<'a> Group<'a> {
    fn of(items: &'a mut [Item]) -> Self {
        let bounds = items.iter().fold(NO_BOUNDS, |all, (own, _)| bounds_union(&all, own));
        Self { items, bounds }
    }
}

/// A BVH over leaves, each given by its bounds and its number.
pub fn build_sah_bvh(leaves: impl Iterator<Item = Item>) -> Vec<Node> {
    let mut items: Vec<Item> = leaves.collect();
    let mut nodes: Vec<Node> = Vec::new();
    add_node(Group::of(&mut items), MAX_BVH_DEPTH as u32, &mut nodes);
    nodes
}

fn add_node(all: Group, depth_left: u32, nodes: &mut Vec<Node>) -> u32 {
    let index = nodes.len();
    nodes.push(Node::EMPTY);
    if all.items.len() <= BRANCHES {
        for (lane, (bounds, item)) in all.items.iter().enumerate() {
            nodes[index].set_child(lane, LEAF | item, bounds);
        }
        return index as u32;
    }
    let must_balance = all.items.len().ilog(BRANCHES) + 1 >= depth_left;
    for (lane, group) in divide(all, must_balance).into_iter().enumerate() {
        let bounds = group.bounds;
        let child: u32 = match group.items {
            [(_, item)] => LEAF | *item,
            _ => add_node(group, depth_left - 1, nodes),
        };
        nodes[index].set_child(lane, child, &bounds);
    }
    index as u32
}

/// Splits the costliest group in two until there is one for each branch.
fn divide(all: Group, must_balance: bool) -> Vec<Group> {
    let cost = |group: &Group| -> f32 {
        let size: Vec3A = (group.bounds.high - group.bounds.low).to_array().into();
        group.items.len() as f32 * if must_balance { 1.0 } else { area(size) }
    };
    let mut groups = vec![all];
    while groups.len() < BRANCHES {
        let costliest: Option<usize> = (0..groups.len())
            .filter(|&lane| groups[lane].items.len() > BRANCHES)
            .max_by(|&a, &b| cost(&groups[a]).total_cmp(&cost(&groups[b])));
        let Some(lane) = costliest else { break };
        let items = groups.swap_remove(lane).items;
        let middle = split(items, must_balance);
        let (left, right) = items.split_at_mut(middle);
        groups.extend([Group::of(left), Group::of(right)]);
    }
    groups
}

/// Reorders the items into two parts, neither empty, and returns the length of the first.
fn split(items: &mut [Item], must_balance: bool) -> usize {
    let place = |(own, _): &Item| own.low + own.high;
    let spread = bounds_of_points(items.iter().map(place));
    let size = spread.high - spread.low;
    if must_balance || largest(size) < TINY {
        let axis = widest_axis(&spread);
        let along = |item: &Item| place(item).to_array()[axis];
        items.select_nth_unstable_by(items.len() / 2, |a, b| along(a).total_cmp(&along(b)));
        return items.len() / 2;
    }

    let scale = size.map(|side| if side < TINY { 0.0 } else { BINS as f32 / side });
    let bins_of = |item: &Item| {
        ((place(item) - spread.low) * scale)
            .to_array()
            .map(|at| at.min((BINS - 1) as f32) as u8 as usize % BINS)
    };
    let mut bins = [[EMPTY; BINS]; 3];
    for item in items.iter() {
        let own = Bin {
            low: Vec3A::from_array(item.0.low.to_array()),
            high: Vec3A::from_array(item.0.high.to_array()),
            count: 1,
        };
        for (row, bin) in bins.iter_mut().zip(bins_of(item)) {
            row[bin].add(&own);
        }
    }
    let cuts = bins.each_ref().map(cheapest_cut);
    let axis: usize = (0..3).min_by(|&a, &b| cuts[a].0.total_cmp(&cuts[b].0)).unwrap_or(0);
    let mut middle: usize = 0;
    for index in 0..items.len() {
        let goes_left = bins_of(&items[index])[axis] < cuts[axis].1;
        items.swap(middle, index);
        middle += usize::from(goes_left);
    }
    middle
}

#[derive(Clone, Copy)]
struct Bin {
    low: Vec3A,
    high: Vec3A,
    count: usize,
}

const EMPTY: Bin = Bin { low: Vec3A::MAX, high: Vec3A::MIN, count: 0 };

impl Bin {
    #[inline]
    fn add(&mut self, other: &Self) {
        *self = Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            count: self.count + other.count,
        };
    }

    #[inline]
    fn cost(&self) -> f32 {
        if self.count == 0 {
            f32::INFINITY
        } else {
            area(self.high - self.low) * self.count.div_ceil(BRANCHES) as f32
        }
    }
}

/// The cheapest split's cost, and the first bin of its right part.
fn cheapest_cut(bins: &[Bin; BINS]) -> (f32, usize) {
    let mut costs: [f32; BINS] = [0.0; BINS];
    let [mut left, mut right] = [EMPTY; 2];
    for taken in 1..BINS {
        left.add(&bins[taken - 1]);
        right.add(&bins[BINS - taken]);
        costs[taken] += left.cost();
        costs[BINS - taken] += right.cost();
    }
    let cheaper =
        |best: (f32, usize), cut: usize| if costs[cut] < best.0 { (costs[cut], cut) } else { best };
    (1..BINS).fold((f32::INFINITY, 1), cheaper)
}

/// Half the surface of a box of this size.
#[inline]
fn area(size: Vec3A) -> f32 {
    size.dot(size.yzx())
}
