// Shows whether a compiler handles what the kernels rely on. Twin: `answers_to` in
// `src/gpu/self_test/language.rs`.

// On Metal the vector is packed, since a number follows it.
struct Ball {
    centre: vec3f,
    radius: f32,
}

struct Stack {
    height: u32,
    balls: array<Ball, 8>,
}

@group(0) @binding(10) var<storage, read_write> groups: array<atomic<u32>, 3>;
@group(0) @binding(11) var<storage> cases: array<array<Ball, 2>>;
@group(0) @binding(12) var<storage, read_write> answers: array<array<f32, 4>>;

var<private> stack: Stack;

@compute @workgroup_size(32)
fn count_groups(@builtin(local_invocation_index) thread: u32) {
    atomicMax(&groups[thread % 3u], select(1u, 2u, thread == 30u));
}

@compute @workgroup_size(32)
fn self_test(@builtin(global_invocation_id) id: vec3u) {
    let a = cases[id.x][0];
    let b = cases[id.x][1];
    stack.height = fence;
    while stack.height <= id.x {
        stack.balls[stack.height % 8u] = cases[stack.height][1];
        stack.height++;
    }
    let apart = a.centre - b.centre;
    answers[id.x] = array(1.0, swapped(a).centre.z, dot3(apart, a.centre), stack.balls[id.x / 8u].radius);
}

fn swapped(ball: Ball) -> Ball {
    return Ball(vec3f(ball.centre.xy, ball.radius), ball.centre.z);
}
