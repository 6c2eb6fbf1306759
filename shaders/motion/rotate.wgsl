// A whole rotation: try the new pose, make room, come back. Twin: `src/motion/rotate.rs`.

const MAX_MOVES: u32 = 4u;
const TEN_TURNS: f32 = 3600.0;

struct Pose {
    angles: vec3f,
    obb: Obb,
}

fn aim(obb: Obb, stance: Stance, request: RotateRecord, up: vec3f) -> Pose {
    let mode = request.filtering.mode;
    if (mode & (ABOUT_WORLD | ABOUT_SELF)) == 0u {
        let sum = stance.angles + request.by;
        return pose_at(obb, stance, flush3(vec3f(within_ten_turns(sum.x), within_ten_turns(sum.y), within_ten_turns(sum.z))), up);
    }
    let change = axes_from_angles(request.by, up);
    var axes = compose(axes_of(obb), change);
    if (mode & ABOUT_WORLD) != 0u {
        axes = compose(change, axes_of(obb));
    }
    return pose_at(obb, stance, angles_from_axes(axes, up), up);
}

fn pose_at(obb: Obb, stance: Stance, angles: vec3f, up: vec3f) -> Pose {
    return Pose(angles, turned_obb(obb, stance.centre, axes_from_angles(angles, up)));
}

fn within_ten_turns(degrees: f32) -> f32 {
    return select(degrees - nearest_whole(degrees * 0.0027777778) * 360.0, degrees, abs(degrees) <= TEN_TURNS);
}

fn stray_limit(before: Obb, after: Obb, position: vec3f) -> f32 {
    let old = axes_of(before);
    let turned = axes_of(after);
    let ways = vec3f(length3(turned[0] - old[0]), length3(turned[1] - old[1]), length3(turned[2] - old[2]));
    let rounding = glide_radius(before, position, vec3f(0.0));
    let longest = length3(after.offset - before.offset) + dot3(ways, half_sizes(before));
    return max(min(4.0 * (longest + rounding), 1.98 * before.span - rounding), 0.0);
}

fn rotation_aabb(entity: EntityRecord, after: Obb, request: RotateRecord) -> Aabb {
    let before = entity.obb;
    var radius = glide_radius(before, entity.position, vec3f(0.0));
    if (request.filtering.mode & GLIDE) != 0u {
        radius = 1.02 * stray_limit(before, after, entity.position) + 8.0 * radius;
    }
    return bounds_union(
        roaming_bounds(entity, before, vec3f(0.0), vec3f(radius)),
        roaming_bounds(entity, after, vec3f(0.0), vec3f(radius)),
    );
}

// The hull before and after the rotation.
var<private> parked_hulls: array<Ellipsoid, 3>;
var<private> parked_conflict: array<Conflict, 8>;

fn run_rotation(obb: Obb, traits: u32, aimed: Pose, request: RotateRecord) -> Outcome {
    parked_hulls[0] = ellipsoid_in(obb);
    parked_hulls[1] = ellipsoid_in(aimed.obb);
    let before = &parked_hulls[fence];
    let after = &parked_hulls[fence + 1u];
    let start = state;
    let max_moves = select(0u, MAX_MOVES, (request.filtering.mode & GLIDE) != 0u);
    var overlaps = NO_OVERLAPS;
    var has_gathered = false;
    var moves = 0u;
    var fits = false;
    loop {
        let position = state.position;
        let conflict = find_conflict(*before, *after, position, allowed_penetration(overlaps));
        fits = conflict.clearance == 0.0;
        if moves == 0u {
            parked_conflict[0] = conflict;
            if fits {
                break;
            }
        }
        if !has_gathered {
            overlaps = gather_candidates(*before, position, vec3f(0.0), vec3f(0.0), vec3f(0.0));
            has_gathered = true;
            shortlist.complete = false;
            let allowance = allowed_penetration(overlaps);
            if !fits && max(allowance.sunk_share, allowance.box_depth) > 0.0 {
                continue;
            }
        }
        if !fits && moves == max_moves {
            break;
        }

        var wish = flush3(start.position - position);
        if !fits {
            let room = stray_limit(before.obb, after.obb, start.position) - length3(wish);
            wish = flush3(conflict.contact.normal * min(conflict.clearance, max(room, 0.0)));
        }
        if max_norm(wish) > 0.0 {
            glide(parked_hulls[u32(fits)], slide_along(wish, CORNER, overlaps));
            forget_since(start);
        }
        if fits {
            break;
        }
        moves++;
        has_gathered = false;
        overlaps = NO_OVERLAPS;
    }

    if !fits {
        go_back(start);
    }
    let first = parked_conflict[fence];
    if first.clearance > 0.0 {
        add_contact(first.contact);
    }
    lists.trail[0] = state.position;
    return end_move((traits & MEMORY) | select(0u, TURNED, fits), aimed.angles);
}
