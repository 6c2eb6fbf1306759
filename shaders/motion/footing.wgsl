// Ground detection: what a walker stands on. Twin: `src/motion/footing.rs`.

const FLATNESS_WEIGHT: f32 = 0x1p-6f;
const CREASE_TOLERANCE: f32 = 0x1p-10f;

const NO_GRIP: u32 = 0u;
const SUPPORT: u32 = 1u;
const STEEP: u32 = 2u;
const EDGE: u32 = 3u;
const FIRM: u32 = 4u;

struct Feeler {
    position: vec3f,
    toward: vec3f,
    up: vec3f,
    min_z: f32,
    limit: f32,
    ignores_boxes: bool,
}

struct Footing {
    grip: u32,
    obstacle: Obstacle,
    point: vec3f,
    normal: vec3f,
    contact_normal: vec3f,
    is_edge: bool,
    ulp: f32,
    score: f32,
}

const NO_FOOTING: Footing = Footing(NO_GRIP, NO_OBSTACLE, vec3f(0.0), vec3f(0.0), vec3f(0.0), false, 0.0, -HUGE);

struct Touch {
    obstacle: Obstacle,
    point: vec3f,
    normal: vec3f,
    face: vec3f,
    is_edge: bool,
    ulp: f32,
}

var<private> parked_footing: array<Footing, 5>;

fn find_footing(hull: Ellipsoid, feeler: Feeler) -> Footing {
    let own_ulp = obb_ulp(hull.obb, feeler.position);
    let search = search_around(hull, feeler.position + hull.obb.offset, vec3f(PADDING * own_ulp));
    let footing = &parked_footing[fence];
    *footing = NO_FOOTING;
    for (var look = 0u; look < select(1u, 2u, footing.is_edge && footing.grip >= EDGE); look++) {
        begin_candidates(search, feeler.position);
        for (var index = 0u;;) {
            let obstacle = next_candidate(&index, feeler.position, vec3f(0.0), false, 0.0);
            if !is_obstacle(obstacle) {
                break;
            }
            let touch = touch_of(hull, feeler.position, obstacle);
            if !is_obstacle(touch.obstacle) {
                continue;
            }
            if look == 0u {
                keep_best( touch, feeler);
            } else if hides(touch, *footing, feeler) {
                footing.grip = STEEP;
            }
        }
    }
    return *footing;
}

// How the hull rests against this obstacle. The touch has NO_OBSTACLE if it does not.
fn touch_of(hull: Ellipsoid, position: vec3f, obstacle: Obstacle) -> Touch {
    var touch = Touch();
    touch.obstacle = NO_OBSTACLE;
    let solid = solid_of(obstacle);
    if !bounds_meet(own_bounds(hull, solid, position, obb_ulp(hull.obb, position)), solid_bounds(solid)) {
        return touch;
    }
    let ulp = max(obb_ulp(hull.obb, position), solid_ulp(solid));
    var apart = Separation();
    if shortlist.is_in_use && all(position == shortlist.position) {
        apart = known_separation();
    } else {
        apart = separation_from(hull, solid, position, hull.obb.offset, ulp);
    }
    if apart.gap > CORE * ulp {
        return touch;
    }
    let centre = position + hull.obb.offset;
    if solid.is_box {
        let point = centre - apart.normal * (obb_thickness(hull.obb, apart.normal) + apart.gap);
        return Touch(obstacle, point, apart.normal, apart.normal, false, ulp);
    }
    return Touch(obstacle, centre + apart.nearest, apart.normal, solid.triangle.normal, !apart.on_face, ulp);
}

fn grip_of(touch: Touch, face: vec3f, feeler: Feeler) -> u32 {
    let lift = dot3(touch.normal, feeler.up);
    let flatness = dot3(face, feeler.up);
    if flatness >= feeler.min_z && !touch.is_edge {
        return FIRM;
    }
    let is_in_reach = touch.obstacle.triangle != NONE && is_under(dot3(touch.point, feeler.up), feeler.limit, touch.ulp);
    if flatness < feeler.min_z {
        return select(SUPPORT, STEEP, is_in_reach);
    }
    let is_crease = dot3(face, touch.normal) * lift >= flatness - CREASE_TOLERANCE;
    if lift >= feeler.min_z && (is_in_reach || is_crease) {
        return FIRM;
    }
    return select(SUPPORT, EDGE, is_in_reach);
}

fn keep_best(touch: Touch, feeler: Feeler) {
    let footing = &parked_footing[fence];
    if dot3(touch.normal, feeler.up) <= UPRIGHT || (feeler.ignores_boxes && touch.obstacle.triangle == NONE) {
        return;
    }
    let normal = select(touch.face, -touch.face, dot3(touch.face, feeler.up) < 0.0);
    let grip = grip_of(touch, normal, feeler);
    let score = dot3(touch.normal, feeler.toward) + FLATNESS_WEIGHT * dot3(normal, feeler.up);
    let is_better = score > footing.score || (score == footing.score && comes_first(touch.obstacle, footing.obstacle));
    if grip > footing.grip || (grip == footing.grip && is_better) {
        *footing = Footing(grip, touch.obstacle, touch.point, normal, touch.normal, touch.is_edge, touch.ulp, score);
    }
}

fn hides(touch: Touch, footing: Footing, feeler: Feeler) -> bool {
    return !touch.is_edge
        && touch.obstacle.triangle != NONE
        && dot3(touch.normal, feeler.up) < feeler.min_z
        && dot3(footing.point - touch.point, touch.normal) <= CORE * max(touch.ulp, footing.ulp);
}
