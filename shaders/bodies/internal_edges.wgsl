// Internal-edge correction, which prevents ghost collisions at the seams between triangles.
// Twin: `src/bodies/internal_edges.rs`.

const DEEPER: f32 = 16.0;

struct EdgeCorrection {
    plane: HalfSpace,
    score: f32,
    neighbour: Obstacle,
}

const NO_CORRECTION: EdgeCorrection = EdgeCorrection(HalfSpace(vec3f(0.0), 0.0), -HUGE, NO_OBSTACLE);

struct EdgeContact {
    core: Core,
    nearness: Nearness,
    most_depth: f32,
}

fn correct_internal_edge(correction: ptr<function, EdgeCorrection>, hull: Core, edge: EdgeContact, other: Core, neighbour: Obstacle, slop: f32) {
    let normal = edge.nearness.normal;
    if support_along(other, normal) <= support_along(edge.core, normal) + slop || !triangle_holds(other, edge.nearness.witness, slop) {
        return;
    }
    var plane = face_toward(other, hull);
    let hides = support_along(edge.core, plane.normal) <= plane.offset + slop;
    if !hides {
        if edge.core.face_count == 0u {
            return;
        }
        plane = face_toward(edge.core, hull);
    }
    let score = flush(dot3(plane.normal, normal)) + select(0.0, 2.0, hides);
    if depth_in(hull, plane) <= edge.most_depth && (score > correction.score || (score == correction.score && comes_first(neighbour, correction.neighbour))) {
        *correction = EdgeCorrection(plane, score, neighbour);
    }
}

fn depth_in(hull: Core, plane: HalfSpace) -> f32 {
    return flush(support_along(hull, -plane.normal) + (plane.offset + hull.radius));
}

fn face_toward(triangle: Core, hull: Core) -> HalfSpace {
    let front = face_of(triangle, 0u);
    let back = face_of(triangle, 1u);
    if depth_in(hull, back) < depth_in(hull, front) {
        return back;
    }
    return front;
}

fn triangle_holds(triangle: Core, point: vec3f, slop: f32) -> bool {
    return triangle.face_count != 0u
        && abs(dot3(point - triangle.axes[0], triangle.centre)) <= slop
        && is_inside_edge(triangle.axes[0], triangle.axes[1], triangle.centre, point, slop)
        && is_inside_edge(triangle.axes[1], triangle.axes[2], triangle.centre, point, slop)
        && is_inside_edge(triangle.axes[2], triangle.axes[0], triangle.centre, point, slop);
}

fn is_inside_edge(start: vec3f, end: vec3f, normal: vec3f, point: vec3f, slop: f32) -> bool {
    let outward = flush3(cross3(end - start, normal));
    let beyond = dot3(flush3(point - start), outward);
    return beyond <= 0.0 || beyond * beyond <= slop * slop * dot3(outward, outward) + NEGLIGIBLE;
}
