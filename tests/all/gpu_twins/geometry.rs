//! Probes of the arithmetic, and of single shapes and their pairs.

use hullcast::internals::obstacle::{Solid, centres_apart};
use hullcast::internals::penetration::AllowedPenetration;
use hullcast::internals::separation::Separation;
use hullcast::internals::sweep::Leg;
use hullcast::internals::*;

use super::{Input, Output, Twin, up_of, vectors};

#[rustfmt::skip]
pub const TWINS: [Twin; 18] = [
    ("divide", "return vectors(vec3f(divide(input.numbers.x, input.numbers.y)), vec3f(), vec3f());", |input| {
        vectors(&[Float3::splat(input.numbers[0] / input.numbers[1])])
    }),
    ("square_root", "return vectors(vec3f(square_root(abs(input.numbers.x))), vec3f(), vec3f());", |input| {
        vectors(&[Float3::splat(input.numbers[0].abs().sqrt())])
    }),
    (
        "vectors",
        "let a = input.triangle.a; let b = input.delta;
        let units = cross_units(input.hull.obb.axes[0].direction, input.other.obb.axes[0].direction);
        return vectors(cross3(a, b), units, vec3f(dot3(a, b), length3(b), ulp_of(max_norm(a))));",
        |&Input { triangle: Triangle { a, .. }, delta: b, hull, other, .. }| {
            let units = cross_units(hull.obb.axes[0].direction, other.obb.axes[0].direction);
            vectors(&[cross3(a, b), units, float3(dot3(a, b), length3(b), ulp_of(max_norm(a)))])
        },
    ),
    (
        "entry_time",
        "let path = Path(obb_bounds(input.hull.obb, input.hull.position), inverse_direction(input.delta));
        return vectors(path.inv_dir, path.start.low, vec3f(entry_time(path, triangle_bounds(input.triangle))));",
        |input| {
            let path = aabb::Path { start: obb::obb_bounds(&input.hull.obb, input.hull.position), inv_dir: aabb::inverse_direction(input.delta) };
            vectors(&[path.inv_dir, path.start.low, Float3::splat(aabb::entry_time(&path, &aabb::triangle_bounds(&input.triangle)))])
        },
    ),
    (
        "obb_triangle",
        "let t = obb_triangle(input.hull.obb, input.hull.position, input.index);
        return Output(t.a, t.b, t.c, t.normal, vec3f(t.ulp));",
        |input| {
            let Triangle { a, b, c, normal, ulp, .. } = obb::obb_triangle(&input.hull.obb, input.hull.position, input.index);
            [a, b, c, normal, Float3::splat(ulp)]
        },
    ),
    (
        "ellipsoid_in",
        "let hull = ellipsoid_in(input.hull.obb); return vectors(hull.squash, hull.extent, vec3f(hull.aspect));",
        |input| {
            let hull = ellipsoid::ellipsoid_in(&input.hull.obb);
            vectors(&[hull.squash, hull.extent, Float3::splat(hull.aspect)])
        },
    ),
    (
        "ray_triangle",
        "let time = ray_triangle(ray_along(input.hull.position, input.delta), input.triangle);
        return vectors(vec3f(time), vec3f(), vec3f());",
        |input| {
            let ray = ray_triangle::ray_along(input.hull.position, input.delta);
            vectors(&[Float3::splat(ray_triangle::ray_triangle(&ray, &input.triangle))])
        },
    ),
    (
        "ellipsoid_triangle",
        "let hull = input.hull;
        return of_separation(ellipsoid_triangle(ellipsoid_in(hull.obb), input.triangle, hull.position, hull.obb.offset, input.ulp));",
        |Input { hull, triangle, ulp, .. }| {
            let round = ellipsoid::ellipsoid_in(&hull.obb);
            of_separation(ellipsoid_triangle::ellipsoid_triangle(&round, triangle, hull.position, hull.obb.offset, *ulp))
        },
    ),
    ("box_box", "return of_separation(box_box(input.hull.obb, input.other.obb, apart(input), input.ulp));", |input| {
        of_separation(box_box::box_box(&input.hull.obb, &input.other.obb, apart(input), input.ulp))
    }),
    (
        "box_contact",
        "let point = box_contact(input.hull.obb, input.other.obb, apart(input), input.triangle.normal, input.ulp);
        return vectors(point, vec3f(), vec3f());",
        |input| vectors(&[box_contact::box_contact(&input.hull.obb, &input.other.obb, apart(input), input.triangle.normal, input.ulp)]),
    ),
    ("sweep_triangle", "return swept(input, false);", |input| swept(input, Solid::Triangle(&input.triangle))),
    ("sweep_box", "return swept(input, true);", |input| swept(input, Solid::Box(input.other.position, &input.other.obb))),
    (
        "nearest_free",
        "var planes = Planes();
        var normals = array(input.triangle.normal, input.hull.obb.axes[0].direction, input.other.obb.axes[0].direction);
        for (var index = 0u; index <= input.index % 3u; index++) { add_plane(&planes, normals[index]); }
        return vectors(nearest_free(&planes, input.delta), vec3f(), vec3f());",
        |input| {
            let mut touched = planes::Planes::default();
            let normals = [input.triangle.normal, input.hull.obb.axes[0].direction, input.other.obb.axes[0].direction];
            normals[..=input.index as usize % 3].iter().for_each(|&normal| planes::add_plane(&mut touched, normal));
            vectors(&[planes::nearest_free(&touched, input.delta)])
        },
    ),
    (
        "glide_radius",
        "let wish = wish_of(input.hull.obb, input.delta, input.triangle.normal);
        let rank = rank_of(bitcast<u32>(input.numbers.x), bitcast<u32>(input.numbers.y));
        let radius = glide_radius(input.hull.obb, input.hull.position, wish);
        return vectors(wish, vec3f(radius), vec3f(bitcast<f32>((rank >> 9u) | 0x3f800000u)));",
        |input| {
            let wish = mover::wish_of(&input.hull.obb, input.delta, input.triangle.normal);
            let rank = mover::rank_of(input.numbers[0].to_bits(), input.numbers[1].to_bits());
            let radius = overlap::glide_radius(&input.hull.obb, input.hull.position, wish);
            vectors(&[wish, Float3::splat(radius), Float3::splat(f32::from_bits(rank >> 9 | 0x3f80_0000))])
        },
    ),
    (
        "trigonometry",
        "let angle = arc_tangent(input.numbers.x, input.numbers.y);
        return vectors(vec3f(sine_cosine(input.numbers.x), angle), normalize3(input.delta), vec3f());",
        |&Input { numbers: [x, y], delta, .. }| {
            let (sine, cosine) = sine_cosine(x);
            vectors(&[float3(sine, cosine, arc_tangent(x, y)), normalize3(delta)])
        },
    ),
    (
        "aim",
        "let request = RotateRecord(input.delta, 0u, FilterRecord((input.index % 3u) * ABOUT_WORLD, 0u, 0u));
        let pose = aim(input.hull.obb, Stance(input.triangle.a, input.other.obb.offset), request, up_of(input));
        return Output(pose.angles, pose.obb.offset, pose.obb.extent, pose.obb.axes[1].direction, pose.obb.axes[2].direction);",
        |input| {
            let filtering = FilterRecord { mode: input.index % 3 * ABOUT_WORLD, ..Default::default() };
            let request = RotateRecord { by: input.delta, filtering, ..Default::default() };
            let stance = Stance { angles: input.triangle.a, centre: input.other.obb.offset, ..Default::default() };
            let rotate::Pose { angles, obb } = rotate::aim(&input.hull.obb, &stance, &request, up_of(input));
            [angles, obb.offset, obb.extent, obb.axes[1].direction, obb.axes[2].direction]
        },
    ),
    (
        "walk_settings",
        "let request = WalkRecord(input.delta, 0u, vec3f(), FilterRecord(), input.triangle.normal.x, abs(input.numbers.x), input.numbers.y);
        let hull = ellipsoid_in(input.hull.obb);
        let g = walk_settings(hull, request, Rules(up_of(input), 0.0, 0u, 0.0, 0u, NONE));
        let room = walk_room(hull, input.hull.position, g, g.wish, 0.7);
        return Output(g.unit, vec3f(g.grade, g.half_width, g.step_height), room.low, room.high, vec3f());",
        |input| {
            let (min_z, fall) = (input.triangle.normal.x, input.numbers[0].abs());
            let request = WalkRecord { relative: input.delta, min_z, fall, step_height: input.numbers[1], ..Default::default() };
            let hull = ellipsoid::ellipsoid_in(&input.hull.obb);
            let g = walk_settings::walk_settings(&hull, &request, &Rules { up: up_of(input), ..Default::default() });
            let room = walk_settings::walk_room(&hull, input.hull.position, &g, g.wish, 0.7);
            vectors(&[g.unit, float3(g.grade, g.half_width, g.step_height), room.low, room.high])
        },
    ),
    (
        "path_in_mesh",
        "let header = MeshHeader(input.triangle.a, 0u, input.triangle.b, 0u, vec3f(), 0u, vec2f(), vec2f());
        let placed = PlacedMesh(0u, input.other.obb.extent, input.other.position, input.other.obb);
        let path = path_in_mesh(header, placed, obb_bounds(input.hull.obb, input.hull.position), input.delta, 3.0);
        let bounds = mesh_bounds(header, placed, input.delta, input.hull.obb.extent);
        return Output(path.inv_dir, path.start.low, path.start.high, bounds.low, bounds.high);",
        |Input { triangle, hull, other, delta, .. }| {
            let header = MeshHeader { low: triangle.a, high: triangle.b, ..Default::default() };
            let placed = mesh::PlacedMesh { mesh: 0, scale: other.obb.extent, position: other.position, obb: &other.obb };
            let path = mesh::path_in_mesh(&header, &placed, &obb::obb_bounds(&hull.obb, hull.position), *delta, 3.0);
            let bounds = mesh::mesh_bounds(&header, &placed, *delta, hull.obb.extent);
            [path.inv_dir, path.start.low, path.start.high, bounds.low, bounds.high]
        },
    ),
];

fn of_separation(apart: Separation) -> Output {
    vectors(&[
        apart.normal,
        apart.nearest,
        float3(apart.gap, apart.thickness, f32::from(u8::from(apart.on_face))),
    ])
}

fn apart(Input { hull, other, .. }: &Input) -> Float3 {
    centres_apart(other.position, &other.obb, hull.position, hull.obb.offset)
}

pub fn swept(input: &Input, solid: Solid) -> Output {
    let &Input { hull, delta, ulp, index, .. } = input;
    let leg = Leg {
        origin: hull.position,
        delta,
        ulp,
        allowance: AllowedPenetration::default(),
        is_trace: index < 4,
    };
    let impact =
        sweep::sweep(&ellipsoid::ellipsoid_in(&hull.obb), &leg, solid, ulp, 0.0..=1.0, None);
    vectors(&[impact.normal, impact.point, float3(impact.time, impact.decided, impact.gap)])
}
