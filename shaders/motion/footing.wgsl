// What a walker stands on. Twin: `src/motion/footing.rs`.

const FLATNESS_WEIGHT: f32 = 0x1p-6f;

struct Feeler {
    position: vec3f,
    toward: vec3f,
    up: vec3f,
    min_z: f32,
}

struct Footing {
    is_supported: bool,
    is_walkable: bool,
    obstacle: Obstacle,
    point: vec3f,
    normal: vec3f,
    alignment: f32,
    is_edge: bool,
    step: f32,
    score: f32,
}

const NO_FOOTING: Footing = Footing(false, false, NO_OBSTACLE, vec3f(0.0), vec3f(0.0), 0.0, false, 0.0, -HUGE);

struct Touch {
    obstacle: Obstacle,
    point: vec3f,
    normal: vec3f,
    face: vec3f,
    is_edge: bool,
    step: f32,
}

fn find_footing(hull: Ellipsoid, feeler: Feeler) -> Footing {
    let own_step: f32 = obb_step(hull.obb, feeler.position);
    let search: Search = search_around(hull, feeler.position + hull.obb.offset, vec3f(PADDING * own_step));
    var footing: Footing = NO_FOOTING;
    for (var look: u32 = 0u; look < select(1u, 2u, footing.is_edge); look++) {
        begin_search(search);
        for (var index: u32 = 0u;;) {
            let obstacle: Obstacle = next_candidate(&index, feeler.position, vec3f(0.0), false, 0.0);
            if !is_obstacle(obstacle) {
                break;
            }
            let touch: Touch = touch_of(hull, feeler.position, search, obstacle);
            if !is_obstacle(touch.obstacle) {
                continue;
            }
            if look == 1u {
                footing.is_walkable &= !hides(touch, footing, feeler);
            } else {
                keep_best(&footing, touch, feeler);
            }
        }
    }
    return footing;
}

// Its obstacle is NO_OBSTACLE if the hull does not rest against this one.
fn touch_of(hull: Ellipsoid, position: vec3f, search: Search, obstacle: Obstacle) -> Touch {
    var touch: Touch = Touch();
    touch.obstacle = NO_OBSTACLE;
    let solid: Solid = solid_of(obstacle);
    if !bounds_meet(path_among(search, solid).start, solid_bounds(solid)) {
        return touch;
    }
    let step: f32 = max(obb_step(hull.obb, position), solid_step(solid));
    let apart: Separation = separation_from(hull, solid, position, hull.obb.offset, step);
    if apart.gap > CORE * step {
        return touch;
    }
    let centre: vec3f = position + hull.obb.offset;
    if solid.is_box {
        let point: vec3f = centre - apart.normal * (obb_thickness(hull.obb, apart.normal) + apart.gap);
        return Touch(obstacle, point, apart.normal, apart.normal, false, step);
    }
    return Touch(obstacle, centre + apart.nearest, apart.normal, solid.triangle.normal, !apart.on_face, step);
}

fn keep_best(footing: ptr<function, Footing>, touch: Touch, feeler: Feeler) {
    if dot3(touch.normal, feeler.up) <= UPRIGHT {
        return;
    }
    footing.is_supported = true;
    let flatness: f32 = dot3(touch.face, feeler.up);
    let alignment: f32 = dot3(touch.normal, feeler.toward);
    let score: f32 = alignment + FLATNESS_WEIGHT * abs(flatness);
    if abs(flatness) >= feeler.min_z
        && (score > footing.score || (score == footing.score && comes_first(touch.obstacle, footing.obstacle)))
    {
        let normal: vec3f = select(touch.face, -touch.face, flatness < 0.0);
        *footing = Footing(true, true, touch.obstacle, touch.point, normal, alignment, touch.is_edge, touch.step, score);
    }
}

fn hides(touch: Touch, footing: Footing, feeler: Feeler) -> bool {
    return !touch.is_edge
        && touch.obstacle.triangle != NONE
        && dot3(touch.normal, feeler.up) < feeler.min_z
        && dot3(footing.point - touch.point, touch.normal) <= CORE * max(touch.step, footing.step);
}
