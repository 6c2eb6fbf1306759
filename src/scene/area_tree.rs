//! Builds a tree from the top down, by the surface area heuristic.
//!
//! Its depth and its building time are bounded for any input. Builders that merge neighbours take
//! quadratic time on a heap of equal triangles, which exported levels do contain.

use super::tree::widest_spread;
use crate::math::Float3;
use crate::records::{BRANCHES, LEAF, MAX_TREE_DEPTH, Node};
use crate::shapes::bounds::{Bounds, NO_BOUNDS, bounds_union};

/// The places along an axis at which a split is tried.
const BINS: usize = 16;

type Item = (Bounds, u32);

struct Group<'a> {
    items: &'a mut [Item],
    bounds: Bounds,
}

impl<'a> Group<'a> {
    fn of(items: &'a mut [Item]) -> Self {
        let bounds: Bounds =
            items.iter().fold(NO_BOUNDS, |all: Bounds, (own, _): &Item| bounds_union(&all, own));
        Self { items, bounds }
    }
}

/// A tree over leaves, each given by its bounds and its number.
pub fn tree_by_area(leaves: impl Iterator<Item = Item>) -> Vec<Node> {
    let mut items: Vec<Item> = leaves.collect();
    let mut nodes: Vec<Node> = Vec::new();
    add_node(Group::of(&mut items), MAX_TREE_DEPTH as u32, &mut nodes);
    nodes
}

fn add_node(all: Group, depth_left: u32, nodes: &mut Vec<Node>) -> u32 {
    let index: usize = nodes.len();
    nodes.push(Node::EMPTY);
    if all.items.len() <= BRANCHES {
        for (lane, (bounds, item)) in all.items.iter().enumerate() {
            nodes[index].set_child(lane, LEAF | item, bounds);
        }
        return index as u32;
    }
    let must_balance: bool = all.items.len().ilog(BRANCHES) + 1 >= depth_left;
    for (lane, group) in divide(all, must_balance).into_iter().enumerate() {
        let bounds: Bounds = group.bounds;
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
        group.items.len() as f32 * if must_balance { 1.0 } else { area(&group.bounds) }
    };
    let mut groups: Vec<Group> = vec![all];
    while groups.len() < BRANCHES {
        let costliest: Option<usize> = (0..groups.len())
            .filter(|&lane: &usize| groups[lane].items.len() > BRANCHES)
            .max_by(|&a: &usize, &b: &usize| cost(&groups[a]).total_cmp(&cost(&groups[b])));
        let Some(lane): Option<usize> = costliest else { break };
        let items: &mut [Item] = groups.swap_remove(lane).items;
        let middle: usize = split(items, must_balance);
        let (left, right): (&mut [Item], &mut [Item]) = items.split_at_mut(middle);
        groups.extend([Group::of(left), Group::of(right)]);
    }
    groups
}

/// Reorders the items into two parts, neither empty, and returns the length of the first.
fn split(items: &mut [Item], must_balance: bool) -> usize {
    let (axis, low, size): (usize, f32, f32) =
        widest_spread(items.iter().map(|(own, _): &Item| own.low + own.high));
    let place = |(own, _): &Item| -> f32 { (own.low + own.high).to_array()[axis] };
    if must_balance || size == 0.0 {
        items.select_nth_unstable_by(items.len() / 2, |a: &Item, b: &Item| {
            place(a).total_cmp(&place(b))
        });
        return items.len() / 2;
    }

    let scale: f32 = BINS as f32 / size;
    let bin_of = |item: &Item| -> usize { (((place(item) - low) * scale) as usize).min(BINS - 1) };
    let mut bins: [(Bounds, usize); BINS] = [(NO_BOUNDS, 0); BINS];
    for item in items.iter() {
        let (bounds, count): &mut (Bounds, usize) = &mut bins[bin_of(item)];
        (*bounds, *count) = (bounds_union(bounds, &item.0), *count + 1);
    }
    let first_right: usize = cheapest_cut(&bins);
    let mut middle: usize = 0;
    for index in 0..items.len() {
        let goes_left: bool = bin_of(&items[index]) < first_right;
        items.swap(middle, index);
        middle += usize::from(goes_left);
    }
    middle
}

/// The first bin of the right part. The outermost bins are never empty.
fn cheapest_cut(bins: &[(Bounds, usize); BINS]) -> usize {
    let mut costs: [f32; BINS] = [0.0; BINS];
    let [mut left, mut right]: [(Bounds, usize); 2] = [(NO_BOUNDS, 0); 2];
    for taken in 1..BINS {
        for (part, bin, cut) in
            [(&mut left, taken - 1, taken), (&mut right, BINS - taken, BINS - taken)]
        {
            *part = (bounds_union(&part.0, &bins[bin].0), part.1 + bins[bin].1);
            costs[cut] += area(&part.0) * part.1.div_ceil(BRANCHES) as f32;
        }
    }
    (1..BINS).min_by(|&a: &usize, &b: &usize| costs[a].total_cmp(&costs[b])).unwrap_or(1)
}

fn area(bounds: &Bounds) -> f32 {
    let Float3 { x, y, z }: Float3 = bounds.high - bounds.low;
    x * y + y * z + z * x
}
