// How an actor gives way to its neighbours. Twin: `src/steering/giving_way.rs`.
//
// Requires: bearing_of, bvh_along, hull_of, next_in_full_bvh, own_sight, position_of, push_of, traits_of, up_axis

const HEEDED: u32 = 8u;
const LOOK_AHEAD: f32 = 6.0;
const REPULSION: f32 = 3.0;
const SIDESTEP: f32 = 0.7;
const RETREAT: f32 = 3.0;
const RETREAT_GAP: f32 = 0.4;
const SIDESTEP_LANE: f32 = 1.3;
const BRAKING_LANE: f32 = 0.95;
const KEEP_RIGHT: f32 = 0.1;
const SAME_WAY: f32 = 0.5;

struct Heeded {
    entity: u32,
    gap: f32,
    apart: vec3f,
    goes_first: bool,
}

var<private> heeded: array<Heeded, HEEDED>;

fn give_way(request: SteerRecord) -> vec3f {
    let own = bearing_of(request.entity);
    let up = up_axis();
    let hull = hull_of(request.entity);
    let radius = level_radius(hull, up);
    let share = divide(request.seconds, max(max(request.time_gap, request.seconds), TINY));
    let count = find_heeded(request.entity, radius);

    var wish = own.heading;
    let left = cross3(up, own.heading);
    var squeeze = 0.0;
    for (var index = 0u; index < count; index++) {
        let one = heeded[index];
        let other = bearing_of(one.entity);
        if one.goes_first {
            let nearness = max(1.0 - divide(one.gap, 2.0 * radius), 0.0);
            let squared = nearness * nearness;
            wish = wish - normalize3(one.apart) * flush(REPULSION * (squared * squared));
            if flush(dot3(one.apart, own.heading)) > -RETREAT_GAP * radius {
                squeeze = max(squeeze, 1.0 - divide(one.gap, RETREAT_GAP * radius));
            }
        }
        if !is_same_stream(own, other) && flush(dot3(one.apart, own.heading)) > 0.0 {
            let offset = flush(dot3(one.apart, left) + KEEP_RIGHT * radius);
            let lane = SIDESTEP_LANE * level_reach(hull, hull_of(one.entity), left, up);
            let in_lane = min(max(2.0 - 2.0 * divide(abs(offset), max(lane, TINY)), 0.0), 1.0);
            let against = select(1.0, 0.5 - 0.5 * dot3(own.heading, other.heading), is_under_way(other));
            let urge = flush(SIDESTEP * in_lane * against * (1.0 - divide(one.gap, LOOK_AHEAD * radius)));
            wish = wish - left * select(urge, -urge, offset < 0.0);
        }
    }

    wish = flush3(wish - own.heading * (RETREAT * squeeze));
    let way = normalize3(wish);
    var stride = own.stride * select(1.0, min(length3(wish), 1.0), (own.flags & IS_AT_GOAL) != 0u);
    for (var index = 0u; index < count; index++) {
        let one = heeded[index];
        let other = bearing_of(one.entity);
        let across = cross3(up, way);
        let lane = BRAKING_LANE * level_reach(hull, hull_of(one.entity), across, up);
        let follows = dot3(own.heading, other.heading) > SAME_WAY;
        if (one.goes_first || follows) && flush(dot3(one.apart, way)) > 0.0 && abs(dot3(one.apart, across)) < lane {
            let haste = select(2.0, 1.0, follows || is_same_stream(own, other));
            stride = min(stride, one.gap * min(haste * share, 1.0));
        }
    }
    return flush3(way * flush(stride));
}

fn level_radius(hull: Obb, up: vec3f) -> f32 {
    return largest(flatten(half_sizes(hull), up));
}

fn level_reach(hull: Obb, other: Obb, direction: vec3f, up: vec3f) -> f32 {
    if are_round(hull, other) {
        return level_radius(hull, up) + level_radius(other, up);
    }
    return joint_thickness(hull, other, normalize3(direction));
}

// Fills `heeded`, and returns its length.
fn find_heeded(me: u32, radius: f32) -> u32 {
    let own = bearing_of(me);
    let up = up_axis();
    let position = position_of(me);
    let hull = hull_of(me);
    let margin = flatten(vec3f(1.01 * LOOK_AHEAD * radius), up);
    var around = bvh_along(standing(bounds_around(position + hull.offset, hull.extent + margin, 0.0)));
    var count = 0u;
    loop {
        let entity = next_in_full_bvh(&around, 0.0, obstacle_interest(own_sight(), false));
        if entity == NONE {
            break;
        }
        let obb = hull_of(entity);
        let between = flush3((position_of(entity) - position) + (obb.offset - hull.offset));
        let apart = flatten(between, up);
        let other = bearing_of(entity);
        let goes_first = is_before(other, own, apart, entity < me);
        let is_ahead = flush(dot3(apart, own.heading)) > 0.0;
        if !(goes_first || (is_ahead && (own.goal == NONE || !is_same_stream(own, other))))
            || !entity_blocks(own_sight(), entity, traits_of(entity), push_of(entity))
            || is_met_as_polygons(own_sight(), traits_of(entity))
            || largest(abs(between) - (hull.extent + obb.extent + margin)) >= 0.0
        {
            continue;
        }
        let gap = flush(max(length3(apart) - level_reach(hull, obb, apart, up), 0.0));
        if gap < LOOK_AHEAD * radius {
            var place = count;
            for (; place > 0u; place--) {
                let known = heeded[place - 1u];
                if known.gap < gap || (known.gap == gap && known.entity < entity) {
                    break;
                }
                if place < HEEDED {
                    heeded[place] = known;
                }
            }
            if place < HEEDED {
                heeded[place] = Heeded(entity, gap, apart, goes_first);
            }
            count = min(count + 1u, HEEDED);
        }
    }
    return count;
}

fn is_under_way(bearing: Bearing) -> bool {
    return (bearing.flags & (HAS_HEADING | IS_AT_GOAL | WAY_IS_BARRED)) == HAS_HEADING;
}

fn is_same_stream(own: Bearing, other: Bearing) -> bool {
    let by_heading = own.goal == NONE && dot3(own.heading, other.heading) > SAME_WAY;
    return (other.flags & HAS_HEADING) != 0u && (by_heading || (own.goal != NONE && own.goal == other.goal));
}

fn is_before(other: Bearing, own: Bearing, apart: vec3f, wins_ties: bool) -> bool {
    if (other.flags & HAS_HEADING) == 0u {
        return false;
    }
    if own.goal != other.goal && is_under_way(own) != is_under_way(other) {
        return is_under_way(other);
    }
    var lead = own.way_left - other.way_left;
    if own.goal == NONE || other.goal == NONE {
        let follows = dot3(own.heading, other.heading) > SAME_WAY;
        lead = select(0.0, flush(dot3(apart, own.heading + other.heading)), follows);
    }
    return lead > 0.0 || (lead == 0.0 && wins_ties);
}
