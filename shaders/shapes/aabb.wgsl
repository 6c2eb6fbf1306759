// Axis-aligned bounding boxes (AABBs), and the slab test for one that moves.
// Twin: `src/shapes/aabb.rs`.

const PADDING: f32 = 8.0;

struct Aabb {
    low: vec3f,
    high: vec3f,
}

const NO_BOUNDS: Aabb = Aabb(vec3f(HUGE), vec3f(-HUGE));
const EVERYWHERE: Aabb = Aabb(vec3f(-HUGE), vec3f(HUGE));

struct Path {
    start: Aabb,
    inv_dir: vec3f,
}

fn bounds_around(centre: vec3f, extent: vec3f, padding: f32) -> Aabb {
    let padded = extent + vec3f(padding);
    return Aabb(centre - padded, centre + padded);
}

fn padded(bounds: Aabb, padding: f32) -> Aabb {
    return Aabb(bounds.low - vec3f(padding), bounds.high + vec3f(padding));
}

fn bounds_union(a: Aabb, b: Aabb) -> Aabb {
    return Aabb(min(a.low, b.low), max(a.high, b.high));
}

fn bounds_meet(a: Aabb, b: Aabb) -> bool {
    return all(max(a.low, b.low) <= min(a.high, b.high));
}

fn triangle_bounds(triangle: Triangle) -> Aabb {
    let padding = vec3f(PADDING * triangle.ulp);
    return Aabb(
        min(min(triangle.a, triangle.b), triangle.c) - padding,
        max(max(triangle.a, triangle.b), triangle.c) + padding,
    );
}

fn inverse_direction(delta: vec3f) -> vec3f {
    return select(divide3(vec3f(1.0), delta), vec3f(HUGE), abs(delta) < vec3f(TINY));
}

fn standing(start: Aabb) -> Path {
    return Path(start, vec3f(HUGE));
}

fn line_path(start: vec3f, delta: vec3f, radius: f32) -> Path {
    let padding = PADDING * ulp_of(max_norm(start) + radius);
    return Path(bounds_around(start, vec3f(radius), padding), inverse_direction(delta));
}

fn entry_time(path: Path, bounds: Aabb) -> f32 {
    let to_low = (bounds.low - path.start.high) * path.inv_dir;
    let to_high = (bounds.high - path.start.low) * path.inv_dir;
    let entry = max(largest(min(to_low, to_high)), 0.0);
    return select(HUGE, entry, entry <= smallest(max(to_low, to_high)));
}
