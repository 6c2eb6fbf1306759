//! [`ellipsoid_triangle`](super::ellipsoid_triangle::ellipsoid_triangle) for eight triangles at a
//! time, with the same bits. Each lane works out every case, and then selects its own.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::ellipsoid::Ellipsoid;
use super::ellipsoid_triangle::NEAR_FACE;
use super::obb::{axes_of, half_sizes};
use super::separation::FACE_MARGIN;
use crate::math::wide::{LANES, Wide3, transpose};
use crate::math::{Float3, NEGLIGIBLE, TINY, float3};
use crate::records::Triangle;

pub struct WideTriangle<S: Simd> {
    corners: [Wide3<S>; 3],
    normal: Wide3<S>,
    pub ulp: f32x8<S>,
}

impl<S: Simd> WideTriangle<S> {
    /// There must be a triangle. Spare lanes repeat the last.
    #[inline(always)]
    pub fn load(simd: S, triangles: &[Triangle]) -> Self {
        let mut halves = [[f32x8::splat(simd, 0.0); LANES]; 2];
        for lane in 0..LANES {
            let [first, second]: &[[f32; LANES]; 2] =
                bytemuck::cast_ref(&triangles[lane.min(triangles.len() - 1)]);
            halves[0][lane] = f32x8::load_array_ref(simd, first);
            halves[1][lane] = f32x8::load_array_ref(simd, second);
        }
        let [ax, ay, az, ulp, bx, by, bz, _] = transpose(halves[0]);
        let [cx, cy, cz, _, x, y, z, _] = transpose(halves[1]);
        let corners = [
            Wide3 { x: ax, y: ay, z: az },
            Wide3 { x: bx, y: by, z: bz },
            Wide3 { x: cx, y: cy, z: cz },
        ];
        Self { corners, normal: Wide3 { x, y, z }, ulp }
    }
}

pub struct WideSeparation<S: Simd> {
    pub normal: Wide3<S>,
    pub gap: f32x8<S>,
    pub nearest: Wide3<S>,
    pub thickness: f32x8<S>,
    pub on_face: mask32x8<S>,
}

/// The hull's origin is at `position`.
#[inline(always)]
pub fn ellipsoid_triangles<S: Simd>(
    simd: S,
    hull: &Ellipsoid,
    triangle: &WideTriangle<S>,
    position: Float3,
    ulp: f32x8<S>,
) -> WideSeparation<S> {
    let (axes, radii) = (axes_of(hull.obb), half_sizes(hull.obb));
    let radius = f32x8::splat(simd, hull.radius);
    let mut corners = triangle.corners;
    for corner in &mut corners {
        *corner = (*corner - position) - hull.obb.offset;
    }
    let height = -corners[0].dot(triangle.normal);
    let (mut facing, mut thickness) = (triangle.normal * radius, radius);
    if !hull.is_sphere {
        facing = triangle.normal.to_local(&axes) * radii;
        thickness = facing.length();
        for corner in &mut corners {
            *corner = corner.to_local(&axes) * hull.squash;
        }
    }
    let (surrounds, on_rim) = nearest_rims(corners, facing);
    let on_plane = facing * (-height * radius / (thickness * thickness));
    let mut nearest = Wide3::select(surrounds, on_plane, on_rim);

    let distance = on_rim.length();
    let (mut away, mut length) = (-on_rim, distance);
    if !hull.is_sphere {
        nearest = (nearest * radii).to_world(&axes) * Float3::splat(1.0 / hull.radius);
        away = (away * hull.squash).to_world(&axes);
        length = away.length();
    }
    let one = f32x8::splat(simd, 1.0);
    let to_unit = one / length.max(f32::MIN_POSITIVE);
    let (normal, stretch) = (away * to_unit, if hull.is_sphere { one } else { distance * to_unit });

    let face = Wide3::select(height.simd_lt(-NEGLIGIBLE), -triangle.normal, triangle.normal);
    let is_on_edge = distance.simd_lt(TINY) & !surrounds;
    let is_line = is_on_edge & triangle.normal.dot(triangle.normal).simd_eq(0.0);
    let is_near_face = normal.dot(face).simd_gt(NEAR_FACE)
        & (distance * thickness).simd_le((height.abs() + ulp * FACE_MARGIN) * radius);
    let on_face = surrounds | is_on_edge | is_near_face;
    let face = Wide3::select(is_line, Wide3::splat(simd, float3(0.0, 0.0, 1.0)), face);
    let thickness = is_line.select(radius, thickness);
    WideSeparation {
        normal: Wide3::select(on_face, face, normal),
        gap: on_face.select(height.abs() - thickness, (distance - radius) * stretch),
        nearest,
        thickness: on_face.select(thickness, radius * stretch),
        on_face,
    }
}

/// Whether the origin is over each triangle's inside, and otherwise the nearest point on an edge.
#[inline(always)]
fn nearest_rims<S: Simd>([a, b, c]: [Wide3<S>; 3], facing: Wide3<S>) -> (mask32x8<S>, Wide3<S>) {
    let (ab, bc, ca) = ((b - a).dot(b - a), (c - b).dot(c - b), (a - c).dot(a - c));
    let (is_ab, is_bc) = (ab.simd_ge(bc) & ab.simd_ge(ca), bc.simd_ge(ca));
    let first = Wide3::select(is_ab, a, Wide3::select(is_bc, b, c));
    let second = Wide3::select(is_ab, b, Wide3::select(is_bc, c, a));
    let apex = Wide3::select(is_ab, c, Wide3::select(is_bc, a, b));

    let flips = apex.dot(second - first).simd_lt(-NEGLIGIBLE);
    let (tip, other) = (Wide3::select(flips, second, first), Wide3::select(flips, first, second));
    let sideways = Wide3::select(flips, -facing, facing).cross(tip);
    let inside_base = (other - tip).dot(sideways).simd_gt(NEGLIGIBLE);
    let inside_side = (apex - tip).dot(sideways).simd_lt(-NEGLIGIBLE);
    let surrounds = inside_base & inside_side & tip.dot(other - tip).simd_lt(-NEGLIGIBLE);
    (surrounds, nearest_on_edges(tip, Wide3::select(inside_base, apex, other)))
}

/// The point of each edge that is nearest to the origin.
#[inline(always)]
pub fn nearest_on_edges<S: Simd>(start: Wide3<S>, end: Wide3<S>) -> Wide3<S> {
    let edge = end - start;
    let (along, length_squared) = (start.dot(edge), edge.dot(edge));
    let inverse = f32x8::splat(along.simd, 1.0) / length_squared.max(TINY * TINY);
    let rough = start - edge * (along * inverse);
    let within = rough - edge * (rough.dot(edge) * inverse);
    let is_start = along.simd_gt(-NEGLIGIBLE) | length_squared.simd_lt(TINY * TINY);
    Wide3::select(is_start, start, Wide3::select(end.dot(edge).simd_lt(NEGLIGIBLE), end, within))
}
