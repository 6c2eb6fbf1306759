// The separating axis test (SAT) of two cores: their distance, or their penetration depth.
// Twin: `src/bodies/nearness.rs`.

const OBSTACLE_FACE: u32 = 0u;
const HULL_FACE: u32 = 1u;
const EDGES: u32 = 2u;
const EXACT_MARGINS: f32 = 16.0;
const AT_AN_END: f32 = 1.0 + 0x1p-20f;

struct Nearness {
    normal: vec3f,
    gap: f32,
    witness: vec3f,
    source: u32,
}

struct Contest {
    best: Nearness,
    score: f32,
    handicap: f32,
}

fn nearness_of(hull: Core, obstacle: Core, margin: f32, ulp: f32) -> Nearness {
    let radii = hull.radius + obstacle.radius;
    let range = margin + radii;
    var contest = Contest(Nearness(), -HUGE, FACE_MARGIN * ulp);
    try_faces(&contest, obstacle, hull, OBSTACLE_FACE);
    if contest.score <= range {
        try_faces(&contest, hull, obstacle, HULL_FACE);
    }
    if contest.score == -HUGE {
        try_any_axis(&contest, hull, obstacle);
    }
    if contest.score <= range && hull.kind != SPHERE && obstacle.kind != SPHERE {
        try_crossed_edges(&contest, hull, obstacle, max(-contest.best.gap, range) + PADDING * ulp);
    }
    if contest.score <= range && (radii > 0.0 || contest.best.gap > TOUCHING * ulp) {
        try_vertices(&contest, hull, obstacle, select(EXACT_MARGINS * range, HUGE, radii > 0.0));
    }
    var best = contest.best;
    if best.source == HULL_FACE {
        best.witness = witness_under(hull, obstacle, best.normal, ulp);
    }
    return Nearness(best.normal, flush(best.gap - radii), flush3(best.witness), best.source);
}

fn try_faces(contest: ptr<function, Contest>, owner: Core, other: Core, source: u32) {
    let handicap = select(contest.handicap, 0.0, source == OBSTACLE_FACE);
    var probe = vertex_of(other, 0u);
    for (var face = 0u; face < owner.face_count; face++) {
        let plane = face_of(owner, face);
        if flush(dot3(plane.normal, probe) - plane.offset) - handicap > contest.score {
            let deepest = vertex_of(other, support_of(other, -plane.normal));
            let gap = flush(dot3(plane.normal, deepest) - plane.offset);
            if gap - handicap > contest.score {
                contest.score = gap - handicap;
                probe = deepest;
                let normal = select(-plane.normal, plane.normal, source == OBSTACLE_FACE);
                contest.best = Nearness(normal, gap, deepest - plane.normal * gap, source);
            }
        }
    }
}

fn try_any_axis(contest: ptr<function, Contest>, hull: Core, obstacle: Core) {
    var axis = vec3f(1.0, 0.0, 0.0);
    if hull.kind != SPHERE || (obstacle.kind != SPHERE && obstacle.kind != TRIANGLE) {
        axis = square_to(select(hull.axes[0], obstacle.axes[0], hull.kind == SPHERE));
    }
    try_unit_axis(contest, hull, obstacle, axis, vertex_of(obstacle, support_of(obstacle, axis)));
}

fn try_unit_axis(contest: ptr<function, Contest>, hull: Core, obstacle: Core, normal: vec3f, witness: vec3f) {
    let gap = flush(-support_along(hull, -normal) - support_along(obstacle, normal));
    if gap - contest.handicap > contest.score {
        contest.score = gap - contest.handicap;
        contest.best = Nearness(normal, gap, witness, EDGES);
    }
}

fn fronts_of(best: Nearness, obstacle: Core, allowance: f32) -> array<HalfSpace, 2> {
    let top = support_along(obstacle, best.normal);
    return array(HalfSpace(best.normal, top + allowance), HalfSpace(-best.normal, allowance - (top + best.gap)));
}

fn try_crossed_edges(contest: ptr<function, Contest>, hull: Core, obstacle: Core, allowance: f32) {
    let fronts = fronts_of(contest.best, obstacle, allowance);
    for (var our_first = 0u; our_first < hull.edge_count; our_first += 32u) {
        let our_edges = edges_behind(hull, our_first, fronts[0]);
        let their_count = select(obstacle.edge_count, 0u, our_edges == 0u);
        for (var their_first = 0u; their_first < their_count; their_first += 32u) {
            for (var their_edges = edges_behind(obstacle, their_first, fronts[1]); their_edges != 0u; their_edges &= their_edges - 1u) {
                let theirs = edge_of(obstacle, their_first + firstTrailingBit(their_edges));
                for (var left = our_edges; left != 0u; left &= left - 1u) {
                    try_edge_pair(contest, hull, obstacle, edge_of(hull, our_first + firstTrailingBit(left)), theirs);
                }
            }
        }
    }
}

fn try_edge_pair(contest: ptr<function, Contest>, hull: Core, obstacle: Core, ours: Edge, theirs: Edge) {
    let across = flush3(cross_units(ours.direction, theirs.direction));
    let a = dot3(across, ours.inward[0]);
    let b = dot3(across, ours.inward[1]);
    let c = -dot3(across, theirs.inward[0]);
    let d = -dot3(across, theirs.inward[1]);
    let is_forward = min(min(a, b), min(c, d)) > -NEGLIGIBLE;
    let is_backward = max(max(a, b), max(c, d)) < NEGLIGIBLE;
    let length_squared = dot3(across, across);
    if !(is_forward || is_backward) || length_squared < TINY {
        return;
    }
    let apart = flush3(ours.start - theirs.start);
    let flips = !is_forward || (is_backward && dot3(across, apart) < -NEGLIGIBLE);
    let inverse = divide(1.0, square_root(length_squared));
    let normal = flush3(across * select(inverse, -inverse, flips));
    if flush(dot3(normal, apart)) - contest.handicap > contest.score {
        let sideways = flush3(cross3(across, ours.direction));
        let along = flush(dot3(apart, sideways)) * (inverse * inverse);
        try_unit_axis(contest, hull, obstacle, normal, theirs.start + theirs.direction * along);
    }
}

fn try_vertices(contest: ptr<function, Contest>, hull: Core, obstacle: Core, allowance: f32) {
    let fronts = fronts_of(contest.best, obstacle, allowance);
    var shortest = Way(HUGE, vec3f(0.0), vec3f(0.0));
    if hull.kind == SPHERE || obstacle.kind != SPHERE {
        shorten_way(&shortest, hull, obstacle, fronts[0]);
    }
    let from_hull = shortest.length_squared;
    if hull.kind != SPHERE {
        shorten_way(&shortest, obstacle, hull, fronts[1]);
    }
    if TINY * TINY < shortest.length_squared && shortest.length_squared < HUGE {
        let is_to_hull = shortest.length_squared < from_hull;
        let away = select(-shortest.by, shortest.by, is_to_hull);
        let witness = select(shortest.start + shortest.by, shortest.start, is_to_hull);
        contest.score = max(contest.score, -contest.handicap);
        try_unit_axis(contest, hull, obstacle, flush3(normalize3(away)), witness);
    }
}

struct Way {
    length_squared: f32,
    start: vec3f,
    by: vec3f,
}

fn shorten_way(shortest: ptr<function, Way>, owner: Core, other: Core, front: HalfSpace) {
    for (var vertex = 0u; vertex < owner.vertex_count; vertex++) {
        let start = vertex_of(owner, vertex);
        let edge_count = select(0u, other.edge_count, flush(dot3(start, front.normal) - front.offset) <= 0.0);
        for (var edge = 0u; edge < edge_count; edge++) {
            let ends = edge_ends(other, edge);
            let a = flush3(vertex_of(other, ends.x) - start);
            let b = flush3(vertex_of(other, ends.y) - start);
            let by = flush3(nearest_on_edge(a, b));
            let length_squared = dot3(by, by) * select(1.0, AT_AN_END, all(by == a) || all(by == b));
            if length_squared < shortest.length_squared {
                *shortest = Way(length_squared, start, by);
            }
        }
    }
}

fn witness_under(hull: Core, obstacle: Core, normal: vec3f, ulp: f32) -> vec3f {
    let support = support_of(obstacle, normal);
    let start = vertex_of(obstacle, support);
    if obstacle.kind != TRIANGLE {
        return start;
    }
    let next = axis_of(obstacle, (support + 1u) % 3u);
    let last = axis_of(obstacle, (support + 2u) % 3u);
    let end = select(last, next, flush(dot3(next - last, normal)) > 0.0);
    if dot3(start - end, normal) > PADDING * ulp {
        return start;
    }
    return hull.centre + nearest_on_edge(start - hull.centre, end - hull.centre);
}
