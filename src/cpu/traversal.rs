//! Traverses a tree, testing the eight children of a node at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use crate::records::{BRANCHES, LEAF, MAX_TREE_DEPTH, Node};
use crate::shapes::bounds::{Bounds, Path};

/// Visits the leaves that meet `bounds`, until a visit returns `false`.
#[inline]
pub fn traverse_bounds(
    level: Level,
    nodes: &[Node],
    bounds: &Bounds,
    visit: impl FnMut(u32) -> bool,
) {
    dispatch!(level, simd => traverse_bounds_with(simd, nodes, bounds, visit));
}

/// Visits the leaves that `path` enters by `limit`, nearer ones first. Each visit returns the
/// limit from then on; so does the traversal.
#[inline]
pub fn traverse_path(
    level: Level,
    nodes: &[Node],
    path: &Path,
    limit: f32,
    visit: impl FnMut(u32) -> f32,
) -> f32 {
    dispatch!(level, simd => traverse_path_with(simd, nodes, path, limit, visit))
}

#[inline(always)]
fn traverse_bounds_with<S: Simd>(
    simd: S,
    nodes: &[Node],
    bounds: &Bounds,
    mut visit: impl FnMut(u32) -> bool,
) {
    let (low, high): ([f32; 3], [f32; 3]) = (bounds.low.to_array(), bounds.high.to_array());
    let mut stack: [(u32, u32); MAX_TREE_DEPTH] = [(0, 0); MAX_TREE_DEPTH];
    let mut depth: usize = 0;
    let mut index: u32 = 0;
    loop {
        let node: &Node = &nodes[index as usize];
        let mut apart: f32x8<S> = f32x8::splat(simd, -1.0);
        for axis in 0..3 {
            let above: f32x8<S> = f32x8::load_array_ref(simd, &node.low[axis]) - high[axis];
            let below: f32x8<S> = low[axis] - f32x8::load_array_ref(simd, &node.high[axis]);
            apart = apart.max(above.max(below));
        }
        let mut lanes: u32 = apart.simd_le(0.0).to_bitmask() as u32;
        loop {
            if lanes == 0 {
                let Some(top): Option<usize> = depth.checked_sub(1) else { return };
                (index, lanes) = stack[top];
                depth = top;
            }
            let child: u32 =
                nodes[index as usize].children[lanes.trailing_zeros() as usize % BRANCHES];
            lanes &= lanes - 1;
            if child & LEAF == 0 {
                stack[depth] = (index, lanes);
                depth += usize::from(lanes != 0);
                index = child;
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
    nodes: &[Node],
    path: &Path,
    mut limit: f32,
    mut visit: impl FnMut(u32) -> f32,
) -> f32 {
    // Children with their entry times. Siblings lie with the nearest on top.
    let mut stack: [(u32, f32); BRANCHES * MAX_TREE_DEPTH] = [(0, 0.0); BRANCHES * MAX_TREE_DEPTH];
    let mut height: usize = 1;
    while height > 0 {
        height -= 1;
        let (child, entry): (u32, f32) = stack[height];
        if entry > limit {
            continue;
        }
        if child & LEAF != 0 {
            limit = visit(child & !LEAF);
            continue;
        }
        let node: &Node = &nodes[child as usize];
        let (entries, mut lanes): ([f32; BRANCHES], u32) = entry_times(simd, node, path, limit);
        let floor: usize = height;
        while lanes != 0 {
            let lane: usize = lanes.trailing_zeros() as usize % BRANCHES;
            lanes &= lanes - 1;
            let mut place: usize = height;
            while place > floor && stack[place - 1].1 < entries[lane] {
                stack[place] = stack[place - 1];
                place -= 1;
            }
            stack[place] = (node.children[lane], entries[lane]);
            height += 1;
        }
    }
    limit
}

/// `entry_time` for each child, and a bit for each that is entered by `limit`.
#[inline(always)]
fn entry_times<S: Simd>(simd: S, node: &Node, path: &Path, limit: f32) -> ([f32; BRANCHES], u32) {
    let mut entry: f32x8<S> = f32x8::splat(simd, 0.0);
    let mut exit: f32x8<S> = f32x8::splat(simd, limit);
    for axis in 0..3 {
        let pace: f32 = path.pace.to_array()[axis];
        let to_low: f32x8<S> = (f32x8::load_array_ref(simd, &node.low[axis])
            - path.start.high.to_array()[axis])
            * pace;
        let to_high: f32x8<S> = (f32x8::load_array_ref(simd, &node.high[axis])
            - path.start.low.to_array()[axis])
            * pace;
        // Choosing by the sign, not by size, keeps an empty child inside out.
        entry = entry.max(if pace < 0.0 { to_high } else { to_low });
        exit = exit.min(if pace < 0.0 { to_low } else { to_high });
    }
    (entry.to_array(), entry.simd_le(exit).to_bitmask() as u32)
}
