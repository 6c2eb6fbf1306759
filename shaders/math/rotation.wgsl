// Orientations, as angles and as three axes. Twin: `src/math/rotation.rs`.

fn from_z_up(v: vec3f, up: vec3f) -> vec3f {
    return select(v, vec3f(v.x, v.z, -v.y), up.y > 0.0);
}

fn to_z_up(v: vec3f, up: vec3f) -> vec3f {
    return select(v, vec3f(v.x, -v.z, v.y), up.y > 0.0);
}

// Of each pair, x is the sine and y the cosine.
fn axes_from_angles(angles: vec3f, up: vec3f) -> array<vec3f, 3> {
    let pan = sine_cosine(angles.x);
    let tilt = sine_cosine(angles.y);
    let roll = sine_cosine(angles.z);
    let forward = from_z_up(vec3f(pan.y * tilt.y, pan.x * tilt.y, tilt.x), up);
    let side = from_z_up(vec3f(-pan.x, pan.y, 0.0), up);
    let over = from_z_up(vec3f(-pan.y * tilt.x, -pan.x * tilt.x, tilt.y), up);
    let left = side * roll.y + over * roll.x;
    let top = over * roll.y - side * roll.x;
    return array(flush3(forward), flush3(select(left, top, up.y > 0.0)), flush3(select(top, -left, up.y > 0.0)));
}

fn angles_from_axes(axes: array<vec3f, 3>, up: vec3f) -> vec3f {
    let forward = to_z_up(axes[0], up);
    let left = to_z_up(select(axes[1], -axes[2], up.y > 0.0), up);
    let top = to_z_up(select(axes[2], axes[1], up.y > 0.0), up);
    let pan = arc_tangent(forward.y, forward.x);
    let tilt = arc_tangent(forward.z, length3(vec3f(forward.xy, 0.0)));
    let panned = sine_cosine(pan);
    let side = vec3f(-panned.x, panned.y, 0.0);
    return vec3f(pan, tilt, arc_tangent(-dot3(top, side), dot3(left, side)));
}

fn compose(outer: array<vec3f, 3>, inner: array<vec3f, 3>) -> array<vec3f, 3> {
    return array(turned_by(outer, inner[0]), turned_by(outer, inner[1]), turned_by(outer, inner[2]));
}

fn turned_by(outer: array<vec3f, 3>, v: vec3f) -> vec3f {
    return flush3(outer[0] * v.x + outer[1] * v.y + outer[2] * v.z);
}
