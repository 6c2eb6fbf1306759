//! A stand-in for the root of the level's BVH, which spares a group of movers its upper tiers.

use fearless_simd::{Level, dispatch};

use super::traversal::lanes_meeting;
use crate::math::largest;
use crate::math::wide::take_lane;
use crate::prefetch::prefetch;
use crate::records::{BRANCHES, LEAF, NONE, Node};
use crate::scene::geometry::Geometry;
use crate::shapes::aabb::Aabb;

pub struct Shortcut {
    /// Its children have all of the level that meets `bounds` under them.
    root: Node,
    bounds: Aabb,
}

impl Shortcut {
    /// Opens nodes for as long as their children find room. It also reads ahead the triangles there.
    pub fn new(level: Level, geometry: &Geometry, bounds: Aabb) -> Self {
        let mut root = Node::EMPTY;
        root.set_child(0, 0, &bounds);
        let (mut place, mut count): (usize, usize) = (0, 1);
        dispatch!(level, simd => while place < count {
            let node = &geometry.nodes[root.children[place] as usize];
            let mut lanes = lanes_meeting(simd, node, &bounds);
            let has_leaves = node.children.iter().fold(false, |any, &child| any | (child != NONE) & (child & LEAF != 0));
            if has_leaves || lanes == 0 || count + lanes.count_ones() as usize > BRANCHES + 1 {
                while has_leaves && lanes != 0 {
                    prefetch(&geometry.pool, (node.children[take_lane(&mut lanes)] & !LEAF) as usize);
                }
                place += 1;
                continue;
            }
            let lane = take_lane(&mut lanes);
            root.set_child(place, node.children[lane], &node.child_bounds(lane));
            while lanes != 0 {
                let lane = take_lane(&mut lanes);
                root.set_child(count, node.children[lane], &node.child_bounds(lane));
                prefetch(&geometry.nodes, node.children[lane] as usize);
                count += 1;
            }
        });
        Self { root, bounds }
    }

    /// The root for a search within `bounds`, unless those reach beyond the shortcut's.
    #[inline]
    pub fn root_for(&self, bounds: &Aabb) -> Option<&Node> {
        let beyond = (self.bounds.low - bounds.low).max(bounds.high - self.bounds.high);
        (largest(beyond) <= 0.0).then_some(&self.root)
    }
}
