// Gathers a move's candidates once, and finds the deepest overlaps at its start.
// Twin: `src/motion/overlap.rs`.
//
// Requires: begin_search, next_obstacle, pressure_of

const SHORTLIST_LENGTH: u32 = 32u;
const SHORT_MOVE: f32 = 2.0;

struct Deepest {
    measure: f32,
    depth: f32,
    normal: vec3f,
    thickness: f32,
    ulp: f32,
    obstacle: Obstacle,
}

const NO_OVERLAP: Deepest = Deepest(0.0, 0.0, vec3f(0.0), 0.0, 0.0, NO_OBSTACLE);

struct Overlaps {
    polygon: Deepest,
    boxes: Deepest,
    pressure: u32,
    presser: Deepest,
}

const NO_OVERLAPS: Overlaps = Overlaps(NO_OVERLAP, NO_OVERLAP, 0u, NO_OVERLAP);

struct Entry {
    // The candidate's separation from the hull at the shortlist's position.
    apart: Separation,
    obstacle: Obstacle,
    // The candidate cannot be touched while its gap is wider than this.
    margin: f32,
    meets_bounds: bool,
}

struct Shortlist {
    entries: array<Entry, SHORTLIST_LENGTH>,
    count: u32,
    nearest: u32,
    position: vec3f,
    middle: vec3f,
    half_axis: vec3f,
    radius: f32,
    complete: bool,
    // The shortlist covers the way that candidates are now being taken for.
    is_in_use: bool,
    // The entry that was taken last.
    place: u32,
}

var<private> shortlist: Shortlist;

// What `gather_candidates` found last.
var<private> parked_overlaps: array<Overlaps, 3>;

fn begin_candidates(search: Search, origin: vec3f) {
    shortlist.is_in_use = covers(origin - shortlist.position);
    begin_search(search);
}

fn covers(offset: vec3f) -> bool {
    let beyond = flush3(max(abs(offset - shortlist.middle) - shortlist.half_axis, vec3f(0.0)));
    return shortlist.complete && dot3(beyond, beyond) <= shortlist.radius * shortlist.radius;
}

// The next entry from `index` on that the hull may touch by `limit` on its way from `origin` along
// `delta`. If the list does not cover that way, the obstacles of the search that was begun follow.
// Skipping here, and not in the caller's loop, lets a wave's threads make their exact tests together.
fn next_candidate(index: ptr<function, u32>, origin: vec3f, delta: vec3f, has_not_moved: bool, limit: f32) -> Obstacle {
    let shift = origin - shortlist.position;
    var obstacle = NO_OBSTACLE;
    while shortlist.is_in_use && *index < shortlist.count && !is_obstacle(obstacle) {
        let turned = *index + shortlist.nearest;
        shortlist.place = select(turned, turned - shortlist.count, turned >= shortlist.count);
        let entry = &shortlist.entries[shortlist.place];
        let normal = entry.apart.normal;
        let closest = entry.apart.gap + dot3(normal, shift) + min(dot3(normal, delta), 0.0) * limit;
        if closest <= entry.margin && !(has_not_moved && entry.meets_bounds && stays_clear(entry.apart.gap, -dot3(normal, delta), 0.0, 0.0)) {
            obstacle = entry.obstacle;
        }
        *index += 1u;
    }
    if is_obstacle(obstacle) || (shortlist.is_in_use && covers(shift + delta * limit)) {
        return obstacle;
    }
    shortlist.is_in_use = false;
    return next_obstacle(limit);
}

// The separation of the last candidate from the hull at the shortlist's position, while that is in use.
fn known_separation() -> Separation {
    return shortlist.entries[shortlist.place].apart;
}

fn glide_radius(obb: Obb, position: vec3f, wish: vec3f) -> f32 {
    let length = length3(wish);
    let ulp = ulp_of(max_norm(position) + length + 2.0 * obb.span);
    return (0.5 + 0x1p-8f) * length + 4.0 * PADDING * ulp;
}

fn gather_candidates(hull: Ellipsoid, position: vec3f, wish: vec3f, rise: vec3f, drop: vec3f) -> Overlaps {
    shortlist.count = 0u;
    shortlist.nearest = 0u;
    shortlist.position = position;
    shortlist.complete = max(max_norm(wish), max_norm(drop)) <= SHORT_MOVE * largest(hull.extent);
    let half = select(0.0, 0.5, shortlist.complete);
    let middle = (wish + (rise + drop)) * half;
    let half_drop = (drop - rise) * half;
    let radius = glide_radius(hull.obb, position, wish * (2.0 * half));
    let spread = abs(half_drop) + vec3f(radius);
    let centre = position + (hull.obb.offset + middle);
    begin_search(search_around(hull, centre, spread));

    let own_ulp = obb_ulp(hull.obb, position);
    let largest_ulp = ulp_of(max_norm(position) + 2.0 * (max_norm(spread) + hull.obb.span));
    shortlist.middle = middle;
    shortlist.half_axis = abs(half_drop);
    shortlist.radius = radius - 2.0 * PADDING * own_ulp;
    let overlaps = &parked_overlaps[fence];
    *overlaps = NO_OVERLAPS;
    var least_gap = HUGE;
    loop {
        // As in `next_candidate`, skipping in a loop of its own keeps a wave's exact tests together.
        var obstacle = NO_OBSTACLE;
        var solid = Solid();
        loop {
            obstacle = next_obstacle(0.0);
            if !is_obstacle(obstacle) {
                break;
            }
            solid = solid_of(obstacle);
            if solid.is_box || may_reach(hull, centre, abs(half_drop), radius, solid.triangle) {
                break;
            }
        }
        if !is_obstacle(obstacle) {
            break;
        }
        let ulp = max(own_ulp, solid_ulp(solid));
        let meets_bounds = bounds_meet(own_bounds(hull, solid, position, own_ulp), solid_bounds(solid));
        let apart = separation_from(hull, solid, position, hull.obb.offset, ulp);
        if apart.gap < -0.5 * ulp {
            if solid.is_box {
                let between = centres_apart(solid.position, solid.obb, position, hull.obb.offset);
                var leaving = apart;
                leaving.normal = way_out(apart.normal, between, wish, ulp);
                let measure = min(max(apart.lead, 0.0), TOUCHING * ulp) - apart.gap;
                overlaps.boxes = keep_deepest(overlaps.boxes, measure, obstacle, leaving, ulp);
            } else {
                let share = divide(-apart.gap, apart.thickness);
                overlaps.polygon = keep_deepest(overlaps.polygon, share, obstacle, apart, ulp);
            }
        }
        if solid.is_box && apart.gap <= CORE * ulp {
            keep_presser(pressure_of(obstacle.entity), obstacle, apart, ulp);
        }
        let closest = apart.gap + dot3(apart.normal, middle) - abs(dot3(apart.normal, half_drop));
        if closest <= radius + 2.0 * PADDING * ulp * hull.aspect {
            if shortlist.count < SHORTLIST_LENGTH {
                let margin = PADDING * (4.0 + 2.0 * hull.aspect) * max(ulp, largest_ulp);
                shortlist.entries[shortlist.count] = Entry(apart, obstacle, margin, meets_bounds);
                if !solid.is_box && apart.gap < least_gap {
                    shortlist.nearest = shortlist.count;
                    least_gap = apart.gap;
                }
                shortlist.count++;
            } else {
                shortlist.complete = false;
            }
        }
    }
    return *overlaps;
}

// Whether the triangle's AABB is within `distance` of the ball around the hull, while its centre has
// this much play. Counterpart: `VolumeCuller`.
fn may_reach(hull: Ellipsoid, centre: vec3f, play: vec3f, distance: f32, triangle: Triangle) -> bool {
    let bounds = triangle_bounds(triangle);
    let beyond = max(max(bounds.low - centre, centre - bounds.high) - play, vec3f(0.0));
    let reach = (hull.radius + 4.0 * PADDING * triangle.ulp + distance) * hull.aspect;
    return dot3(beyond, beyond) <= reach * reach;
}

fn way_out(normal: vec3f, between: vec3f, wish: vec3f, ulp: f32) -> vec3f {
    let is_centred = abs(dot3(between, normal)) <= 0.25 * ulp;
    return select(normal, -normal, is_centred && dot3(wish, normal) < 0.0);
}

fn keep_deepest(deepest: Deepest, measure: f32, obstacle: Obstacle, apart: Separation, ulp: f32) -> Deepest {
    if measure > deepest.measure || (measure == deepest.measure && comes_first(obstacle, deepest.obstacle)) {
        return Deepest(measure, -apart.gap, apart.normal, apart.thickness, ulp, obstacle);
    }
    return deepest;
}

fn keep_presser(pressure: u32, obstacle: Obstacle, apart: Separation, ulp: f32) {
    let overlaps = &parked_overlaps[fence];
    let is_first = pressure == overlaps.pressure && comes_first(obstacle, overlaps.presser.obstacle);
    if pressure > overlaps.pressure || (pressure != 0u && is_first) {
        overlaps.pressure = pressure;
        overlaps.presser = Deepest(0.0, 0.0, apart.normal, 0.0, ulp, obstacle);
    }
}

fn allowed_penetration(overlaps: Overlaps) -> AllowedPenetration {
    let polygon = overlaps.polygon;
    let boxes = overlaps.boxes;
    var allowance = AllowedPenetration();
    if polygon.depth > TOUCHING * polygon.ulp {
        allowance.sunk_share = polygon.measure;
        allowance.polygon_normal = polygon.normal;
        allowance.polygon_height = polygon.thickness - polygon.depth;
    }
    if boxes.depth > TOUCHING * boxes.ulp {
        allowance.box_depth = boxes.depth;
        allowance.box_normal = boxes.normal;
    }
    return allowance;
}

fn is_pinned(overlaps: Overlaps) -> bool {
    let deepest = overlaps.polygon;
    return deepest.thickness - deepest.depth < CORE * deepest.ulp;
}
