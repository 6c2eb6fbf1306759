//! The planes that fence in each triangle of the level, laid out for plane culling.

use crate::math::{Float3, cross3, dot3, max, max_norm, normalize3};
use crate::records::{BRANCHES, Node, Triangle};
use crate::scene::geometry::Geometry;
use crate::shapes::aabb::Aabb;

/// A plane for each child of a node. Zeros rule out nothing.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Planes {
    pub normal: [[f32; BRANCHES]; 3],
    pub offset: [f32; BRANCHES],
}

impl Planes {
    fn set(&mut self, lane: usize, normal: Float3, offset: f32) {
        [self.normal[0][lane], self.normal[1][lane], self.normal[2][lane]] = normal.to_array();
        self.offset[lane] = offset;
    }
}

/// Each list has an entry for each node.
pub struct Facets {
    pub faces: Vec<Planes>,
    /// The planes that are square to the face, through each edge, and facing out.
    pub rims: Vec<[Planes; 3]>,
    /// No coordinate of the level is larger.
    pub size: f32,
}

impl Facets {
    pub fn of(geometry: &Geometry) -> Self {
        let nodes = &geometry.nodes[geometry.level.nodes.clone()];
        let (faces, rims): (Vec<Planes>, Vec<[Planes; 3]>) =
            nodes.iter().map(|node| planes_of(node, &geometry.pool)).unzip();
        let Aabb { low, high } = nodes[0].bounds();
        Self { faces, rims, size: max_norm(low.abs().max(high.abs())) }
    }
}

fn planes_of(node: &Node, pool: &[Triangle]) -> (Planes, [Planes; 3]) {
    let (mut faces, mut rims): (Planes, [Planes; 3]) = Default::default();
    for (lane, triangle) in node.leaf_lanes() {
        let Triangle { a, b, c, normal, .. } = pool[triangle as usize];
        faces.set(lane, normal, dot3(normal, a));
        for (rim, edge) in rims.iter_mut().zip([b - a, c - b, a - c]) {
            let out = normalize3(cross3(edge, normal));
            // All three corners count, so that rounding cannot cut off a sliver's tip.
            rim.set(lane, out, max(max(dot3(out, a), dot3(out, b)), dot3(out, c)));
        }
    }
    (faces, rims)
}
