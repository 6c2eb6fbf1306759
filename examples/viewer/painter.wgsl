// Draws the level, and any shape on the hull of each entity.

const SKY: vec3f = vec3f(0.55, 0.68, 0.85);

// The colours of doors, lifts and pools.
const FIXTURES: array<vec4f, 3> = array(vec4f(0.10, 0.13, 0.16, 1.0), vec4f(0.85, 0.66, 0.10, 1.0), vec4f(0.03, 0.28, 0.55, 0.7));
const COATS: array<vec3f, 3> = array(vec3f(0.85, 0.05, 0.04), vec3f(0.95, 0.36, 0.02), vec3f(0.62, 0.04, 0.36));

struct View {
    to_screen: mat4x4f,
    to_shadow: mat4x4f,
    eye: vec3f,
    // The distance from the eye to the player.
    distance: f32,
    to_sun: vec3f,
    player: u32,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
}

// The start of a HullcastPose.
struct Instance {
    @builtin(instance_index) entity: u32,
    @location(3) position: vec3f,
    @location(4) kind: u32,
    @location(5) x: vec4f,
    @location(6) y: vec4f,
    @location(7) z: vec4f,
    @location(8) centre: vec3f,
    @location(9) group: u32,
}

struct Fragment {
    @builtin(position) on_screen: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    // Near 1 on an actor's face.
    @location(3) gaze: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var shadow_test: sampler_comparison;
@group(1) @binding(2) var caption: texture_2d<f32>;

@vertex
fn in_world(vertex: Vertex) -> Fragment {
    return Fragment(view.to_screen * vec4f(vertex.position, 1.0), vertex.position, vertex.normal, vec4f(vertex.colour, 1.0), 0.0);
}

@vertex
fn on_hull(vertex: Vertex, own: Instance) -> Fragment {
    let pose =
        HullcastPose(own.position, own.kind, own.x.xyz, own.x.w, own.y.xyz, own.y.w, own.z.xyz, own.z.w, own.centre, own.group, vec3f(0.0));
    let position = hullcast_on_hull(pose, vertex.position);
    var out = Fragment(view.to_screen * vec4f(position, 1.0), position, hullcast_turn(pose, vertex.normal), vec4f(1.0), 0.0);
    if pose.kind == HULLCAST_MAP {
        out.colour = FIXTURES[pose.group];
    } else if own.entity != view.player {
        out.colour = vec4f(COATS[own.entity % 3u], 1.0);
        out.gaze = dot(vertex.normal, vec3f(0.86, 0.0, 0.51));
    }
    return out;
}

@fragment
fn lit(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let sun = max(dot(normal, view.to_sun), 0.0) * sunlight_at(in.position + normal * 0.004 * max(view.distance, 400.0));
    let light = vec3f(0.30, 0.34, 0.42) * (0.7 + 0.3 * normal.z) + vec3f(1.0, 0.94, 0.82) * sun;
    let colour = mix(in.colour.rgb, vec3f(0.95), smoothstep(0.85, 0.87, in.gaze));
    let haze = smoothstep(1.0, 9.0, distance(in.position, view.eye) / max(view.distance, 1000.0));
    return vec4f(mix(colour * light, SKY, haze), in.colour.a);
}

fn sunlight_at(position: vec3f) -> f32 {
    let on_map = (view.to_shadow * vec4f(position, 1.0)).xyz;
    let light = textureSampleCompareLevel(shadows, shadow_test, on_map.xy * vec2f(0.5, -0.5) + 0.5, on_map.z);
    return mix(light, 1.0, smoothstep(0.9, 1.0, max(abs(on_map.x), abs(on_map.y))));
}

@fragment
fn blue(in: Fragment) -> @location(0) vec4f {
    return vec4f(0.0, 0.05, 1.0, 1.0);
}

// One triangle that covers the screen.
@vertex
fn on_screen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2(corner == 1u, corner == 2u)), 1.0, 1.0);
}

@fragment
fn lettered(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let ink = textureLoad(caption, vec2u(pixel.xy), 0).r;
    return vec4f(vec3f(ink), 0.92 + 0.08 * ink);
}
