// The contact point of two oriented boxes. Twin: `src/shapes/box_contact.rs`.

struct Clipped {
    sum: vec3f,
    count: f32,
}

struct Side {
    axis: u32,
    sign: f32,
}

fn box_contact(hull: Obb, obstacle: Obb, apart: vec3f, normal: vec3f, slop: f32) -> vec3f {
    if are_round(hull, obstacle) {
        return cylinder_contact(hull, obstacle, apart, normal);
    }
    let nearest = onto_surface(obstacle, apart, normal);
    if largest(abs(to_local(hull, nearest - apart)) - half_sizes(hull)) <= slop {
        return nearest;
    }
    let ours = clip_face(hull, obstacle, apart, -normal, slop);
    let theirs = clip_face(obstacle, hull, -apart, normal, slop);
    let count = ours.count + theirs.count;
    if count == 0.0 {
        return nearest;
    }
    let middle = (ours.sum + theirs.sum + apart * theirs.count) * divide(1.0, count);
    return onto_surface(obstacle, middle, normal);
}

fn onto_surface(obb: Obb, point: vec3f, normal: vec3f) -> vec3f {
    let half = half_sizes(obb);
    let local = min(max(to_local(obb, point), -half), half);
    if largest(abs(local) - half) >= 0.0 {
        return to_world(obb, local);
    }
    let side = facing_side(obb, normal);
    let within = local * face_signs(side.axis, 0.0, 1.0, 1.0);
    return to_world(obb, within + half * face_signs(side.axis, side.sign, 0.0, 0.0));
}

fn facing_side(obb: Obb, direction: vec3f) -> Side {
    let local = to_local(obb, direction);
    let size = abs(local);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return Side(axis, select(1.0, -1.0, dot3(local, face_signs(axis, 1.0, 0.0, 0.0)) < 0.0));
}

fn clip_face(owner: Obb, other: Obb, centre: vec3f, direction: vec3f, slop: f32) -> Clipped {
    let side = facing_side(owner, direction);
    let room = half_sizes(other) + vec3f(slop);
    var clipped = Clipped(vec3f(0.0), 0.0);
    var uv = vec2f(1.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = face_signs(side.axis, side.sign, uv.x, uv.y) * half_sizes(owner);
        uv = vec2f(-uv.y, uv.x);
        let start = centre + to_world(owner, corner);
        let edge = to_world(owner, face_signs(side.axis, side.sign, uv.x, uv.y) * half_sizes(owner) - corner);
        let local = to_local(other, start);
        let inv_dir = inverse_direction(to_local(other, edge));
        let to_low = (-room - local) * inv_dir;
        let to_high = (room - local) * inv_dir;
        let entry = max(largest(min(to_low, to_high)), 0.0);
        let exit = min(smallest(max(to_low, to_high)), 1.0);
        if entry <= exit {
            clipped.sum += start + edge * (0.5 * (entry + exit));
            clipped.count += 1.0;
        }
    }
    return clipped;
}
