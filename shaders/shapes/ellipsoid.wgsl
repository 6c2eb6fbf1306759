// The ellipsoid inscribed in a hull. Twin: `src/shapes/ellipsoid.rs`.

struct Ellipsoid {
    obb: Obb,
    radius: f32,
    aspect: f32,
    squash: vec3f,
    extent: vec3f,
    is_sphere: bool,
}

fn ellipsoid_in(obb: Obb) -> Ellipsoid {
    let radii = half_sizes(obb);
    let radius = smallest(radii);
    if radius == largest(radii) {
        return Ellipsoid(obb, radius, 1.0, vec3f(1.0), radii, true);
    }
    let extent = vec3f(
        length3(to_local(obb, vec3f(1.0, 0.0, 0.0)) * radii),
        length3(to_local(obb, vec3f(0.0, 1.0, 0.0)) * radii),
        length3(to_local(obb, vec3f(0.0, 0.0, 1.0)) * radii),
    );
    let squash = divide3(vec3f(radius), radii);
    return Ellipsoid(obb, radius, divide(largest(radii), radius), squash, extent, false);
}

fn point_to_round(hull: Ellipsoid, point: vec3f) -> vec3f {
    if hull.is_sphere {
        return point;
    }
    return to_local(hull.obb, point) * hull.squash;
}

fn point_from_round(hull: Ellipsoid, point: vec3f) -> vec3f {
    if hull.is_sphere {
        return point;
    }
    return to_world(hull.obb, point * half_sizes(hull.obb)) * divide(1.0, hull.radius);
}

fn normal_to_round(hull: Ellipsoid, normal: vec3f) -> vec3f {
    if hull.is_sphere {
        return normal * hull.radius;
    }
    return to_local(hull.obb, normal) * half_sizes(hull.obb);
}

fn normal_from_round(hull: Ellipsoid, normal: vec3f) -> vec3f {
    if hull.is_sphere {
        return normal;
    }
    return to_world(hull.obb, normal * hull.squash);
}

fn support_point(hull: Ellipsoid, direction: vec3f) -> vec3f {
    return point_from_round(hull, normalize3(normal_to_round(hull, direction)) * hull.radius);
}
