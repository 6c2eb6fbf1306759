// Where an actor would go if it were alone. Twin: `src/steering/bearing.rs`.
//
// Requires: pool_row

const SAFE_STRIDE: f32 = 0.5;

fn full_stride(request: SteerRecord) -> f32 {
    return flush(request.speed * request.seconds);
}

fn take_bearing(rules: Rules, request: SteerRecord, position: vec3f) -> Bearing {
    if request.goal != NONE {
        var bearing = bearing_in(field_of_goal(rules.goals, request.goal), position, rules.up, full_stride(request));
        bearing.goal = request.goal;
        return bearing;
    }
    let heading = flush3(normalize3(flatten(request.toward, rules.up)));
    return Bearing(heading, 0.0, vec3f(0.0), select(0u, HAS_HEADING, max_norm(heading) > 0.0), NONE, full_stride(request));
}

fn bearing_in(field: u32, position: vec3f, up: vec3f, longest: f32) -> Bearing {
    let cell = pool_row(field, 0u).x;
    let here = to_z_up(position, up);
    let node = find_node(field, here);
    if node.flags == 0u {
        return Bearing();
    }
    let to_lead = flush3(vec3f(node.lead.xy - here.xy, 0.0));
    let distance = length3(to_lead);
    let line = flush3(vec3f(node.lead.xy - node.position.xy, 0.0));
    let way_left = flush(max((node.lead.z - length3(line)) + distance, 0.0));
    let is_at_goal = way_left < cell;
    let clearance = SAFE_STRIDE * cell * max(whole_number((node.flags & CLEARANCE) / CLEARANCE_UNIT), 1.0);
    let safe = select(clearance, HUGE, (node.flags & CLEARANCE) == CLEARANCE);
    let is_rough = (node.flags & IS_ROUGH) != 0u && !is_at_goal;
    let aim = select(to_lead, onto_line(line, line - to_lead, cell), is_rough);
    let stride = min(min(longest, safe), select(max(distance, cell), length3(aim), is_rough));
    let length = select(length3(aim), max(distance, stride), is_at_goal);
    let heading = flush3(from_z_up(aim * divide(1.0, max(length, TINY)), up));
    let flags = node.flags | HAS_HEADING | select(0u, IS_AT_GOAL, is_at_goal);
    return Bearing(heading, way_left, flush3(node.position - here), flags, 0u, stride);
}

fn onto_line(line: vec3f, place: vec3f, cell: f32) -> vec3f {
    let along = normalize3(line);
    let done = flush(dot3(place, along));
    let ahead = max(cell - 4.0 * length3(flush3(place - along * done)), 0.0);
    return flush3(along * max(done + ahead, 0.0) - place);
}
