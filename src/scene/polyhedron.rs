//! The convex hull of some points, as flat faces with their corners in order.
//!
//! parry finds the hull's triangles. Those in one plane become one face, and everything is put in
//! an order that depends on the points alone, so that each platform gets the same shape.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use parry3d_f64::math::Vector;
use parry3d_f64::transformation::try_convex_hull;

use crate::math::{Float3, max, max_norm, ulp_of};
use crate::motion::mover::rank_of;

/// The ULPs by which the corners of one face may miss its plane, as rounded input does.
const COPLANAR: f64 = 32.0;

/// Points that are no further than this many times [`COPLANAR`] from one plane have no volume.
const FLAT: f64 = 16.0;

/// The most tries at a hull. A second is very rarely needed.
const JOGGLES: u32 = 8;

pub enum Flaw {
    Flat,
    TooManyFaces,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Polyhedron {
    pub vertices: Vec<DVec3>,
    /// The vertices of each face, anticlockwise from outside.
    pub faces: Vec<Vec<u32>>,
}

impl Polyhedron {
    pub fn around(points: &[Float3], most_faces: usize) -> Result<Self, Flaw> {
        let size = points.iter().fold(0.0, |all, &at| max(all, max_norm(at)));
        let tolerance = COPLANAR * f64::from(ulp_of(size));
        let points: Vec<DVec3> =
            sorted(points.iter().map(|at| at.to_array().map(f64::from).into()));
        if points.is_empty() || thickness_of(&points) <= FLAT * tolerance {
            return Err(Flaw::Flat);
        }
        let mut hulls = (0..JOGGLES).filter_map(|seed| hull_of(&points, tolerance, seed));
        let attempt = |hull: Hull| faces_of(&hull, &points, tolerance, most_faces);
        Ok(Self::indexed(&hulls.find_map(attempt).ok_or(Flaw::Flat)??))
    }

    fn indexed(faces: &[Vec<DVec3>]) -> Self {
        let vertices = sorted(faces.iter().flatten().copied());
        let index_of =
            |at: &DVec3| vertices.partition_point(|other| other.to_array() < at.to_array()) as u32;
        let mut faces: Vec<Vec<u32>> =
            faces.iter().map(|rim| rim.iter().map(index_of).collect()).collect();
        for face in &mut faces {
            let lowest: usize = (0..face.len()).min_by_key(|&at| face[at]).unwrap_or(0);
            face.rotate_left(lowest);
        }
        faces.sort_unstable();
        Self { vertices, faces }
    }

    pub fn normal_of(&self, face: &[u32]) -> DVec3 {
        let from_first =
            |vertex: u32| self.vertices[vertex as usize] - self.vertices[face[0] as usize];
        let fan = face.windows(2).map(|side| from_first(side[0]).cross(from_first(side[1])));
        fan.sum::<DVec3>().normalize()
    }
}

/// The points in order, each once.
fn sorted(points: impl Iterator<Item = DVec3>) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = points.collect();
    points.sort_unstable_by(|a, b| {
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
    });
    points.dedup();
    points
}

/// The height of a large tetrahedron among the points.
fn thickness_of(points: &[DVec3]) -> f64 {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        let ways = points.iter().map(|&at| at - points[0]);
        ways.max_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
    };
    let long = furthest(&DVec3::length_squared);
    let wide = furthest(&|way: DVec3| way.cross(long).length_squared());
    let normal = long.cross(wide).normalize_or_zero();
    furthest(&|way: DVec3| way.dot(normal).abs()).dot(normal).abs()
}

struct Hull {
    /// The points that are the hull's vertices.
    extremes: Vec<DVec3>,
    /// Triangles of joggled points, anticlockwise from outside, and the largest first.
    triangles: Vec<[DVec3; 3]>,
}

/// parry can go wrong where points lie exactly in line or in plane, so each is joggled a little.
fn hull_of(points: &[DVec3], tolerance: f64, seed: u32) -> Option<Hull> {
    let joggled = |(at, index): (&DVec3, u32)| -> Vector {
        let share = |axis: u32| f64::from(rank_of(3 * index + axis, seed)) / f64::from(u32::MAX);
        (*at + (DVec3::from([0, 1, 2].map(share)) - 0.5) * tolerance / 32.0).to_array().into()
    };
    let input: Vec<Vector> = points.iter().zip(0..).map(joggled).collect();
    let (vertices, triangles) = try_convex_hull(&input).ok()?;

    let bits = |at: &Vector| at.to_array().map(f64::to_bits);
    let kept: HashSet<[u64; 3]> = vertices.iter().map(bits).collect();
    let original = |(at, moved): (&DVec3, &Vector)| kept.contains(&bits(moved)).then_some(*at);
    let vertex = |index: u32| -> DVec3 { vertices[index as usize].to_array().into() };
    let mut triangles: Vec<[DVec3; 3]> =
        triangles.into_iter().map(|corners| corners.map(vertex)).collect();
    let area = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length_squared();
    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
    Some(Hull { extremes: points.iter().zip(&input).filter_map(original).collect(), triangles })
}

/// The rim of each face, or `None` if the hull is not that of the points.
fn faces_of(
    hull: &Hull,
    points: &[DVec3],
    tolerance: f64,
    most_faces: usize,
) -> Option<Result<Vec<Vec<DVec3>>, Flaw>> {
    let (mut planes, mut faces): (Vec<(DVec3, DVec3)>, Vec<Vec<DVec3>>) = Default::default();
    let height = |&(normal, on_it): &(DVec3, DVec3), at: &DVec3| normal.dot(*at - on_it);
    for corners @ &[a, b, c] in &hull.triangles {
        // Each corner is then on that face even without its joggle.
        let is_known =
            |plane: &(DVec3, DVec3)| corners.iter().all(|at| height(plane, at) >= -0.9 * tolerance);
        if planes.iter().any(is_known) {
            continue;
        }
        let plane = ((b - a).cross(c - a).try_normalize()?, a);
        let members = hull.extremes.iter().copied().filter(|at| height(&plane, at) >= -tolerance);
        let rim: Vec<DVec3> = rim_of(members.collect(), plane.0, tolerance);
        if rim.len() < 3 {
            continue;
        }
        if points.iter().any(|at| height(&plane, at) > tolerance) {
            return None;
        }
        if faces.len() == most_faces {
            return Some(Err(Flaw::TooManyFaces));
        }
        planes.push(plane);
        faces.push(rim);
    }
    (faces.len() >= 4).then_some(Ok(faces))
}

/// The corners of the polygon around some points of a plane. None is within `tolerance` of the line
/// between its neighbours.
fn rim_of(mut points: Vec<DVec3>, normal: DVec3, tolerance: f64) -> Vec<DVec3> {
    let axis = normal.abs().max_position();
    let seen = |at: &DVec3| DVec2::new(at[(axis + 1) % 3], at[(axis + 2) % 3]);
    points.sort_by(|a, b| seen(a).x.total_cmp(&seen(b).x).then(seen(a).y.total_cmp(&seen(b).y)));
    let bulge = |a: DVec3, b: DVec3, c: DVec3| (b - a).cross(c - a)[axis] / normal[axis];

    // Andrew's monotone chain, there and back.
    let mut rim: Vec<DVec3> = Vec::new();
    for _ in 0..2 {
        let floor = rim.len();
        for &next in &points {
            while let [.., a, b] = rim[floor..]
                && bulge(a, b, next) <= 0.0
            {
                rim.pop();
            }
            rim.push(next);
        }
        rim.pop();
        points.reverse();
    }

    let mut corner: usize = 0;
    while corner < rim.len() && rim.len() >= 3 {
        let [a, b, c] = [rim.len() - 1, 0, 1].map(|ahead| rim[(corner + ahead) % rim.len()]);
        if bulge(a, b, c) <= tolerance * a.distance(c) {
            rim.remove(corner);
        } else {
            corner += 1;
        }
    }
    rim
}
