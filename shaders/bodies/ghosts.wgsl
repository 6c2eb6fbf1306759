// Tells a real edge from a seam. Twin: `src/bodies/ghosts.rs`.

const DEEPER: f32 = 16.0;

struct Remedy {
    plane: HalfSpace,
    score: f32,
    accuser: Obstacle,
}

const NO_REMEDY: Remedy = Remedy(HalfSpace(vec3f(0.0), 0.0), -HUGE, NO_OBSTACLE);

struct Suspect {
    core: Core,
    nearness: Nearness,
    most_depth: f32,
}

fn accuse(remedy: ptr<function, Remedy>, hull: Core, suspect: Suspect, other: Core, accuser: Obstacle, slop: f32) {
    let normal = suspect.nearness.normal;
    if reach_along(other, normal) <= reach_along(suspect.core, normal) + slop || !triangle_holds(other, suspect.nearness.witness, slop) {
        return;
    }
    var plane = face_toward(other, hull);
    let hides = reach_along(suspect.core, plane.normal) <= plane.offset + slop;
    if !hides {
        if suspect.core.face_count == 0u {
            return;
        }
        plane = face_toward(suspect.core, hull);
    }
    let score = tidy(dot3(plane.normal, normal)) + select(0.0, 2.0, hides);
    if depth_in(hull, plane) <= suspect.most_depth && (score > remedy.score || (score == remedy.score && comes_first(accuser, remedy.accuser))) {
        *remedy = Remedy(plane, score, accuser);
    }
}

fn depth_in(hull: Core, plane: HalfSpace) -> f32 {
    return tidy(reach_along(hull, -plane.normal) + (plane.offset + hull.radius));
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
    let outward = tidy3(cross3(end - start, normal));
    let beyond = dot3(tidy3(point - start), outward);
    return beyond <= 0.0 || beyond * beyond <= slop * slop * dot3(outward, outward) + NEGLIGIBLE;
}
