// The watertight intersection of a line and a triangle. Twin: `src/shapes/ray_triangle.rs`.

const EDGE_ON: f32 = 0x1p-20f;

struct Ray {
    start: vec3f,
    delta: vec3f,
    axis: u32,
    shear: vec3f,
}

fn ray_along(start: vec3f, delta: vec3f) -> Ray {
    let longest = max_norm(delta);
    let axis = select(select(2u, 1u, abs(delta.y) == longest), 0u, abs(delta.x) == longest);
    let turned = with_axis_last(delta, axis);
    return Ray(start, delta, axis, divide3(vec3f(turned.xy, 1.0), turned.zzz));
}

fn ray_triangle(ray: Ray, triangle: Triangle) -> f32 {
    let a = sheared(ray, triangle.a);
    let b = sheared(ray, triangle.b);
    let c = sheared(ray, triangle.c);
    let weights = vec3f(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
    let area = weights.x + weights.y + weights.z;
    if (smallest(weights) < 0.0 && largest(weights) > 0.0) || abs(area) < NEGLIGIBLE {
        return HUGE;
    }

    let low = min(min(a, b), c);
    let high = max(max(a, b), c);
    if max(low.x, low.y) > 0.0 || min(high.x, high.y) < 0.0 {
        return HUGE;
    }

    let closing = dot3(triangle.normal, ray.delta);
    if abs(closing) > EDGE_ON * max_norm(ray.delta) {
        let time = divide(dot3(triangle.normal, triangle.a - ray.start), closing);
        return flush(min(max(time, low.z), high.z));
    }
    return flush(dot3(weights * divide(1.0, area), vec3f(a.z, b.z, c.z)));
}

fn sheared(ray: Ray, point: vec3f) -> vec3f {
    let p = with_axis_last(point - ray.start, ray.axis);
    return vec3f(flush(p.x - ray.shear.x * p.z), flush(p.y - ray.shear.y * p.z), ray.shear.z * p.z);
}

fn with_axis_last(v: vec3f, axis: u32) -> vec3f {
    return select(select(v, v.zxy, axis == 1u), v.yzx, axis == 0u);
}
