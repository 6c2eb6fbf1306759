//! All convex shapes in one form: an inner shape and a convex radius.
//! Twin: `shaders/bodies/core.wgsl`.
//!
//! A shape is a *core* and a radius around it. The core is a point, a segment, a triangle, a box or
//! a polyhedron. Its coordinates count from the body that asks, so they are small and precise.

use crate::math::{Axes, Float3, dot3, float3, flush3, max_norm};
use crate::motion::obstacle::{Obstacle, Solid, Surroundings, solid_of};
use crate::records::{BODY, CAPSULE, CONVEX, CUBOID, EntityRecord, NONE, Obb, Row, Triangle};
use crate::shapes::aabb::{Aabb, triangle_bounds};
use crate::shapes::body::{convex_rows, girth_bounds, girth_of, girth_ulp, shape_sizes};
use crate::shapes::obb::{axes_of, half_sizes, obb_bounds, obb_ulp};

/// The kind of core that no body has.
pub const TRIANGLE: u32 = 0;

#[derive(Clone, Copy)]
pub struct Core<'a> {
    /// [`TRIANGLE`], or the bit of a body's shape.
    pub kind: u32,
    pub radius: f32,
    /// A triangle has its normal here.
    pub centre: Float3,
    /// A triangle has its corners here. A capsule lies along the first.
    pub axes: Axes,
    /// A box's half sizes. The first is half the length of a capsule's axis.
    pub half: Float3,
    pub vertex_count: u32,
    pub face_count: u32,
    pub edge_count: u32,
    pub rows: &'a [Row],
}

/// An obstacle's core in world space, with what the broad tests need.
pub struct Found<'a> {
    pub core: Core<'a>,
    pub bounds: Aabb,
    pub ulp: f32,
}

#[inline]
pub fn triangle_core(triangle: &Triangle) -> Core<'static> {
    Core {
        kind: TRIANGLE,
        radius: 0.0,
        centre: triangle.normal,
        axes: [triangle.a, triangle.b, triangle.c],
        half: Float3::ZERO,
        vertex_count: 3,
        face_count: if max_norm(triangle.normal) == 0.0 { 0 } else { 2 },
        edge_count: 3,
        rows: &[],
    }
}

#[inline]
fn box_core(centre: Float3, obb: &Obb, half: Float3) -> Core<'static> {
    Core {
        kind: CUBOID,
        radius: 0.0,
        centre,
        axes: axes_of(obb),
        half,
        vertex_count: 8,
        face_count: 6,
        edge_count: 12,
        rows: &[],
    }
}

/// A body's core, with its origin at `position`.
#[inline]
pub fn body_core<'a>(pool: &'a [Triangle], entity: &EntityRecord, position: Float3) -> Core<'a> {
    let sizes = shape_sizes(entity);
    let mut core = box_core(position, &entity.obb, sizes);
    core.kind = entity.traits & BODY;
    if core.kind == CONVEX {
        core.rows = convex_rows(pool, entity);
        core.half = Float3::ZERO;
        core.vertex_count = core.rows[1].word;
        core.face_count = core.rows[2].word;
        core.edge_count = core.rows[3].word;
    } else if core.kind != CUBOID {
        // A sphere is a capsule of no length, whose one edge is its one vertex.
        core.radius = sizes.x;
        core.axes[0] = if sizes.y > 0.0 { core.axes[1] } else { core.axes[2] };
        core.half = float3(sizes.y + sizes.z, 0.0, 0.0);
        core.vertex_count = if core.kind == CAPSULE { 2 } else { 1 };
        core.face_count = 0;
        core.edge_count = 1;
    }
    core
}

/// A triangle, a body's shape, or the box of any other entity.
#[inline]
pub fn find_core<'a>(
    world: &impl Surroundings,
    pool: &'a [Triangle],
    obstacle: Obstacle,
) -> Found<'a> {
    if obstacle.triangle == NONE && world.record(obstacle.entity).traits & BODY != 0 {
        let body = world.record(obstacle.entity);
        let girth = girth_of(pool, body);
        return Found {
            core: body_core(pool, body, body.position),
            bounds: girth_bounds(&girth, body.position, 0.0),
            ulp: girth_ulp(&girth, body.position),
        };
    }
    match solid_of(world, obstacle, &mut None) {
        Solid::Triangle(triangle) => Found {
            core: triangle_core(triangle),
            bounds: triangle_bounds(triangle),
            ulp: triangle.ulp,
        },
        Solid::Box(position, obb) => Found {
            core: box_core(position + obb.offset, obb, half_sizes(obb)),
            bounds: obb_bounds(obb, position),
            ulp: obb_ulp(obb, position),
        },
    }
}

/// The same core, with coordinates that count from `origin`.
#[inline]
pub fn core_from<'a>(core: &Core<'a>, origin: Float3) -> Core<'a> {
    if core.kind == TRIANGLE {
        Core { axes: core.axes.map(|corner| flush3(corner - origin)), ..*core }
    } else {
        Core { centre: flush3(core.centre - origin), ..*core }
    }
}

/// The same core, with coordinates along other axes.
#[inline]
pub fn core_along<'a>(core: &Core<'a>, frame: &Axes) -> Core<'a> {
    Core {
        centre: along_axes(frame, core.centre),
        axes: core.axes.map(|v| along_axes(frame, v)),
        ..*core
    }
}

#[inline]
pub fn along_axes(axes: &Axes, v: Float3) -> Float3 {
    flush3(float3(dot3(axes[0], v), dot3(axes[1], v), dot3(axes[2], v)))
}

#[inline]
pub fn from_axes(axes: &Axes, v: Float3) -> Float3 {
    flush3(axes[0] * v.x + axes[1] * v.y + axes[2] * v.z)
}
