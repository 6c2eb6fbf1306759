//! A ray cast against a body's shape. Twin: `shaders/shapes/ray_body.wgsl`.
//!
//! The tests run in the body's own space, from where the ray enters its bounds, so a distant start
//! costs no precision but that of the start itself.

use super::aabb::{Path, entry_time};
use super::body::{body_bounds, convex_rows, shape_sizes};
use super::obb::{face_signs, to_local, to_world};
use crate::math::{
    Float3, HUGE, TINY, dot3, flatten, float3, flush, flush3, length3, max, min, normalize3,
};
use crate::records::{CONVEX, CUBOID, EntityRecord, FACE_ROWS, FIRST_VERTEX_ROW, Triangle};

/// Where a line crosses a surface.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// A distance or a time. [`HUGE`] if there is none.
    pub at: f32,
    pub normal: Float3,
}

pub const NO_CROSSING: Crossing = Crossing { at: HUGE, normal: Float3::ZERO };

/// The time at which the ray enters the shape, or leaves it if it starts inside.
pub fn ray_body(
    pool: &[Triangle],
    body: &EntityRecord,
    path: &Path,
    start: Float3,
    delta: Float3,
) -> Crossing {
    let entry = entry_time(path, &body_bounds(pool, body));
    if entry > 1.0 {
        return NO_CROSSING;
    }
    let inv_dir = 1.0 / length3(delta);
    let origin = flush3(to_local(&body.obb, flush3((start - body.position) + delta * entry)));
    let way = flush3(to_local(&body.obb, flush3(delta * inv_dir)));
    let [near, far] = if body.traits & (CUBOID | CONVEX) != 0 {
        cross_polyhedron(pool, body, origin, way)
    } else {
        [-1.0, 1.0].map(|side| cross_capsule(shape_sizes(body), origin, way, side))
    };
    let Crossing { at, normal } = if entry == 0.0 && near.at < 0.0 { far } else { near };
    if near.at > far.at || far.at == HUGE || far.at < 0.0 {
        return NO_CROSSING;
    }
    Crossing { at: entry + max(at, 0.0) * inv_dir, normal: flush3(to_world(&body.obb, normal)) }
}

/// `side` is −1 for the near crossing and 1 for the far one. A capsule is crossed where one of its
/// spheres is: the one nearest to where its endless cylinder is crossed.
fn cross_capsule(sizes: Float3, origin: Float3, way: Float3, side: f32) -> Crossing {
    let axis = if sizes.y > 0.0 { float3(0.0, 1.0, 0.0) } else { float3(0.0, 0.0, 1.0) };
    let (radius, half) = (sizes.x, sizes.y + sizes.z);
    let (aside, across) = (flatten(origin, axis), flatten(way, axis));
    let slant = max(dot3(across, across), TINY);
    let nearest = flush(-dot3(aside, across) / slant);
    let off = flush3(aside + across * nearest);
    let chord = (max(radius * radius - dot3(off, off), 0.0) / slant).sqrt();
    let height = dot3(origin, axis) + dot3(way, axis) * (nearest + side * chord);

    let from_centre = flush3(origin - axis * min(max(height, -half), half));
    let nearest = flush(-dot3(from_centre, way));
    let off = flush3(from_centre + way * nearest);
    let excess = radius * radius - dot3(off, off);
    if excess < 0.0 {
        return NO_CROSSING;
    }
    let chord = flush(side * excess.sqrt());
    Crossing { at: flush(nearest + chord), normal: normalize3(off + way * chord) }
}

/// Clips the line by each face.
fn cross_polyhedron(
    pool: &[Triangle],
    body: &EntityRecord,
    origin: Float3,
    way: Float3,
) -> [Crossing; 2] {
    let rows = if body.traits & CONVEX != 0 { convex_rows(pool, body) } else { &[] };
    let (mut near, mut far) = (Crossing { at: -HUGE, ..NO_CROSSING }, NO_CROSSING);
    for face in 0..if rows.is_empty() { 6 } else { rows[2].word } {
        let (normal, offset) = if rows.is_empty() {
            let normal = face_signs(face / 2, if face & 1 == 0 { -1.0 } else { 1.0 }, 0.0, 0.0);
            (normal, dot3(normal.abs(), shape_sizes(body)))
        } else {
            let row = (FIRST_VERTEX_ROW + rows[1].word + FACE_ROWS * face) as usize;
            (rows[row].vector, rows[row + 1].vector.x)
        };
        let (inside, leaving) = (flush(offset - dot3(normal, origin)), flush(dot3(normal, way)));
        if leaving == 0.0 {
            near.at = if inside < 0.0 { HUGE } else { near.at };
            continue;
        }
        let crossing = Crossing { at: flush(inside / leaving), normal };
        if leaving < 0.0 && crossing.at > near.at {
            near = crossing;
        } else if leaving > 0.0 && crossing.at < far.at {
            far = crossing;
        }
    }
    [near, far]
}
