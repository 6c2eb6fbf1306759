// An oriented bounding box (OBB): its extents, its AABB and its triangles. Twin: `src/shapes/obb.rs`.

const BOX_TRIANGLES: u32 = 12u;

const MIN_RADIUS: f32 = 1e-6;
const MAX_ASPECT: f32 = 100.01;

fn half_sizes(obb: Obb) -> vec3f {
    return vec3f(obb.axes[0].half, obb.axes[1].half, obb.axes[2].half);
}

fn is_flat(obb: Obb) -> bool {
    let radii = half_sizes(obb);
    return smallest(radii) < MIN_RADIUS || largest(radii) > MAX_ASPECT * smallest(radii);
}

fn to_local(obb: Obb, v: vec3f) -> vec3f {
    return vec3f(
        dot3(obb.axes[0].direction, v),
        dot3(obb.axes[1].direction, v),
        dot3(obb.axes[2].direction, v),
    );
}

fn to_world(obb: Obb, v: vec3f) -> vec3f {
    return obb.axes[0].direction * v.x + obb.axes[1].direction * v.y + obb.axes[2].direction * v.z;
}

fn axes_of(obb: Obb) -> array<vec3f, 3> {
    return array(obb.axes[0].direction, obb.axes[1].direction, obb.axes[2].direction);
}

fn extent_in_world(obb: Obb, half: vec3f) -> vec3f {
    let axes = axes_of(obb);
    return abs(axes[0]) * half.x + abs(axes[1]) * half.y + abs(axes[2]) * half.z;
}

fn extent_in_local(obb: Obb, extent: vec3f) -> vec3f {
    let axes = axes_of(obb);
    return vec3f(dot3(abs(axes[0]), extent), dot3(abs(axes[1]), extent), dot3(abs(axes[2]), extent));
}

fn turned_obb(obb: Obb, centre: vec3f, axes: array<vec3f, 3>) -> Obb {
    var turned = obb;
    turned.axes[0].direction = axes[0];
    turned.axes[1].direction = axes[1];
    turned.axes[2].direction = axes[2];
    turned.offset = flush3(to_world(turned, centre));
    turned.extent = extent_in_world(turned, half_sizes(obb));
    turned.extent = round_extent(turned);
    return turned;
}

fn hull_centre(hull: Aabb) -> vec3f {
    return flush3((hull.low + hull.high) * 0.5);
}

fn turned_hull(hull: Aabb, axes: array<vec3f, 3>) -> Obb {
    let half = flush3((hull.high - hull.low) * 0.5);
    var obb = Obb();
    obb.span = length3(max(abs(hull.low), abs(hull.high)));
    obb.axes[0].half = half.x;
    obb.axes[1].half = half.y;
    obb.axes[2].half = half.z;
    return turned_obb(obb, hull_centre(hull), axes);
}

fn obb_thickness(obb: Obb, direction: vec3f) -> f32 {
    return dot3(abs(to_local(obb, direction)), half_sizes(obb));
}

fn obb_ulp(obb: Obb, position: vec3f) -> f32 {
    return ulp_of(max(max_norm(position), 2.0 * obb.span));
}

fn obb_bounds(obb: Obb, position: vec3f) -> Aabb {
    return bounds_around(position + obb.offset, obb.extent, 2.0 * PADDING * obb_ulp(obb, position));
}

fn obb_triangle(obb: Obb, position: vec3f, index: u32) -> Triangle {
    let axis = index >> 2u;
    let side = select(-1.0, 1.0, (index & 2u) == 0u);
    let turn = select(-1.0, 1.0, (index & 1u) == 0u);
    return Triangle(
        obb_corner(obb, position, face_signs(axis, side, -turn, -turn)),
        obb_ulp(obb, position),
        obb_corner(obb, position, face_signs(axis, side, turn * side, -turn * side)),
        obb_corner(obb, position, face_signs(axis, side, turn, turn)),
        to_world(obb, face_signs(axis, side, 0.0, 0.0)),
    );
}

fn obb_corner(obb: Obb, position: vec3f, signs: vec3f) -> vec3f {
    return position + (obb.offset + to_world(obb, signs * half_sizes(obb)));
}

fn face_signs(axis: u32, across: f32, u: f32, v: f32) -> vec3f {
    let signs = vec3f(across, u, v);
    return select(select(signs.yzx, signs.zxy, axis == 1u), signs, axis == 0u);
}
