// The time of impact (TOI) of a hull that moves along a line, by conservative advancement.
// Twin: `src/motion/sweep.rs`.
//
// Requires: obb_of, position_of

const SKIN: f32 = 2.0;
const TANGENT: f32 = 0x1p-21f;
const DRIFT_MARGIN: f32 = 1.25;
const HEAD_ON: f32 = 0x1p-6f;
const SHARP: f32 = 64.0;
const MAX_ADVANCES: u32 = 64u;

struct Leg {
    origin: vec3f,
    delta: vec3f,
    ulp: f32,
    allowance: AllowedPenetration,
    is_trace: bool,
}

fn traced_leg(obb: Obb, origin: vec3f, delta: vec3f) -> Leg {
    return Leg(origin, delta, obb_ulp(obb, origin), AllowedPenetration(), true);
}

struct Impact {
    time: f32,
    decided: f32,
    obstacle: Obstacle,
    normal: vec3f,
    gap: f32,
    point: vec3f,
    ulp: f32,
    on_face: bool,
}

const NO_IMPACT: Impact = Impact(HUGE, HUGE, NO_OBSTACLE, vec3f(0.0), 0.0, vec3f(0.0), 0.0, false);

fn leg_search(hull: Ellipsoid, leg: Leg) -> Search {
    let centre = leg.origin + hull.obb.offset;
    let inv_dir = inverse_direction(leg.delta);
    let padding = PADDING * leg.ulp;
    return Search(
        Path(bounds_around(centre, hull.extent, padding), inv_dir),
        Path(bounds_around(centre, hull.obb.extent, padding), inv_dir),
        leg.delta,
        hull.aspect,
        true,
    );
}

// The earliest impact of the leg that is being swept, and then the one that `sweep` works on.
var<private> parked_impact: array<Impact, 5>;

fn own_bounds(hull: Ellipsoid, solid: Solid, position: vec3f, ulp: f32) -> Aabb {
    return bounds_around(position + hull.obb.offset, select(hull.extent, hull.obb.extent, solid.is_box), PADDING * ulp);
}

fn keep_earliest(hull: Ellipsoid, leg: Leg, search: Search, obstacle: Obstacle, is_known: bool) -> f32 {
    let earliest = &parked_impact[fence];
    let solid = solid_of(obstacle);
    let entry = entry_time(Path(own_bounds(hull, solid, leg.origin, leg.ulp), search.boxes.inv_dir), solid_bounds(solid));
    let limit = min(earliest.decided, 1.0);
    let ulp = max(leg.ulp, solid_ulp(solid));
    if entry <= limit && !passes_box(hull, leg, solid, ulp) {
        var impact = sweep(hull, leg, solid, ulp, entry, limit, is_known);
        impact.obstacle = obstacle;
        if impact.decided <= limit && is_earlier(impact, *earliest) {
            *earliest = impact;
        }
    }
    return min(earliest.decided, 1.0);
}

fn is_earlier(a: Impact, b: Impact) -> bool {
    if a.decided != b.decided {
        return a.decided < b.decided;
    }
    if a.time != b.time {
        return a.time < b.time;
    }
    return select(comes_first(a.obstacle, b.obstacle), a.gap < b.gap, a.time == 0.0 && a.gap != b.gap);
}

fn skin_of(hull: Ellipsoid, leg: Leg, apart: Separation, shift: vec3f, ulp: f32) -> f32 {
    if leg.is_trace {
        return 0.0;
    }
    if max_norm(apart.normal) < 1.0 {
        return SKIN * ulp;
    }
    let along = dot3(abs(apart.normal), abs(leg.origin) + abs(shift)) + abs(apart.gap);
    return SKIN * min(ulp_of(max(along, 2.0 * hull.obb.span)), ulp);
}

fn passes_box(hull: Ellipsoid, leg: Leg, solid: Solid, ulp: f32) -> bool {
    let normal = leg.allowance.box_normal;
    if !solid.is_box || leg.allowance.box_depth == 0.0 || -dot3(normal, leg.delta) > drift_of(leg, ulp) {
        return solid.is_box && leg.allowance.ignores_boxes;
    }
    let apart = centres_apart(solid.position, solid.obb, leg.origin, hull.obb.offset);
    let recess = box_gap_along(hull.obb, solid.obb, apart, normal) + leg.allowance.box_depth;
    return leg.allowance.ignores_boxes || (-GRAZE * ulp <= recess && recess <= CORE * ulp);
}

fn tangent_drift(delta: vec3f) -> f32 {
    return TANGENT * max_norm(delta);
}

fn drift_of(leg: Leg, ulp: f32) -> f32 {
    return min(tangent_drift(leg.delta), select(ulp, HUGE, leg.is_trace));
}

fn stays_clear(gap: f32, closing: f32, drift: f32, time: f32) -> bool {
    return closing <= drift || gap >= closing * (1.0 - time);
}

// With `is_known`, the shortlist has the separation at the leg's start.
fn sweep(hull: Ellipsoid, leg: Leg, solid: Solid, ulp: f32, entry: f32, limit: f32, is_known: bool) -> Impact {
    let speed = max_norm(leg.delta);
    var time = entry;
    let impact = &parked_impact[fence + 1u];
    *impact = NO_IMPACT;
    var touched = false;
    var misses = false;
    for (var advance = 0u; advance < MAX_ADVANCES; advance++) {
        let shift = hull.obb.offset + leg.delta * time;
        var apart = Separation();
        if is_known && time == 0.0 {
            apart = known_separation();
        } else {
            apart = separation_from(hull, solid, leg.origin, shift, ulp);
        }
        if !touched {
            *impact = Impact(time, time, NO_OBSTACLE, apart.normal, apart.gap, shift + apart.nearest, ulp, false);
            if leg.is_trace && time == 0.0 && apart.gap < -TOUCHING * ulp {
                break;
            }
        }
        var closing = -dot3(apart.normal, leg.delta);
        if stays_clear(apart.gap, closing, drift_of(leg, ulp), time) {
            misses = true;
            break;
        }
        let is_drifting = apart.on_face && closing <= TANGENT * speed;
        closing = max(closing, TANGENT * speed);
        let still_to_close = closing * (1.0 - time);

        var excess = apart.gap - skin_of(hull, leg, apart, shift, ulp);
        if !touched && excess <= ulp {
            touched = true;
            impact.on_face = is_open_face(leg.allowance, apart, ulp);
            if time > 0.0 {
                impact.time = time + divide(max(excess, 0.0), closing);
                impact.decided = impact.time;
            }
            let is_blunt = hull.radius >= SHARP * ulp * hull.aspect;
            if impact.on_face && closing > HEAD_ON * speed && (is_blunt || time == 0.0) {
                break;
            }
        }
        if touched {
            excess = apart.gap + allowed_depth(leg.allowance, apart, ulp) - select(0.0, DRIFT_MARGIN * ulp, is_drifting);
            if excess >= still_to_close {
                misses = true;
                break;
            }
            if excess <= 0.25 * ulp {
                if !impact.on_face {
                    impact.decided = max(time, impact.time);
                    if apart.on_face || solid.is_box {
                        impact.normal = apart.normal;
                    }
                }
                break;
            }
        }

        time = max(time + divide(excess, closing), time * (1.0 + EPSILON));
        if time > select(limit, 1.0, impact.on_face) {
            misses = true;
            break;
        }
    }
    if misses {
        return NO_IMPACT;
    }
    return *impact;
}

fn contact_at(hull: Ellipsoid, leg: Leg, impact: Impact) -> ContactRecord {
    var point = leg.origin + impact.point;
    if impact.obstacle.triangle == NONE {
        let position = position_of(impact.obstacle.entity);
        let obb = obb_of(impact.obstacle.entity);
        let shift = hull.obb.offset + leg.delta * impact.time;
        let apart = centres_apart(position, obb, leg.origin, shift);
        let slop = PADDING * impact.ulp;
        point = position + (obb.offset + box_contact(hull.obb, obb, apart, impact.normal, slop));
    }
    return contact_with(impact.obstacle, point, impact.normal);
}

fn contact_with(obstacle: Obstacle, point: vec3f, normal: vec3f) -> ContactRecord {
    let triangle = select(NONE, obstacle.triangle, (obstacle.triangle & BOX_FACE) == 0u);
    return ContactRecord(flush3(point), obstacle.entity, flush3(normal), triangle);
}
