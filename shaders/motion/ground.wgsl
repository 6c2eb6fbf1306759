// Ground following: how a glide keeps its pace on slopes, along walls and in gullies.
// Twin: `src/motion/ground.rs`.

const MAX_GRADE: f32 = 2.0;
const ONE_SURFACE: f32 = 0.99;
const BALANCED: f32 = 0x1p-8f;

fn along_ground(by: vec3f, ground: vec3f, up: vec3f) -> vec3f {
    let rise = divide(-dot3(by, ground), dot3(ground, up));
    let along = by + up * rise;
    let run = 2.0 * MAX_GRADE * max_norm(by);
    if abs(rise) <= run {
        return along;
    }
    return along * divide(run, abs(rise));
}

fn wall_on_ground(normal: vec3f, ground: vec3f, up: vec3f) -> vec3f {
    return flatten(normal - ground * divide(dot3(normal, up), dot3(ground, up)), up);
}

fn gully_floor(first: vec3f, second: vec3f, up: vec3f, min_z: f32) -> vec3f {
    let crease = normalize3(cross_units(first, second));
    let bed = normalize3(up - crease * dot3(crease, up));
    let are_opposite = dot3(flatten(first, bed), flatten(second, bed)) < -TINY;
    return select(vec3f(0.0), bed, are_opposite && dot3(bed, up) >= min_z);
}

fn holding_normal(left: vec3f, heading: vec3f, last: vec3f, up: vec3f, min_z: f32) -> vec3f {
    let joint = normalize3(heading - left);
    let is_held = dot3(joint, last) < ONE_SURFACE || max_norm(heading) <= max(BALANCED * max_norm(left), TINY);
    return select(vec3f(0.0), joint, is_held && dot3(joint, up) >= min_z);
}
