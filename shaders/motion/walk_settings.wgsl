// The settings of one walk, worked out from its request and its hull.
// Twin: `src/motion/walk_settings.rs`.

const MAX_STRIDES: u32 = 16u;
const STRIDE_UNITS: u32 = 8u;
const USUAL_STEP: f32 = 0.75;
const UPRIGHT: f32 = 0x1p-12f;

struct WalkSettings {
    up: vec3f,
    wish: vec3f,
    fall: f32,
    step_height: f32,
    min_z: f32,
    max_collisions: u32,
    grade: f32,
    half_width: f32,
    sole: f32,
    size: f32,
    units: u32,
    unit: vec3f,
}

fn walk_settings(hull: Ellipsoid, request: WalkRecord, rules: Rules) -> WalkSettings {
    let up = rules.up;
    let wish = wish_of(hull.obb, request.relative, request.absolute);
    let half_width = smallest(hull.extent + up * HUGE);
    var strides = 1u;
    var stride = flatten(wish, up);
    var run = length3(stride);
    while run > half_width && strides < MAX_STRIDES {
        strides *= 2u;
        stride *= 0.5;
        run *= 0.5;
    }
    let cosine = max(request.min_z, 0.25);
    let usual_step = USUAL_STEP * square_root(hull.radius * dot3(hull.extent, up));
    return WalkSettings(
        up,
        wish,
        request.fall,
        select(request.step_height, usual_step, request.step_height < 0.0),
        max(request.min_z, UPRIGHT),
        max(rules.max_collisions, CORNER),
        min(divide(square_root(1.0 - cosine * cosine), cosine), MAX_GRADE),
        half_width,
        dot3(hull.obb.offset - hull.extent, up),
        2.0 * hull.obb.span,
        strides * STRIDE_UNITS,
        stride * 0.125,
    );
}

fn is_jump(settings: WalkSettings) -> bool {
    return dot3(settings.wish, settings.up) > settings.fall;
}

fn walk_room(hull: Ellipsoid, position: vec3f, settings: WalkSettings, wish: vec3f, push_out: f32) -> Aabb {
    let up = settings.up;
    let push = hull.extent * push_out;
    let steps = max(2.0 * settings.step_height, dot3(push, up));
    let climb = steps + MAX_GRADE * length3(flatten(wish, up));
    let spread = flatten(max(hull.extent, push), up) + (up * climb + vec3f(glide_radius(hull.obb, position, wish)));
    return Aabb((wish * 0.5 - spread) - up * settings.fall, wish * 0.5 + spread);
}
