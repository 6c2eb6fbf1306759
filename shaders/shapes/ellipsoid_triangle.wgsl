// The distance of an ellipsoid from a triangle, and their separating plane.
// Twin: `src/shapes/ellipsoid_triangle.rs`.

const NEAR_FACE: f32 = 0.9375;

fn ellipsoid_triangle(hull: Ellipsoid, triangle: Triangle, origin: vec3f, shift: vec3f, ulp: f32) -> Separation {
    let corner = (triangle.a - origin) - shift;
    let height = -dot3(corner, triangle.normal);
    let facing = normal_to_round(hull, triangle.normal);
    let rim = nearest_rim(
        point_to_round(hull, corner),
        point_to_round(hull, (triangle.b - origin) - shift),
        point_to_round(hull, (triangle.c - origin) - shift),
        facing,
    );

    var thickness = hull.radius;
    if !hull.is_sphere {
        thickness = length3(facing);
    }
    let front = select(triangle.normal, -triangle.normal, height < -NEGLIGIBLE);
    var face = Separation(front, abs(height) - thickness, vec3f(0.0), thickness, 0.0, true);
    if rim.surrounds {
        let scale = divide(-height * hull.radius, thickness * thickness);
        face.nearest = point_from_round(hull, facing * scale);
        return face;
    }

    face.nearest = point_from_round(hull, rim.nearest);
    let distance = length3(rim.nearest);
    if distance < TINY {
        if max_norm(triangle.normal) == 0.0 {
            face = Separation(vec3f(0.0, 0.0, 1.0), -hull.radius, face.nearest, hull.radius, 0.0, true);
        }
        return face;
    }
    let away = normal_from_round(hull, -rim.nearest);
    var away_length = distance;
    if !hull.is_sphere {
        away_length = length3(away);
    }
    let to_unit = divide(1.0, away_length);
    let normal = away * to_unit;
    if dot3(normal, face.normal) > NEAR_FACE && distance * thickness <= (abs(height) + FACE_MARGIN * ulp) * hull.radius {
        return face;
    }
    let stretch = select(distance * to_unit, 1.0, hull.is_sphere);
    return Separation(normal, (distance - hull.radius) * stretch, face.nearest, hull.radius * stretch, 0.0, false);
}

struct Rim {
    surrounds: bool,
    nearest: vec3f,
}

fn nearest_rim(a: vec3f, b: vec3f, c: vec3f, facing: vec3f) -> Rim {
    let ab = dot3(b - a, b - a);
    let bc = dot3(c - b, c - b);
    let ca = dot3(a - c, a - c);
    let ab_is_longest = ab >= max(bc, ca);
    let first = select(select(c, b, bc >= ca), a, ab_is_longest);
    let second = select(select(a, c, bc >= ca), b, ab_is_longest);
    let apex = select(select(b, a, bc >= ca), c, ab_is_longest);

    let past_apex = dot3(apex, second - first) < -NEGLIGIBLE;
    let tip = select(first, second, past_apex);
    let other = select(second, first, past_apex);
    let sideways = cross3(select(facing, -facing, past_apex), tip);
    let inside_base = dot3(other - tip, sideways) > NEGLIGIBLE;
    let inside_side = dot3(apex - tip, sideways) < -NEGLIGIBLE;
    if inside_base && inside_side && dot3(tip, other - tip) < -NEGLIGIBLE {
        return Rim(true, vec3f(0.0));
    }
    return Rim(false, nearest_on_edge(tip, select(other, apex, inside_base)));
}

fn nearest_on_edge(start: vec3f, end: vec3f) -> vec3f {
    let edge = end - start;
    let along = dot3(start, edge);
    let length_squared = dot3(edge, edge);
    if along > -NEGLIGIBLE || length_squared < TINY * TINY {
        return start;
    }
    if dot3(end, edge) < NEGLIGIBLE {
        return end;
    }
    let inverse = divide(1.0, length_squared);
    let rough = start - edge * (along * inverse);
    return rough - edge * (dot3(rough, edge) * inverse);
}
