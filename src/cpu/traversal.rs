//! Traverses a BVH, testing the eight children of a node at once.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::culling::Culler;
use crate::math::wide::take_lane;
use crate::records::{BRANCHES, LEAF, MAX_BVH_DEPTH, Node};
use crate::shapes::aabb::{Aabb, Path};

/// Visits the leaves that meet `bounds` and pass the culler, until a visit returns `false`.
#[inline]
pub fn traverse_bounds(
    level: Level,
    nodes: &[Node],
    (bounds, culler): (&Aabb, &impl Culler),
    visit: impl FnMut(u32) -> bool,
) {
    traverse_bounds_from(level, (nodes, &nodes[0]), (bounds, culler), visit);
}

/// [`traverse_bounds`] from a stand-in for the root, whose children are among the nodes.
#[inline]
pub fn traverse_bounds_from(
    level: Level,
    (nodes, root): (&[Node], &Node),
    (bounds, culler): (&Aabb, &impl Culler),
    visit: impl FnMut(u32) -> bool,
) {
    dispatch!(level, simd => traverse_bounds_with(simd, (nodes, root), (bounds, culler), visit));
}

/// Visits the leaves that `path` enters by `limit` and that pass the culler, nearer ones first.
/// Each visit returns the limit from then on; so does the traversal.
#[inline]
pub fn traverse_path(
    level: Level,
    nodes: &[Node],
    (path, culler): (&Path, &impl Culler),
    limit: f32,
    visit: impl FnMut(u32) -> f32,
) -> f32 {
    traverse_path_from(level, (nodes, &[(0, 0.0)]), (path, culler), limit, visit)
}

/// [`traverse_path`] under some of the nodes, which come with their entry times, the nearest last.
#[inline]
pub fn traverse_path_from(
    level: Level,
    (nodes, roots): (&[Node], &[(u32, f32)]),
    (path, culler): (&Path, &impl Culler),
    limit: f32,
    visit: impl FnMut(u32) -> f32,
) -> f32 {
    dispatch!(level, simd => traverse_path_with(simd, (nodes, roots), (path, culler), limit, visit))
}

/// A bit for each child of up to eight nodes that meets `bounds`.
#[inline]
pub fn children_meeting(level: Level, nodes: &[Node], bounds: &Aabb) -> u64 {
    dispatch!(level, simd => {
        let mut all: u64 = 0;
        for node in nodes.iter().rev() {
            all = all << BRANCHES | u64::from(lanes_meeting(simd, node, bounds));
        }
        all
    })
}

#[inline(always)]
fn traverse_bounds_with<S: Simd>(
    simd: S,
    (nodes, root): (&[Node], &Node),
    (bounds, culler): (&Aabb, &impl Culler),
    mut visit: impl FnMut(u32) -> bool,
) {
    let mut stack: ArrayVec<(&Node, u32), MAX_BVH_DEPTH> = ArrayVec::new();
    let (mut index, mut node): (u32, &Node) = (0, root);
    loop {
        let mut lanes = culler.touched(simd, index, node, lanes_meeting(simd, node, bounds));
        loop {
            if lanes == 0 {
                let Some(unfinished) = stack.pop() else { return };
                (node, lanes) = unfinished;
            }
            let child = node.children[take_lane(&mut lanes)];
            if child & LEAF == 0 {
                stack.push((node, lanes));
                stack.truncate(stack.len() - usize::from(lanes == 0));
                (index, node) = (child, &nodes[child as usize]);
                break;
            }
            if !visit(child & !LEAF) {
                return;
            }
        }
    }
}

#[inline(always)]
fn traverse_path_with<S: Simd>(
    simd: S,
    (nodes, roots): (&[Node], &[(u32, f32)]),
    (path, culler): (&Path, &impl Culler),
    mut limit: f32,
    mut visit: impl FnMut(u32) -> f32,
) -> f32 {
    // Children with their entry times. Siblings lie with the nearest on top.
    let mut stack: ArrayVec<(u32, f32), { BRANCHES * MAX_BVH_DEPTH }> = ArrayVec::new();
    let Some((&(mut child, _), later)) = roots.split_last() else { return limit };
    later.iter().for_each(|&root| stack.push(root));
    let slabs = slabs_of(simd, path);
    loop {
        if child & LEAF != 0 {
            limit = visit(child & !LEAF);
        } else {
            let node = &nodes[child as usize];
            let (entry, exit) = times_within(simd, node, &slabs, limit);
            let entry = culler.delayed(simd, child, node, entry);
            let (entries, mut lanes) = (entry.to_array(), entry.simd_le(exit).to_bitmask() as u32);
            if lanes != 0 {
                let take = |lanes: &mut u32| {
                    let lane = take_lane(lanes);
                    culler.expect(node.children[lane]);
                    (node.children[lane], entries[lane])
                };
                let (mut nearest, floor) = (take(&mut lanes), stack.len());
                while lanes != 0 {
                    let mut other = take(&mut lanes);
                    (nearest, other) = select_unpredictable(
                        other.1 < nearest.1,
                        (other, nearest),
                        (nearest, other),
                    );
                    let mut place = stack.len();
                    stack.push(other);
                    while place > floor && stack[place - 1].1 < other.1 {
                        stack.swap(place - 1, place);
                        place -= 1;
                    }
                }
                child = nearest.0;
                continue;
            }
        }
        loop {
            let Some((next, entry)) = stack.pop() else { return limit };
            if entry <= limit {
                child = next;
                break;
            }
        }
    }
}

#[inline(always)]
pub fn lanes_meeting<S: Simd>(simd: S, node: &Node, bounds: &Aabb) -> u32 {
    let (low, high) = (bounds.low.to_array(), bounds.high.to_array());
    let mut apart = f32x8::splat(simd, -1.0);
    for axis in 0..3 {
        let above = f32x8::load_array_ref(simd, &node.low[axis]) - high[axis];
        let below = low[axis] - f32x8::load_array_ref(simd, &node.high[axis]);
        apart = apart.max(above.max(below));
    }
    apart.simd_le(0.0).to_bitmask() as u32
}

/// A path as it meets one pair of a node's rows.
#[derive(Clone, Copy)]
pub struct Slab<S: Simd> {
    /// The row that the path comes to first, and its own side that leads. Then the same for
    /// leaving.
    near: (usize, f32x8<S>),
    far: (usize, f32x8<S>),
    inv_dir: f32x8<S>,
}

#[inline(always)]
pub fn slabs_of<S: Simd>(simd: S, path: &Path) -> [Slab<S>; 3] {
    [slab_of(simd, path, 0), slab_of(simd, path, 1), slab_of(simd, path, 2)]
}

#[inline(always)]
fn slab_of<S: Simd>(simd: S, path: &Path, axis: usize) -> Slab<S> {
    let inv_dir = path.inv_dir.to_array()[axis];
    let low = (axis, path.start.high.to_array()[axis]);
    let high = (axis + 3, path.start.low.to_array()[axis]);
    // Choosing by the sign, not by size, keeps an empty child inside out.
    let near = select_unpredictable(inv_dir < 0.0, high, low);
    let far = select_unpredictable(inv_dir < 0.0, low, high);
    Slab {
        near: (near.0, f32x8::splat(simd, near.1)),
        far: (far.0, f32x8::splat(simd, far.1)),
        inv_dir: f32x8::splat(simd, inv_dir),
    }
}

/// When the path enters each child, as `entry_time` has it, and when it leaves or meets `limit`.
#[inline(always)]
pub fn times_within<S: Simd>(
    simd: S,
    node: &Node,
    slabs: &[Slab<S>; 3],
    limit: f32,
) -> (f32x8<S>, f32x8<S>) {
    let rows: &[[f32; BRANCHES]; 7] = bytemuck::cast_ref(node);
    let [mut entries, mut exits] = [[f32x8::splat(simd, 0.0); 3]; 2];
    for (axis, &Slab { near, far, inv_dir }) in slabs.iter().enumerate() {
        entries[axis] = (f32x8::load_array_ref(simd, &rows[near.0]) - near.1) * inv_dir;
        exits[axis] = (f32x8::load_array_ref(simd, &rows[far.0]) - far.1) * inv_dir;
    }
    (
        entries[0].max(entries[1]).max(entries[2].max(0.0)),
        exits[0].min(exits[1]).min(exits[2].min(limit)),
    )
}
