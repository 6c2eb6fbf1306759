// Shows whether a driver computes exactly. Twin: `answers_to` in `src/gpu/self_test/arithmetic.rs`.

@group(0) @binding(11) var<storage> cases: array<vec4f>;
@group(0) @binding(12) var<storage, read_write> answers: array<array<f32, 8>>;

@compute @workgroup_size(64)
fn self_test(@builtin(global_invocation_id) id: vec3u) {
    let a = cases[id.x].x;
    let b = cases[id.x].y;
    let c = cases[id.x].z;
    let d = cases[id.x].w;
    let small = a * 0x1p-70f;
    answers[id.x] = array(
        a * b - c,
        dot3(vec3f(a, b, c), vec3f(d, a, b)),
        (a + 1000.0) + (b - 1000.0) + c,
        nearest_whole(a * 1000.0),
        divide(a, b),
        square_root(c * d),
        flush(small * -small),
        (small * 0x1p-55f) * b,
    );
}
