// A look around before moving: what overlaps, and what is near enough to matter.
// Twin: `src/motion/overlap.rs`.

const SHORTLIST_LENGTH: u32 = 32u;
const SHORT_MOVE: f32 = 2.0;

struct Deepest {
    measure: f32,
    depth: f32,
    normal: vec3f,
    thickness: f32,
    step: f32,
    obstacle: Obstacle,
}

const NO_OVERLAP: Deepest = Deepest(0.0, 0.0, vec3f(0.0), 0.0, 0.0, NO_OBSTACLE);

struct Overlaps {
    polygon: Deepest,
    boxes: Deepest,
}

const NO_OVERLAPS: Overlaps = Overlaps(NO_OVERLAP, NO_OVERLAP);

struct Shortlist {
    obstacles: array<Obstacle, SHORTLIST_LENGTH>,
    count: u32,
    complete: bool,
}

var<private> shortlist: Shortlist;

// The shortlist's entry with this index, or else the next obstacle of the search that was begun.
fn next_candidate(index: u32, limit: f32) -> Obstacle {
    if !shortlist.complete {
        return next_obstacle(limit);
    }
    if index < shortlist.count {
        return shortlist.obstacles[index];
    }
    return NO_OBSTACLE;
}

fn glide_radius(obb: Obb, position: vec3f, wish: vec3f) -> f32 {
    let length: f32 = length3(wish);
    let step: f32 = float_step(magnitude(position) + length + 2.0 * obb.span);
    return (0.5 + 0x1p-8f) * length + 4.0 * PADDING * step;
}

fn survey(hull: Ellipsoid, position: vec3f, wish: vec3f, drop: vec3f) -> Overlaps {
    shortlist.count = 0u;
    shortlist.complete = max(magnitude(wish), magnitude(drop)) <= SHORT_MOVE * largest(hull.extent);
    let half: f32 = select(0.0, 0.5, shortlist.complete);
    let middle: vec3f = (wish + drop) * half;
    let half_drop: vec3f = drop * half;
    let radius: f32 = glide_radius(hull.obb, position, wish * (2.0 * half));
    begin_search(search_around(hull, position + (hull.obb.offset + middle), abs(half_drop) + vec3f(radius)));

    let own_step: f32 = obb_step(hull.obb, position);
    var overlaps: Overlaps = NO_OVERLAPS;
    loop {
        let obstacle: Obstacle = next_obstacle(0.0);
        if !is_obstacle(obstacle) {
            break;
        }
        let solid: Solid = solid_of(obstacle);
        let step: f32 = max(own_step, solid_step(solid));
        let apart: Separation = separation_from(hull, solid, position, hull.obb.offset, step);
        if apart.gap < -0.5 * step {
            if solid.is_box {
                let between: vec3f = centres_apart(solid.position, solid.obb, position, hull.obb.offset);
                var leaving: Separation = apart;
                leaving.normal = way_out(apart.normal, between, wish, step);
                overlaps.boxes = keep_deepest(overlaps.boxes, -apart.gap, obstacle, leaving, step);
            } else {
                let share: f32 = divide(-apart.gap, apart.thickness);
                overlaps.polygon = keep_deepest(overlaps.polygon, share, obstacle, apart, step);
            }
        }
        let closest: f32 = apart.gap + dot3(apart.normal, middle) - abs(dot3(apart.normal, half_drop));
        if closest <= radius + 2.0 * PADDING * step * hull.aspect {
            if shortlist.count < SHORTLIST_LENGTH {
                shortlist.obstacles[shortlist.count] = obstacle;
                shortlist.count++;
            } else {
                shortlist.complete = false;
            }
        }
    }
    return overlaps;
}

fn way_out(normal: vec3f, between: vec3f, wish: vec3f, step: f32) -> vec3f {
    let is_centred: bool = abs(dot3(between, normal)) <= 0.25 * step;
    return select(normal, -normal, is_centred && dot3(wish, normal) < 0.0);
}

fn keep_deepest(deepest: Deepest, measure: f32, obstacle: Obstacle, apart: Separation, step: f32) -> Deepest {
    if measure > deepest.measure || (measure == deepest.measure && comes_first(obstacle, deepest.obstacle)) {
        return Deepest(measure, -apart.gap, apart.normal, apart.thickness, step, obstacle);
    }
    return deepest;
}

fn slack_of(overlaps: Overlaps) -> Slack {
    let polygon: Deepest = overlaps.polygon;
    let boxes: Deepest = overlaps.boxes;
    var slack: Slack = Slack();
    if polygon.depth > TOUCHING * polygon.step {
        slack.sunk_share = polygon.measure;
        slack.polygon_normal = polygon.normal;
        slack.polygon_height = polygon.thickness - polygon.depth;
    }
    if boxes.depth > TOUCHING * boxes.step {
        slack.box_depth = boxes.depth;
        slack.box_normal = boxes.normal;
    }
    return slack;
}

fn is_pinned(overlaps: Overlaps) -> bool {
    let deepest: Deepest = overlaps.polygon;
    return deepest.thickness - deepest.depth < CORE * deepest.step;
}
