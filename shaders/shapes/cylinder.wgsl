// The upright cylinders as which two round hulls meet. Twin: `src/shapes/cylinder.rs`.

struct Cylinder {
    up: vec3f,
    radius: f32,
    half_height: f32,
}

fn are_round(hull: Obb, obstacle: Obb) -> bool {
    return (hull.shape & obstacle.shape & ROUND) != 0u;
}

fn cylinder_in(obb: Obb) -> Cylinder {
    let up = select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), (obb.shape & ROUND_ABOUT_Y) != 0u);
    let half = half_sizes(obb);
    return Cylinder(up, largest(flatten(half, up)), dot3(half, up));
}

fn cylinder_sum(hull: Obb, obstacle: Obb) -> Cylinder {
    let ours = cylinder_in(hull);
    let theirs = cylinder_in(obstacle);
    return Cylinder(ours.up, ours.radius + theirs.radius, ours.half_height + theirs.half_height);
}

fn round_extent(obb: Obb) -> vec3f {
    let own = cylinder_in(obb);
    let extent = flatten(vec3f(own.radius), own.up) + own.up * own.half_height;
    return select(obb.extent, max(obb.extent, extent), (obb.shape & ROUND) != 0u);
}

fn made_round(obb: Obb, centre: vec3f, bits: u32) -> Obb {
    var made = obb;
    made.shape |= bits;
    let own = cylinder_in(made);
    if bits != 0u {
        made.span = max(obb.span, length3(centre) + length3(vec3f(own.radius, own.half_height, 0.0)));
    }
    made.extent = round_extent(made);
    return made;
}

fn only_spins(before: Obb, after: Obb) -> bool {
    let about_y = before.axes[0].half == before.axes[2].half && all(before.axes[1].direction == after.axes[1].direction);
    let about_z = before.axes[0].half == before.axes[1].half && all(before.axes[2].direction == after.axes[2].direction);
    return (before.shape & ROUND) != 0u && select(about_z, about_y, (before.shape & ROUND_ABOUT_Y) != 0u);
}

fn cylinder_cylinder(hull: Obb, obstacle: Obb, apart: vec3f, ulp: f32) -> Separation {
    let sum = cylinder_sum(hull, obstacle);
    let level = flush3(flatten(apart, sum.up));
    let height = dot3(apart, sum.up);
    let distance = length3(level);
    let beside = distance - sum.radius;
    let above = abs(height) - sum.half_height;
    var normal = select(sum.up, -sum.up, height < -NEGLIGIBLE);
    if above <= beside {
        if distance < TINY {
            normal = square_to(sum.up);
        } else {
            normal = level * divide(1.0, distance);
        }
    }
    let gap = max(beside, above);
    let rival = min(beside, above);
    return Separation(normal, gap, vec3f(0.0), 0.0, gap - rival, rival < -TOUCHING * ulp);
}

fn cylinders_thickness(hull: Obb, obstacle: Obb, direction: vec3f) -> f32 {
    let sum = cylinder_sum(hull, obstacle);
    return sum.radius * length3(flush3(flatten(direction, sum.up))) + sum.half_height * abs(dot3(direction, sum.up));
}

fn cylinder_contact(hull: Obb, obstacle: Obb, apart: vec3f, normal: vec3f) -> vec3f {
    let own = cylinder_in(obstacle);
    if dot3(normal, own.up) == 0.0 {
        return normal * own.radius + own.up * min(max(dot3(apart, own.up), -own.half_height), own.half_height);
    }
    let share = divide(own.radius, max(cylinder_sum(hull, obstacle).radius, TINY));
    return flatten(apart, own.up) * share + normal * own.half_height;
}
