// The point of an obstacle that is nearest to another. Twin: `src/surveys/nearest.rs`.
//
// Requires: begin_search, next_obstacle

struct Foot {
    way: vec3f,
    normal: vec3f,
    is_inside: bool,
}

fn find_nearest(point: vec3f, radius: f32, reach: ptr<function, Reach>) -> TraceOutcome {
    let path = line_path(point, vec3f(0.0), radius);
    begin_search(Search(path, path, vec3f(0.0), 1.0, true));
    var nearest = NO_OBSTACLE;
    var least = HUGE;
    var best = Foot();
    loop {
        let obstacle = next_obstacle(0.0);
        if !is_obstacle(obstacle) || !keeps_looking(reach) {
            break;
        }
        let solid = solid_of(obstacle);
        var foot = Foot();
        if solid.is_box {
            foot = foot_on_box((point - solid.position) - solid.obb.offset, solid.obb);
        } else {
            foot = foot_on_triangle(point, solid.triangle);
        }
        let distance = select(length3(foot.way), 0.0, foot.is_inside);
        if distance < least || (distance == least && comes_first(obstacle, nearest)) {
            nearest = obstacle;
            least = distance;
            best = foot;
        }
    }
    if least > radius {
        return trace_miss();
    }
    return trace_hit(contact_with(nearest, point + best.way, best.normal), least, select(0.0, length3(best.way), best.is_inside));
}

fn foot_on_triangle(point: vec3f, triangle: Triangle) -> Foot {
    let ball = Ellipsoid(Obb(), 1.0, 1.0, vec3f(1.0), vec3f(1.0), true);
    let apart = ellipsoid_triangle(ball, triangle, point, vec3f(0.0), max(triangle.ulp, ulp_of(max_norm(point))));
    return Foot(flush3(apart.nearest), apart.normal, false);
}

fn foot_on_box(apart: vec3f, obb: Obb) -> Foot {
    let local = to_local(obb, apart);
    let half = half_sizes(obb);
    let outside = flush3(local - min(max(local, -half), half));
    if max_norm(outside) > 0.0 {
        return Foot(flush3(-to_world(obb, outside)), to_world(obb, normalize3(outside)), false);
    }
    let excess = flush3(abs(local) - half);
    let axis = select(select(2u, 1u, excess.y == largest(excess)), 0u, excess.x == largest(excess));
    let normal = to_world(obb, face_signs(axis, select(1.0, -1.0, flush3(local)[axis] < 0.0), 0.0, 0.0));
    return Foot(flush3(normal * -largest(excess)), normal, true);
}
