// Groups what a body touches of one entity, or of the level, into manifolds.
// Twin: `src/bodies/manifolds.rs`.
//
// Requires: add_manifold

const ALIKE: f32 = 1.0 - 0x1p-10f;
const FINE_ROUNDS: u32 = 8u;
const SHARED_ROUNDS: u32 = 4u;
const DISTINCT: f32 = 0.5;
const MAX_MANIFOLDS: u32 = FINE_ROUNDS + 12u;
const SLOP: f32 = 0x1p-9f;

struct Prober {
    entity: u32,
    position: vec3f,
    core: Core,
    thickness: f32,
    margin: f32,
}

struct BodyTouch {
    obstacle: Obstacle,
    nearness: Nearness,
    ulp: f32,
    core: Core,
}

// The planes of the rounds so far, the present one included.
var<private> leading_planes: array<HalfSpace, MAX_MANIFOLDS>;

fn gauge_of(thickness: f32, margin: f32, ulp: f32) -> Gauge {
    return Gauge(margin + TOUCHING * ulp, max(SLOP * thickness, PADDING * ulp), ulp);
}

// Compilers inline every call, so the twin's three loops over the touches are one loop here. The first
// pass only finds a leader. After that each round has a pass that gathers, and may have one that
// corrects an internal edge.
fn find_manifolds(prober: Prober) {
    var leader: BodyTouch;
    var rounds = 0u;
    var seeks_correction = false;
    var correction = NO_CORRECTION;
    var gauge = Gauge();
    var most_depth = 0.0;
    var frame: array<vec3f, 3>;
    var ours: Patch;
    var rank = 0u;
    var has_touched = false;
    var has_own = false;
    loop {
        let has_witness = !is_obstacle(correction.neighbour) && leader.obstacle.entity == touches.entity;
        let clips = !has_witness || prober.core.kind != SPHERE;
        var nominee = BodyTouch(NO_OBSTACLE, Nearness(), 0.0, Core());
        begin_touches();
        loop {
            let touch = next_touch(prober);
            if !is_obstacle(touch.obstacle) {
                break;
            }
            gauge.ulp = max(gauge.ulp, touch.ulp);
            if seeks_correction {
                correct_internal_edge(&correction, prober.core, EdgeContact(leader.core, leader.nearness, most_depth), touch.core, touch.obstacle, gauge.slop);
                continue;
            }
            let joined = first_joined(touch, rounds, gauge.slop);
            let is_own = touch.obstacle.entity == touches.entity;
            has_own = has_own || is_own;
            if joined + 1u == rounds && clips && is_own {
                clip(ours, patch_of(touch.core, frame), touch.obstacle.triangle, gauge);
            } else if joined == rounds && (is_own || rounds < SHARED_ROUNDS) && (rounds < FINE_ROUNDS || is_distinct(touch, rounds)) {
                nominate(&nominee, touch);
            }
        }

        if !seeks_correction {
            if rounds == 0u {
                gauge = gauge_of(prober.thickness, prober.margin, gauge.ulp);
                most_depth = DEEPER * max(-nominee.nearness.gap, 0.0) + gauge.slop;
            } else {
                if has_witness {
                    add_witness(prober.core, leader.core, leader.nearness, frame, gauge);
                }
                if outline_depth() > -HUGE {
                    let touches_now = outline_depth() >= -TOUCHING * gauge.ulp;
                    var manifold = manifold_of(prober, Obstacle(touches.entity, leader.obstacle.triangle), frame, corners_of(gauge.slop, gauge.ulp));
                    manifold.rank = rank;
                    manifold.is_first_touch = u32(touches_now && !has_touched);
                    add_manifold(manifold);
                    rank++;
                    has_touched = has_touched || touches_now;
                }
            }
            if !has_own || !is_obstacle(nominee.obstacle) || rounds == MAX_MANIFOLDS {
                break;
            }
            leader = nominee;
            correction = NO_CORRECTION;
        }
        seeks_correction = !seeks_correction && rounds < FINE_ROUNDS && leader.core.kind == TRIANGLE && leader.nearness.source != OBSTACLE_FACE;
        if !seeks_correction {
            leading_planes[rounds] = leading_plane(leader, correction);
            frame = frame_along(leading_planes[rounds].normal);
            ours = patch_of(prober.core, mirrored(frame));
            clear_outline();
            rounds++;
        }
    }
}

fn leading_plane(leader: BodyTouch, correction: EdgeCorrection) -> HalfSpace {
    let is_ghost = is_obstacle(correction.neighbour);
    let normal = select(leader.nearness.normal, correction.plane.normal, is_ghost);
    let offset = support_along(leader.core, normal);
    return HalfSpace(normal, select(offset, max(correction.plane.offset, offset), is_ghost));
}

fn nominate(leader: ptr<function, BodyTouch>, touch: BodyTouch) {
    let gap = leader.nearness.gap;
    let beats = select((touch.nearness.gap < gap), comes_first(touch.obstacle, leader.obstacle), touch.nearness.gap == gap);
    if beats || !is_obstacle(leader.obstacle) {
        *leader = touch;
    }
}

// The first round whose manifold the touch joins, or `rounds` if it joins none.
fn first_joined(touch: BodyTouch, rounds: u32, slop: f32) -> u32 {
    var round = 0u;
    while round < rounds && !joins(touch, leading_planes[round], slop) {
        round++;
    }
    return round;
}

fn joins(touch: BodyTouch, plane: HalfSpace, slop: f32) -> bool {
    let continues = abs(dot3(touch.core.centre, plane.normal)) > ALIKE && dot3(touch.nearness.witness, plane.normal) <= plane.offset + slop;
    return dot3(touch.nearness.normal, plane.normal) > ALIKE || support_along(touch.core, plane.normal) <= plane.offset + slop || continues;
}

fn is_distinct(touch: BodyTouch, rounds: u32) -> bool {
    var nearest = -1.0;
    for (var round = 0u; round < rounds; round++) {
        nearest = max(nearest, dot3(touch.nearness.normal, leading_planes[round].normal));
    }
    return nearest < DISTINCT;
}

fn manifold_of(prober: Prober, obstacle: Obstacle, frame: array<vec3f, 3>, corners: Corners) -> ManifoldRecord {
    let is_second = obstacle.triangle == NONE && obstacle.entity < prober.entity;
    var manifold = ManifoldRecord();
    manifold.normal = flush3(select(frame[2], -frame[2], is_second));
    manifold.point_count = corners.count;
    manifold.a = select(prober.entity, obstacle.entity, is_second);
    manifold.b = select(obstacle.entity, prober.entity, is_second);
    for (var corner = 0u; corner < corners.count; corner++) {
        let spot = corners.spots[corner];
        let middle = from_axes(frame, vec3f(spot.at.xy, 0.5 * spot.depth - spot.at.z));
        manifold.points[corner] = PointRecord(flush3(prober.position + middle), spot.depth);
        manifold.ids[corner] = spot.id;
    }
    return manifold;
}
