// Manifold reduction: keeps four of any number of contact points. Twin: `src/bodies/outline.rs`.

const OUTERMOST: u32 = 8u;
const DEEPEST: u32 = OUTERMOST + OUTERMOST / 2u;
const BEARING_GAP: f32 = 4.0;
const BEARING_WEIGHT: f32 = 8.0;
const COMPASS_X: vec4f = vec4f(0.98, 0.56, -0.19, -0.83);
const COMPASS_Y: vec4f = vec4f(0.19, 0.83, 0.98, 0.56);
const CLEARLY: f32 = 1.02;

struct Spot {
    at: vec3f,
    depth: f32,
    id: u32,
}

const NO_SPOT: Spot = Spot(vec3f(0.0), -HUGE, NONE);

struct Outline {
    spots: array<Spot, DEEPEST + 1u>,
    scores: array<f32, DEEPEST + 1u>,
}

struct Corners {
    spots: array<Spot, MANIFOLD_POINTS>,
    count: u32,
}

var<private> outline: Outline;

fn clear_outline() {
    for (var place = 0u; place <= DEEPEST; place++) {
        outline.spots[place] = NO_SPOT;
        outline.scores[place] = -HUGE;
    }
}

fn outline_depth() -> f32 {
    return outline.scores[DEEPEST];
}

fn bears(spot: Spot, slop: f32) -> bool {
    return spot.depth >= -BEARING_GAP * slop;
}

fn add_spot(spot: Spot, slop: f32) {
    let scores = spot.at.x * COMPASS_X + spot.at.y * COMPASS_Y;
    for (var place = 0u; place <= DEEPEST; place++) {
        let direction = select(2u * place, place, place < OUTERMOST) % OUTERMOST;
        let score = scores[direction % 4u];
        if place < OUTERMOST || place == DEEPEST || bears(spot, slop) {
            offer_spot(place, select(select(-score, score, direction < 4u), spot.depth, place == DEEPEST), spot);
        }
    }
}

fn offer_spot(place: u32, score: f32, spot: Spot) {
    let best = outline.scores[place];
    let holder = outline.spots[place];
    let wins_tie = select((spot.id < holder.id), (spot.depth > holder.depth), spot.id == holder.id);
    if score > best || (score == best && wins_tie) {
        outline.scores[place] = score;
        outline.spots[place] = spot;
    }
}

fn corners_of(slop: f32, ulp: f32) -> Corners {
    let first = first_corner(ulp);
    var corners = Corners(array(first, first, first, first), 1u);
    var least = 4.0 * slop * slop;
    for (var count = 1u; count < MANIFOLD_POINTS && corners.count == count; count++) {
        var best = 0.0;
        for (var place = 0u; place < DEEPEST; place++) {
            let spot = outline.spots[place];
            let gain = gain_of(corners.spots, count, spot.at);
            let worth = gain * select(1.0, BEARING_WEIGHT, bears(spot, slop));
            if spot.id != NONE && gain > least && worth > best {
                corners.spots[count] = spot;
                corners.count = count + 1u;
                best = CLEARLY * worth;
            }
        }
        if count == 1u {
            least = 2.0 * slop * square_root(gain_of(corners.spots, 1u, corners.spots[1].at));
        }
    }
    return corners;
}

fn first_corner(ulp: f32) -> Spot {
    var first = outline.spots[DEEPEST];
    var lowest = NONE;
    for (var place = 0u; place < DEEPEST; place++) {
        let spot = outline.spots[place];
        if spot.depth >= outline_depth() - TOUCHING * ulp && spot.id < lowest {
            first = spot;
            lowest = spot.id;
        }
    }
    return first;
}

fn gain_of(spots: array<Spot, MANIFOLD_POINTS>, count: u32, at: vec3f) -> f32 {
    let a = flat(spots[0].at - at);
    let b = flat(spots[1].at - at);
    let c = flat(spots[2].at - at);
    if count == 1u {
        return a.x * a.x + a.y * a.y;
    }
    if count == 2u {
        return abs(cross2(a, b));
    }
    let areas = vec3f(cross2(a, b), cross2(b, c), cross2(c, a));
    return select(largest(areas), -smallest(areas), areas.x + areas.y + areas.z > 0.0);
}

fn flat(v: vec3f) -> vec3f {
    return vec3f(flush(v.x), flush(v.y), 0.0);
}

fn cross2(a: vec3f, b: vec3f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
