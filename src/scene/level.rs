//! The static triangles and their tree.

use super::area_tree::tree_by_area;
use crate::math::{Float3, float_step, float3, magnitude, tidy3};
use crate::records::{Node, Triangle};
use crate::shapes::bounds::triangle_bounds;

pub struct Level {
    /// In the user's order.
    pub triangles: Vec<Triangle>,
    pub nodes: Vec<Node>,
}

impl Level {
    pub fn new(triangles: Vec<Triangle>) -> Self {
        Self { nodes: tree_by_area(triangles.iter().map(triangle_bounds)), triangles }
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
