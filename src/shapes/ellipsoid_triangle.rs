//! The distance of an ellipsoid from a triangle, and their separating plane.
//! Twin: `shaders/shapes/ellipsoid_triangle.wgsl`.

use super::ellipsoid::{
    Ellipsoid, normal_from_round, normal_to_round, point_from_round, point_to_round,
};
use super::separation::{FACE_MARGIN, Separation};
use crate::math::{Float3, NEGLIGIBLE, TINY, cross3, dot3, float3, length3, max_norm};
use crate::records::Triangle;

/// The margin holds only for normals this near the face's, since a needle's tip is so sharp that
/// the margin would reach around a corner.
pub const NEAR_FACE: f32 = 0.9375;

/// The ellipsoid's centre is `origin + shift`, in two parts because their sum would round.
#[inline(always)]
pub fn ellipsoid_triangle(
    hull: &Ellipsoid,
    triangle: &Triangle,
    origin: Float3,
    shift: Float3,
    ulp: f32,
) -> Separation {
    let corner = (triangle.a - origin) - shift;
    let height = -dot3(corner, triangle.normal);
    let facing = normal_to_round(hull, triangle.normal);
    let rim = nearest_rim(
        point_to_round(hull, corner),
        point_to_round(hull, (triangle.b - origin) - shift),
        point_to_round(hull, (triangle.c - origin) - shift),
        facing,
    );

    let thickness = if hull.is_sphere { hull.radius } else { length3(facing) };
    let mut face = Separation {
        normal: if height < -NEGLIGIBLE { -triangle.normal } else { triangle.normal },
        gap: height.abs() - thickness,
        nearest: Float3::ZERO,
        thickness,
        lead: 0.0,
        on_face: true,
    };
    if rim.surrounds {
        let scale = -height * hull.radius / (thickness * thickness);
        face.nearest = point_from_round(hull, facing * scale);
        return face;
    }

    face.nearest = point_from_round(hull, rim.nearest);
    let distance = length3(rim.nearest);
    if distance < TINY {
        // The centre lies on an edge. If that is all there is of the triangle, any way out will do.
        let up = float3(0.0, 0.0, 1.0);
        let line = Separation { normal: up, gap: -hull.radius, thickness: hull.radius, ..face };
        return if max_norm(triangle.normal) == 0.0 { line } else { face };
    }
    let away = normal_from_round(hull, -rim.nearest);
    let to_unit = 1.0 / if hull.is_sphere { distance } else { length3(away) };
    let normal = away * to_unit;
    if dot3(normal, face.normal) > NEAR_FACE
        && distance * thickness <= (height.abs() + FACE_MARGIN * ulp) * hull.radius
    {
        return face;
    }
    let stretch: f32 = if hull.is_sphere { 1.0 } else { distance * to_unit };
    Separation {
        normal,
        gap: (distance - hull.radius) * stretch,
        nearest: face.nearest,
        thickness: hull.radius * stretch,
        lead: 0.0,
        on_face: false,
    }
}

/// How the edges of a triangle lie around the origin.
struct Rim {
    /// The origin is over the triangle's inside.
    surrounds: bool,
    /// Otherwise, the nearest point on an edge.
    nearest: Float3,
}

/// Regions are told apart by signs, not by comparing distances: those are too flat near a corner
/// to choose the right edge, and a plane from the wrong one would cut the triangle.
#[inline]
fn nearest_rim(a: Float3, b: Float3, c: Float3, facing: Float3) -> Rim {
    let ab = dot3(b - a, b - a);
    let bc = dot3(c - b, c - b);
    let ca = dot3(a - c, a - c);
    // No branch here could be predicted, so the corners are picked from memory.
    let corners: [Float3; 5] = [a, b, c, a, b];
    let first = usize::from((ab < bc) | (ab < ca)) << usize::from(bc < ca);
    let apex = corners[first + 2];

    // The apex's altitude on the longest edge splits the triangle into two right triangles.
    let flips = usize::from(dot3(apex, corners[first + 1] - corners[first]) < -NEGLIGIBLE);
    let (tip, other) = (corners[first + flips], corners[first + 1 - flips]);
    let up = facing * [1.0, -1.0][flips];
    let sideways = cross3(up, tip);
    let inside_base = dot3(other - tip, sideways) > NEGLIGIBLE;
    let inside_side = dot3(apex - tip, sideways) < -NEGLIGIBLE;
    if inside_base & inside_side & (dot3(tip, other - tip) < -NEGLIGIBLE) {
        return Rim { surrounds: true, nearest: Float3::ZERO };
    }
    Rim { surrounds: false, nearest: nearest_on_edge(tip, if inside_base { apex } else { other }) }
}

/// The point of an edge that is nearest to the origin.
#[inline]
pub fn nearest_on_edge(start: Float3, end: Float3) -> Float3 {
    let edge = end - start;
    let along = dot3(start, edge);
    let length_squared = dot3(edge, edge);
    if along > -NEGLIGIBLE || length_squared < TINY * TINY {
        return start;
    }
    if dot3(end, edge) < NEGLIGIBLE {
        return end;
    }
    let inverse = 1.0 / length_squared;
    let rough = start - edge * (along * inverse);
    // A second pass makes the normal square to the edge, so that a long glide does not sink in.
    rough - edge * (dot3(rough, edge) * inverse)
}
