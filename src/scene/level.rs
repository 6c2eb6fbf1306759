//! The static triangles and their tree.

use std::time::Duration;

use glam::Vec3A;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;
use obvhs::bvh2::node::Bvh2Node;

use super::tree::{Tiers, order_by_place};
use crate::math::{Float3, float_step, float3, magnitude, tidy3};
use crate::records::{BRANCHES, LEAF, MAX_TREE_DEPTH, Node, Triangle};
use crate::shapes::bounds::{Bounds, triangle_bounds};

pub struct Level {
    /// In the user's order.
    pub triangles: Vec<Triangle>,
    pub nodes: Vec<Node>,
}

impl Level {
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let bounds: Vec<Bounds> = triangles.iter().map(triangle_bounds).collect();
        let nodes: Vec<Node> = tree_by_area(&bounds).unwrap_or_else(|| balanced_tree(&bounds));
        Self { triangles, nodes }
    }
}

pub fn triangle_record([a, b, c]: [Float3; 3]) -> Triangle {
    let edge = |to: Float3| -> [f64; 3] {
        [(to.x, a.x), (to.y, a.y), (to.z, a.z)]
            .map(|(to, from): (f32, f32)| f64::from(to) - f64::from(from))
    };
    let ([ux, uy, uz], [vx, vy, vz]): ([f64; 3], [f64; 3]) = (edge(b), edge(c));
    let [x, y, z]: [f64; 3] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    let length: f64 = (x * x + y * y + z * z).sqrt();
    let unit = |part: f64| -> f32 { if length > 0.0 { (part / length) as f32 } else { 0.0 } };
    Triangle {
        a,
        b,
        c,
        normal: tidy3(float3(unit(x), unit(y), unit(z))),
        step: float_step(magnitude(a.abs().max(b.abs()).max(c.abs()))),
        ..Triangle::default()
    }
}

/// A tree by the surface area heuristic, unless it comes out too deep to walk.
fn tree_by_area(bounds: &[Bounds]) -> Option<Vec<Node>> {
    if bounds.len() <= BRANCHES {
        return None;
    }
    let corner = |at: Float3| -> Vec3A { Vec3A::from_array(at.to_array()) };
    let boxes: Vec<Aabb> =
        bounds.iter().map(|own: &Bounds| Aabb::new(corner(own.low), corner(own.high))).collect();
    let settings: BvhBuildParams =
        BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::very_fast_build() };
    let binary: Bvh2 = build_bvh2(&boxes, settings, &mut Duration::default());
    let mut nodes: Vec<Node> = Vec::new();
    widen(&binary, &binary.nodes[0], 1, &mut nodes)?;
    Some(nodes)
}

/// Makes one wide node of a binary node's descendants, opening the largest until it is full.
fn widen(binary: &Bvh2, top: &Bvh2Node, depth: usize, nodes: &mut Vec<Node>) -> Option<u32> {
    if depth > MAX_TREE_DEPTH {
        return None;
    }
    let mut children: Vec<&Bvh2Node> = vec![top];
    while children.len() < BRANCHES {
        let area = |lane: &usize| -> f32 { children[*lane].aabb().half_area() };
        let largest: Option<usize> = (0..children.len())
            .filter(|&lane: &usize| !children[lane].is_leaf())
            .max_by(|a: &usize, b: &usize| area(a).total_cmp(&area(b)));
        let Some(lane): Option<usize> = largest else { break };
        let first: usize = children.swap_remove(lane).first_index as usize;
        children.extend(&binary.nodes[first..first + 2]);
    }

    let index: usize = nodes.len();
    nodes.push(Node::EMPTY);
    for (lane, child) in children.into_iter().enumerate() {
        let link: u32 = if child.is_leaf() {
            LEAF | binary.primitive_indices[child.first_index as usize]
        } else {
            widen(binary, child, depth + 1, nodes)?
        };
        let Aabb { min, max }: Aabb = *child.aabb();
        let bounds: Bounds = Bounds { low: min.to_array().into(), high: max.to_array().into() };
        nodes[index].set_child(lane, link, &bounds);
    }
    Some(index as u32)
}

fn balanced_tree(bounds: &[Bounds]) -> Vec<Node> {
    let mut items: Vec<(Float3, u32)> =
        bounds.iter().map(|own: &Bounds| own.low + own.high).zip(0..).collect();
    order_by_place(&mut items);
    let tiers: Tiers = Tiers::over(items.len());
    let mut nodes: Vec<Node> = vec![Node::EMPTY; tiers.node_count()];
    for (slot, &(_, item)) in items.iter().enumerate() {
        tiers.fit_slot(&mut nodes, slot, item, &bounds[item as usize]);
    }
    nodes
}
