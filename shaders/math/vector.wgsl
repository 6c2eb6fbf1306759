// Vectors with a fixed order of operations. Twin: `src/math/vector.rs`.

fn dot3(a: vec3f, b: vec3f) -> f32 {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

fn cross3(a: vec3f, b: vec3f) -> vec3f {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

fn cross_units(a: vec3f, b: vec3f) -> vec3f {
    let cosine = dot3(a, b);
    return cross3(a, select(b - select(a, -a, cosine < 0.0), b, abs(cosine) <= 0.5));
}

fn length3(v: vec3f) -> f32 {
    return square_root(dot3(v, v));
}

fn normalize3(v: vec3f) -> vec3f {
    let size = max_norm(v);
    if size < NEGLIGIBLE {
        return vec3f(0.0);
    }
    let scaled = flush3(v * bitcast<f32>(0x7f000000u - (bitcast<u32>(size) & 0x7f800000u)));
    return scaled * divide(1.0, length3(scaled));
}

fn flatten(v: vec3f, up: vec3f) -> vec3f {
    return v - up * dot3(v, up);
}

fn smallest(v: vec3f) -> f32 {
    return min(min(v.x, v.y), v.z);
}

fn largest(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn max_norm(v: vec3f) -> f32 {
    return largest(abs(v));
}

fn flush3(v: vec3f) -> vec3f {
    return select(v, vec3f(0.0), abs(v) < vec3f(TINY));
}

fn divide3(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(divide(a.x, b.x), divide(a.y, b.y), divide(a.z, b.z));
}

fn square_to(v: vec3f) -> vec3f {
    let across = select(vec3f(0.0, v.z, -v.y), vec3f(-v.z, 0.0, v.x), abs(v.x) > 0.75);
    return flush3(across * divide(1.0, length3(across)));
}
