// The separating axis test (SAT) of two oriented boxes. Twin: `src/shapes/box_box.rs`.

struct Widest {
    normal: vec3f,
    gap: f32,
    score: f32,
    rival: f32,
}

fn box_box(hull: Obb, obstacle: Obb, apart: vec3f, ulp: f32) -> Separation {
    if are_round(hull, obstacle) {
        return cylinder_cylinder(hull, obstacle, apart, ulp);
    }
    var widest = Widest(vec3f(0.0), -HUGE, -HUGE, -HUGE);
    let margin = FACE_MARGIN * ulp;
    var share_an_axis = false;
    var our_axes = hull.axes;
    var their_axes = obstacle.axes;
    for (var index = 0u; index < 3u; index++) {
        let theirs = their_axes[0];
        let ours = our_axes[0];
        their_axes = next_axis_first(their_axes);
        our_axes = next_axis_first(our_axes);
        if all(ours.direction == theirs.direction) {
            share_an_axis = true;
            try_axis(&widest, theirs.direction, apart, theirs.half + ours.half, 0.0);
            continue;
        }
        try_axis(&widest, theirs.direction, apart, theirs.half + obb_thickness(hull, theirs.direction), 0.0);
        try_axis(&widest, ours.direction, apart, ours.half + obb_thickness(obstacle, ours.direction), margin);
    }
    if !share_an_axis {
        try_edge_pairs(&widest, hull, obstacle, apart, margin);
    }
    return Separation(widest.normal, widest.gap, vec3f(0.0), 0.0, widest.gap - widest.rival, widest.rival < -TOUCHING * ulp);
}

// An index known only at run time would move the axes out of registers.
fn next_axis_first(axes: array<Axis, 3>) -> array<Axis, 3> {
    return array<Axis, 3>(axes[1], axes[2], axes[0]);
}

fn box_gap_along(hull: Obb, obstacle: Obb, apart: vec3f, normal: vec3f) -> f32 {
    return dot3(apart, normal) - joint_thickness(hull, obstacle, normal);
}

fn joint_thickness(hull: Obb, obstacle: Obb, direction: vec3f) -> f32 {
    if are_round(hull, obstacle) {
        return cylinders_thickness(hull, obstacle, direction);
    }
    return obb_thickness(hull, direction) + obb_thickness(obstacle, direction);
}

fn try_edge_pairs(widest: ptr<function, Widest>, hull: Obb, obstacle: Obb, apart: vec3f, margin: f32) {
    var ours = hull.axes;
    var theirs = obstacle.axes;
    for (var pair = 1u; pair <= 9u; pair++) {
        let across = cross_units(ours[0].direction, theirs[0].direction);
        let length_squared = dot3(across, across);
        if length_squared > TINY {
            let axis = across * divide(1.0, square_root(length_squared));
            try_axis(widest, axis, apart, obb_thickness(hull, axis) + obb_thickness(obstacle, axis), margin);
        }
        theirs = next_axis_first(theirs);
        if pair % 3u == 0u {
            ours = next_axis_first(ours);
        }
    }
}

fn try_axis(widest: ptr<function, Widest>, axis: vec3f, apart: vec3f, reach: f32, handicap: f32) {
    let distance = dot3(apart, axis);
    let gap = abs(distance) - reach;
    let wins = gap - handicap > (*widest).score;
    if abs(dot3(axis, (*widest).normal)) < PARALLEL {
        (*widest).rival = max((*widest).rival, select(gap, (*widest).gap, wins));
    }
    if wins {
        (*widest).score = gap - handicap;
        (*widest).gap = gap;
        (*widest).normal = select(axis, -axis, distance < -NEGLIGIBLE);
    }
}
