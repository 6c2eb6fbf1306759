// The measures of one walk. Twin: `src/motion/gait.rs`.

const MAX_STRIDES: u32 = 16u;
const MAX_GRADE: f32 = 2.0;
const UPRIGHT: f32 = 0x1p-12f;

struct Gait {
    up: vec3f,
    wish: vec3f,
    fall: f32,
    step_height: f32,
    min_z: f32,
    max_collisions: u32,
    grade: f32,
    strides: u32,
    stride: vec3f,
    leeway: f32,
    max_rise: f32,
    max_drop: f32,
    usual_drop: f32,
}

fn gait_of(obb: Obb, request: WalkRecord, rules: Rules) -> Gait {
    let up: vec3f = rules.up;
    let wish: vec3f = wish_of(obb, request.relative, request.absolute);
    let way: f32 = length3(wish);
    let half_width: f32 = smallest(obb.extent + up * HUGE);
    var strides: u32 = 1u;
    var stride: vec3f = wish;
    var run: f32 = length3(flatten(wish, up));
    while run > half_width && strides < MAX_STRIDES {
        strides *= 2u;
        stride *= 0.5;
        run *= 0.5;
    }
    let cosine: f32 = max(request.min_z, 0.25);
    let grade: f32 = min(divide(square_root(1.0 - cosine * cosine), cosine), MAX_GRADE);
    return Gait(
        up,
        wish,
        request.fall,
        request.step_height,
        max(request.min_z, UPRIGHT),
        max(rules.max_collisions, CORNER),
        grade,
        strides,
        stride,
        0.5 * half_width,
        request.step_height + dot3(obb.extent, up) + MAX_GRADE * way,
        request.fall + request.step_height + (MAX_GRADE + 1.0) * way,
        request.fall + request.step_height + grade * way,
    );
}
