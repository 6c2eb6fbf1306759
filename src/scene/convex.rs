//! Lays a polyhedron out as the rows that `records/bodies.rs` describes.

use std::collections::BTreeMap;

use glam::DVec3;

use super::bvh::bounds_of_points;
use super::polyhedron::Polyhedron;
use super::prepared::Prepared;
use crate::math::{Float3, HUGE, dot3, float3, flush, flush3, max};
use crate::records::{EDGE_ROWS, FACE_ROWS, FIRST_VERTEX_ROW, Row};
use crate::shapes::aabb::Aabb;

/// The edges, each by its lower and its higher vertex: the way into each of its faces.
type Edges = BTreeMap<[u32; 2], [Float3; 2]>;

impl Prepared {
    pub fn convex(polyhedron: &Polyhedron) -> Self {
        let Polyhedron { vertices, faces } = polyhedron;
        let edges = edges_of(polyhedron);
        let points = vertices.iter().copied().map(narrow);
        let Aabb { low, high } = bounds_of_points(points.clone());
        let row = |vector: Float3, word: usize| Row { vector, word: word as u32 };

        let mut rows = vec![
            row(low, 0),
            row(high, vertices.len()),
            row(Float3::ZERO, faces.len()),
            row(Float3::ZERO, edges.len()),
        ];
        rows.extend(points.clone().map(|at| row(at, 0)));
        let mut first_corner = FIRST_VERTEX_ROW as usize
            + vertices.len()
            + FACE_ROWS as usize * faces.len()
            + EDGE_ROWS as usize * edges.len();
        for face in faces {
            let normal = narrow(polyhedron.normal_of(face));
            let offset = points.clone().map(|at| dot3(at, normal)).fold(-HUGE, max);
            rows.extend([
                row(normal, first_corner),
                row(float3(flush(offset), 0.0, 0.0), face.len()),
            ]);
            first_corner += face.len();
        }
        for (ends, [one, other]) in edges {
            let [start, end] = ends.map(|vertex| vertex as usize);
            let direction = narrow((vertices[end] - vertices[start]).normalize());
            rows.extend([row(direction, start), row(one, end), row(other, 0)]);
        }
        rows.extend(faces.iter().flatten().map(|&word| Row { word, ..Row::default() }));

        Self::of_rows(rows.len(), |own| own[..rows.len()].copy_from_slice(&rows))
    }
}

/// Where rounding leaves a side with no partner, its edge has one face twice. That only lets more
/// axes be tried.
fn edges_of(polyhedron: &Polyhedron) -> Edges {
    let mut edges: Edges = Edges::new();
    for face in &polyhedron.faces {
        let normal = polyhedron.normal_of(face);
        for (&start, &end) in face.iter().zip(face.iter().cycle().skip(1)) {
            let side = polyhedron.vertices[end as usize] - polyhedron.vertices[start as usize];
            let inward = narrow(normal.cross(side).normalize());
            edges.entry([start.min(end), start.max(end)]).or_insert([inward; 2])[1] = inward;
        }
    }
    edges
}

fn narrow(v: DVec3) -> Float3 {
    flush3(v.as_vec3().to_array().into())
}
