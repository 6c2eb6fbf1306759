//! Probes of spheres, capsules and boxes, against each other and against a triangle.

use hullcast::internals::core::{Core, body_core, core_from, triangle_core};
use hullcast::internals::*;

use super::{Input, Twin, vectors};

#[rustfmt::skip]
pub const TWINS: [Twin; 4] = [
    (
        "nearness_of",
        "let cores = cores_of(input);
        let near = nearness_of(cores[0], cores[1], length3(input.delta), input.ulp);
        return vectors(near.normal, near.witness, vec3f(near.gap, whole_number(near.source), 0.0));",
        |input| {
            let [hull, other] = cores_of(input);
            let near = nearness::nearness_of(&hull, &other, length3(input.delta), input.ulp);
            vectors(&[near.normal, near.witness, float3(near.gap, near.source as f32, 0.0)])
        },
    ),
    (
        "sweep_core",
        "let cores = cores_of(input);
        let strike = sweep_core(cores[0], cores[1], input.delta, input.ulp, 0.0, 1.0);
        return vectors(strike.nearness.normal, vec3f(strike.impact.time, strike.impact.decided, strike.impact.gap), vec3f());",
        |input| {
            let [hull, other] = cores_of(input);
            let shape_sweep::Strike { impact, nearness, .. } = shape_sweep::sweep_core(&hull, &other, input.delta, input.ulp, [0.0, 1.0]);
            vectors(&[nearness.normal, float3(impact.time, impact.decided, impact.gap)])
        },
    ),
    (
        "clip",
        "let cores = cores_of(input);
        let gauge = gauge_of(smallest(half_sizes(input.hull.obb)), length3(input.delta), input.ulp);
        let frame = frame_along(normalize3(input.hull.position - input.other.position));
        clear_outline();
        clip(patch_of(cores[0], mirrored(frame)), patch_of(cores[1], frame), 0u, gauge);
        if outline_depth() == -HUGE { return Output(); }
        let corners = corners_of(gauge.slop, input.ulp);
        let last = corners.spots[corners.count - 1u];
        return vectors(corners.spots[0].at, last.at, vec3f(last.depth, whole_number(corners.count), whole_number(last.id & 0xffffu)));",
        |input| {
            let [hull, other] = cores_of(input);
            let gauge = manifolds::gauge_of(smallest(obb::half_sizes(&input.hull.obb)), length3(input.delta), input.ulp);
            let (frame, mut points) = (clip::frame_along(normalize3(input.hull.position - input.other.position)), outline::NO_OUTLINE);
            clip::clip(&mut points, &clip::patch_of(&hull, &clip::mirrored(&frame)), &clip::patch_of(&other, &frame), 0, &gauge);
            if outline::outline_depth(&points) == -HUGE {
                return vectors(&[]);
            }
            let outline::Corners { spots, count } = outline::corners_of(&points, gauge.slop, input.ulp);
            let last = spots[count as usize - 1];
            vectors(&[spots[0].at, last.at, float3(last.depth, count as f32, (last.id & 0xffff) as f32)])
        },
    ),
    (
        "ray_body",
        "let start = input.hull.position;
        let crossing = ray_body(as_body(input.other, input.index), line_path(start, input.delta, 0.0), start, input.delta);
        return vectors(vec3f(crossing.at), select(vec3f(), crossing.normal, crossing.at <= 1.0), vec3f());",
        |&Input { hull: EntityRecord { position: start, .. }, other, delta, index, .. }| {
            let crossing = ray_body::ray_body(&[], &as_body(other, index), &aabb::line_path(start, delta, 0.0), start, delta);
            vectors(&[Float3::splat(crossing.at), if crossing.at <= 1.0 { crossing.normal } else { Float3::ZERO }])
        },
    ),
];

/// A sphere, a capsule or a box about as large as the entity's hull.
fn as_body(mut body: EntityRecord, number: u32) -> EntityRecord {
    let Float3 { x, y, z } = obb::half_sizes(&body.obb);
    body.traits = SPHERE << (number % 3);
    let [x, y, z] = [[x, 0.0, 0.0], [x, 0.0, z], [x, y, z]][number as usize % 3].map(f32::to_bits);
    (body.shape, body.obb.shape) = ([x, y], z);
    body
}

fn cores_of(&Input { hull, other, triangle, index, .. }: &Input) -> [Core<'static>; 2] {
    let other = match index {
        0..9 => body_core(&[], &as_body(other, index / 3), other.position),
        _ => triangle_core(&triangle),
    };
    [body_core(&[], &as_body(hull, index), Float3::ZERO), core_from(&other, hull.position)]
}
