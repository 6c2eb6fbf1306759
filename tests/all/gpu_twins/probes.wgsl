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
    own_input = inputs[id.x];
    outputs[id.x] = probe(own_input);
}

// The world of a probe has the input's triangle, and the other hull as entity zero.
var<private> own_input: Input;
var<private> obstacles_returned: u32;

fn begin_search(search: Search) {
    obstacles_returned = 0u;
}

fn next_obstacle(limit: f32) -> Obstacle {
    obstacles_returned++;
    return Obstacle(select(NONE, 0u, obstacles_returned == 2u), select(NONE, 0u, obstacles_returned == 1u));
}

fn level_field() -> LevelField {
    return LevelField(NONE, NONE, 0u);
}

fn pool_triangle(slot: u32) -> Triangle {
    return own_input.triangle;
}

fn position_of(entity: u32) -> vec3f {
    return own_input.other.position;
}

fn obb_of(entity: u32) -> Obb {
    return own_input.other.obb;
}

fn mesh_of(entity: u32) -> u32 {
    return NONE;
}

fn scale_of(entity: u32) -> vec3f {
    return vec3f(1.0);
}

fn ground_of(input: Input) -> vec3f {
    return normalize3(up_of(input) + input.triangle.normal * 0.5);
}

fn as_body(entity: EntityRecord, number: u32) -> EntityRecord {
    var body = entity;
    var sizes = half_sizes(entity.obb);
    body.traits = SPHERE << (number % 3u);
    if body.traits != CUBOID {
        sizes = vec3f(sizes.x, 0.0, select(0.0, sizes.z, body.traits == CAPSULE));
    }
    body.shape = bitcast<vec2u>(sizes.xy);
    body.obb.shape = bitcast<u32>(sizes.z);
    return body;
}

fn cores_of(input: Input) -> array<Core, 2> {
    var other = triangle_core(input.triangle);
    if input.index < 9u {
        other = body_core(as_body(input.other, input.index / 3u), input.other.position);
    }
    return array(body_core(as_body(input.hull, input.index), vec3f(0.0)), core_from(other, input.hull.position));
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
    let impact = sweep(ellipsoid_in(input.hull.obb), leg, solid, input.ulp, 0.0, 1.0, false);
    return vectors(impact.normal, impact.point, vec3f(impact.time, impact.decided, impact.gap));
}
