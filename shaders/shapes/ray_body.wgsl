// A ray cast against a body's shape. Twin: `src/shapes/ray_body.rs`.
//
// Requires: pool_row, pool_word

struct Crossing {
    at: f32,
    normal: vec3f,
}

const NO_CROSSING: Crossing = Crossing(HUGE, vec3f(0.0));

fn ray_body(body: EntityRecord, path: Path, start: vec3f, delta: vec3f) -> Crossing {
    let entry = entry_time(path, body_bounds(body));
    if entry > 1.0 {
        return NO_CROSSING;
    }
    let inv_dir = divide(1.0, length3(delta));
    let origin = flush3(to_local(body.obb, flush3((start - body.position) + delta * entry)));
    let way = flush3(to_local(body.obb, flush3(delta * inv_dir)));
    var ends: array<Crossing, 2>;
    if (body.traits & (CUBOID | CONVEX)) != 0u {
        ends = cross_polyhedron(body, origin, way);
    } else {
        for (var end = 0u; end < 2u; end++) {
            ends[end] = cross_capsule(shape_sizes(body), origin, way, select(1.0, -1.0, end == 0u));
        }
    }
    let first = ends[u32(entry == 0.0 && ends[0].at < 0.0)];
    if ends[0].at > ends[1].at || ends[1].at == HUGE || ends[1].at < 0.0 {
        return NO_CROSSING;
    }
    return Crossing(entry + max(first.at, 0.0) * inv_dir, flush3(to_world(body.obb, first.normal)));
}

fn cross_capsule(sizes: vec3f, origin: vec3f, way: vec3f, side: f32) -> Crossing {
    let axis = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), sizes.y > 0.0);
    let radius = sizes.x;
    let half = sizes.y + sizes.z;
    let aside = flatten(origin, axis);
    let across = flatten(way, axis);
    let slant = max(dot3(across, across), TINY);
    var nearest = flush(divide(-dot3(aside, across), slant));
    var off = flush3(aside + across * nearest);
    var chord = square_root(divide(max(radius * radius - dot3(off, off), 0.0), slant));
    let height = dot3(origin, axis) + dot3(way, axis) * (nearest + side * chord);

    let from_centre = flush3(origin - axis * min(max(height, -half), half));
    nearest = flush(-dot3(from_centre, way));
    off = flush3(from_centre + way * nearest);
    let excess = radius * radius - dot3(off, off);
    if excess < 0.0 {
        return NO_CROSSING;
    }
    chord = flush(side * square_root(excess));
    return Crossing(flush(nearest + chord), normalize3(off + way * chord));
}

fn cross_polyhedron(body: EntityRecord, origin: vec3f, way: vec3f) -> array<Crossing, 2> {
    let is_convex = (body.traits & CONVEX) != 0u;
    let slot = select(0u, body.shape.x, is_convex);
    var near = Crossing(-HUGE, vec3f(0.0));
    var far = NO_CROSSING;
    for (var face = 0u; face < select(6u, pool_word(slot, 2u), is_convex); face++) {
        var normal = face_signs(face / 2u, select(1.0, -1.0, (face & 1u) == 0u), 0.0, 0.0);
        var offset: f32;
        if is_convex {
            let row = FIRST_VERTEX_ROW + pool_word(slot, 1u) + FACE_ROWS * face;
            normal = pool_row(slot, row);
            offset = pool_row(slot, row + 1u).x;
        } else {
            offset = dot3(abs(normal), shape_sizes(body));
        }
        let inside = flush(offset - dot3(normal, origin));
        let leaving = flush(dot3(normal, way));
        if leaving == 0.0 {
            near.at = select(near.at, HUGE, inside < 0.0);
            continue;
        }
        let crossing = Crossing(flush(divide(inside, leaving)), normal);
        if leaving < 0.0 && crossing.at > near.at {
            near = crossing;
        } else if leaving > 0.0 && crossing.at < far.at {
            far = crossing;
        }
    }
    return array(near, far);
}
