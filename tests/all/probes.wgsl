// Calls one twin function on each input. The test appends `fn probe(input: Input) -> Output`.

struct Input {
    triangle: Triangle,
    hull: EntityRecord,
    other: EntityRecord,
    delta: vec3f,
    ulp: f32,
    numbers: vec2f,
    @size(40) index: u32,
}

alias Output = array<vec3f, 5>;

@group(0) @binding(11) var<storage> inputs: array<Input>;
@group(0) @binding(12) var<storage, read_write> outputs: array<Output>;

@compute @workgroup_size(64)
fn run_probes(@builtin(global_invocation_id) id: vec3u) {
    outputs[id.x] = probe(inputs[id.x]);
}

fn vectors(a: vec3f, b: vec3f, c: vec3f) -> Output {
    return Output(a, b, c, vec3f(), vec3f());
}

fn of_separation(s: Separation) -> Output {
    return vectors(s.normal, s.nearest, vec3f(s.gap, s.thickness, select(0.0, 1.0, s.on_face)));
}

fn apart(input: Input) -> vec3f {
    return centres_apart(input.other.position, input.other.obb, input.hull.position, input.hull.obb.offset);
}

fn up_of(input: Input) -> vec3f {
    return select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), input.index < 6u);
}

fn swept(input: Input, is_box: bool) -> Output {
    let solid = Solid(is_box, input.triangle, input.other.position, input.other.obb);
    let leg = Leg(input.hull.position, input.delta, input.ulp, AllowedPenetration(), input.index < 4u);
    let impact = sweep(ellipsoid_in(input.hull.obb), leg, solid, input.ulp, 0.0, 1.0);
    return vectors(impact.normal, impact.point, vec3f(impact.time, impact.decided, impact.gap));
}
