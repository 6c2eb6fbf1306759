//! Takes a group of paths down the level's BVH together, before their own searches.
//!
//! A search waits for memory at each node of a large level. Here the paths take turns, so each node
//! is fetched while others are tested. Each search then starts from the nodes that its path got to.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::culling::has_triangles;
use super::facets::Facets;
use super::traversal::{Slab, slabs_of, times_within};
use crate::math::wide::take_lane;
use crate::prefetch::prefetch;
use crate::records::{BRANCHES, LEAF};
use crate::scene::geometry::Geometry;
use crate::shapes::aabb::Path;

/// Paths in a group.
pub const GROUP: usize = 32;

/// A path stops descending where it would need more nodes than this. A near hit may spare it most.
const MOST_NODES: usize = BRANCHES;

/// The nodes that have all of the level along one path under them, with their entry times. The
/// nearest is last.
pub type EntryPoints = ArrayVec<(u32, f32), MOST_NODES>;

/// A node that a path has yet to look at.
#[derive(Clone, Copy, Default)]
struct Pending {
    path: u32,
    node: u32,
    entry: f32,
}

/// Each path comes with whether it is a mere line.
pub fn find_entry_points(
    level: Level,
    (geometry, facets): (&Geometry, &Facets),
    paths: &[Option<(Path, bool)>],
    found: &mut [EntryPoints; GROUP],
) {
    dispatch!(level, simd => descend(simd, (geometry, facets), paths, found));
}

#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    (geometry, facets): (&Geometry, &Facets),
    paths: &[Option<(Path, bool)>],
    found: &mut [EntryPoints; GROUP],
) {
    const RING: usize = 2 * GROUP * MOST_NODES;
    let mut queue = [Pending::default(); RING];
    let (mut head, mut tail): (usize, usize) = (0, 0);
    let mut slabs: ArrayVec<([Slab<S>; 3], bool, usize), GROUP> = ArrayVec::new();
    for (number, (path, found)) in paths.iter().zip(&mut *found).enumerate() {
        found.clear();
        match path {
            Some((path, is_line)) => {
                queue[tail] = Pending { path: tail as u32, node: 0, entry: 0.0 };
                slabs.push((slabs_of(simd, path), *is_line, number));
                tail += 1;
            }
            None => found.push((0, 0.0)),
        }
    }
    let mut counts: [usize; GROUP] = [1; GROUP];
    while head < tail {
        let Pending { path, node: index, entry } = queue[head % RING];
        head += 1;
        let (node, (slabs, is_line, number)) =
            (&geometry.nodes[index as usize], &slabs[path as usize]);
        let (entries, exits) = times_within(simd, node, slabs, 1.0);
        let (mut lanes, entries) = (entries.simd_le(exits).to_bitmask() as u32, entries.to_array());
        let count = counts[*number] + lanes.count_ones() as usize - 1;
        let children = fearless_simd::u32x8::load_array_ref(simd, &node.children);
        let leaves = children.simd_ge(LEAF).to_bitmask() as u32;
        if (lanes & leaves != 0) | (count > MOST_NODES) {
            let own = &mut found[*number];
            let mut place = own.len();
            own.push((index, entry));
            while place > 0 && own[place - 1].1 < entry {
                own.swap(place - 1, place);
                place -= 1;
            }
            if has_triangles(node) {
                prefetch(&facets.faces, index as usize);
                if !is_line {
                    prefetch(&facets.rims, index as usize);
                }
                lanes &= leaves;
                let first = lanes.trailing_zeros() as usize % BRANCHES;
                let last = (lanes | 1).ilog2() as usize % BRANCHES;
                prefetch(&geometry.pool, (node.children[first] & !LEAF) as usize);
                prefetch(&geometry.pool, (node.children[last] & !LEAF) as usize);
            }
            continue;
        }
        counts[*number] = count;
        while lanes != 0 {
            let lane = take_lane(&mut lanes);
            queue[tail % RING] = Pending { path, node: node.children[lane], entry: entries[lane] };
            prefetch(&geometry.nodes, node.children[lane] as usize);
            tail += 1;
        }
    }
}
