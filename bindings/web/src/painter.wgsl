// Draws the level, and an ellipsoid on each of the engine's poses. Colours are in sRGB.

const SKY: vec3f = vec3f(0.76, 0.84, 0.93);
const BEACON: vec3f = vec3f(1.0, 0.84, 0.1);
const COATS: array<vec3f, 3> = array(vec3f(0.93, 0.25, 0.2), vec3f(0.98, 0.58, 0.15), vec3f(0.8, 0.22, 0.6));

// An ellipsoid is one triangle strip, which winds down from its top.
const SIDES: u32 = 8u;
const BANDS: u32 = 6u;

struct View {
    to_screen: mat4x4f,
    goal: vec3f,
    // From the eye to what it looks at.
    distance: f32,
}

struct Fragment {
    @builtin(position) on_screen: vec4f,
    @location(0) colour: vec3f,
    @location(1) haze: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> poses: array<HullcastPose>;

@vertex
fn level(@location(0) position: vec3f, @location(1) colour: vec3f) -> Fragment {
    return fragment_at(position, colour);
}

@vertex
fn person(@builtin(vertex_index) vertex: u32, @builtin(instance_index) entity: u32) -> Fragment {
    let pose = poses[entity];
    let point = on_unit_sphere(vertex);
    let is_face = point.x > 0.45 && point.z > 0.3;
    let colour = select(COATS[entity % 3u], vec3f(1.0, 0.93, 0.85), is_face);
    return fragment_at(hullcast_on_hull(pose, point), colour * shade(hullcast_turn(pose, point)));
}

// The beacon stands on the goal, and keeps its size on the screen.
@vertex
fn beacon(@builtin(vertex_index) vertex: u32) -> Fragment {
    let point = on_unit_sphere(vertex);
    let offset = (point + vec3f(0.0, 0.0, 1.0)) * vec3f(0.005, 0.005, 0.045) * view.distance;
    return fragment_at(view.goal + offset, BEACON * shade(point));
}

@fragment
fn hazy(in: Fragment) -> @location(0) vec4f {
    return vec4f(mix(in.colour, SKY, smoothstep(1.0, 5.0, in.haze)), 1.0);
}

fn fragment_at(position: vec3f, colour: vec3f) -> Fragment {
    let on_screen = view.to_screen * vec4f(position, 1.0);
    return Fragment(on_screen, colour, on_screen.w / max(view.distance, 2000.0));
}

fn on_unit_sphere(vertex: u32) -> vec3f {
    let column = vertex / 2u;
    let longitude = radians(360.0) * f32(column % (SIDES + 1u)) / f32(SIDES);
    let polar = radians(180.0) * f32(column / (SIDES + 1u) + vertex % 2u) / f32(BANDS);
    return vec3f(sin(polar) * vec2f(cos(longitude), sin(longitude)), cos(polar));
}

fn shade(normal: vec3f) -> f32 {
    return 0.76 + 0.24 * dot(normal, vec3f(0.64, -0.48, 0.6));
}
