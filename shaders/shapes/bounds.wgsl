// Axis-aligned bounds, still and moving. Twin: `src/shapes/bounds.rs`.

const PADDING: f32 = 8.0;

struct Bounds {
    low: vec3f,
    high: vec3f,
}

const NO_BOUNDS: Bounds = Bounds(vec3f(HUGE), vec3f(-HUGE));
const EVERYWHERE: Bounds = Bounds(vec3f(-HUGE), vec3f(HUGE));

struct Path {
    start: Bounds,
    pace: vec3f,
}

fn bounds_around(centre: vec3f, extent: vec3f, padding: f32) -> Bounds {
    let padded = extent + vec3f(padding);
    return Bounds(centre - padded, centre + padded);
}

fn padded(bounds: Bounds, padding: f32) -> Bounds {
    return Bounds(bounds.low - vec3f(padding), bounds.high + vec3f(padding));
}

fn bounds_union(a: Bounds, b: Bounds) -> Bounds {
    return Bounds(min(a.low, b.low), max(a.high, b.high));
}

fn bounds_meet(a: Bounds, b: Bounds) -> bool {
    return all(max(a.low, b.low) <= min(a.high, b.high));
}

fn triangle_bounds(triangle: Triangle) -> Bounds {
    let padding = vec3f(PADDING * triangle.step);
    return Bounds(
        min(min(triangle.a, triangle.b), triangle.c) - padding,
        max(max(triangle.a, triangle.b), triangle.c) + padding,
    );
}

fn pace_of(delta: vec3f) -> vec3f {
    return select(divide3(vec3f(1.0), delta), vec3f(HUGE), abs(delta) < vec3f(TINY));
}

fn standing(start: Bounds) -> Path {
    return Path(start, vec3f(HUGE));
}

fn line_path(start: vec3f, delta: vec3f, radius: f32) -> Path {
    let padding = PADDING * float_step(magnitude(start) + radius);
    return Path(bounds_around(start, vec3f(radius), padding), pace_of(delta));
}

fn entry_time(path: Path, bounds: Bounds) -> f32 {
    let to_low = (bounds.low - path.start.high) * path.pace;
    let to_high = (bounds.high - path.start.low) * path.pace;
    let entry = max(largest(min(to_low, to_high)), 0.0);
    return select(HUGE, entry, entry <= smallest(max(to_low, to_high)));
}
