// Chooses the courses of a batch of steered actors. It moves nobody. Counterpart: `src/cpu/steering.rs`.

alias Request = SteerRecord;
alias Answer = Course;

// The requests that earlier dispatches of this batch took.
@group(0) @binding(2) var<uniform> requests_before: u32;

@compute @workgroup_size(LIGHT)
fn take_bearings(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) {
        let request = requests[id.x];
        answers[id.x].bearing = take_bearing(batch.rules, request, entities[request.entity].position);
        movers[request.entity].request = id.x + 1u;
    }
}

@compute @workgroup_size(HEAVY)
fn choose_courses(@builtin(global_invocation_id) id: vec3u) {
    let number = requests_before + id.x;
    if is_admitted(number) {
        let request = requests[number];
        view = View(mover_sight(request.filtering, request.entity), 0u, NONE);
        let course = choose_course(batch.rules, request);
        // Others are reading the bearing, so it is not written again.
        answers[number].step = course.step;
        answers[number].turn = course.turn;
        answers[number].step_height = course.step_height;
        answers[number].min_z = course.min_z;
        answers[number].status = select(0u, course.status, loops_still_run());
    }
}

@compute @workgroup_size(LIGHT)
fn forget_bearings(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) {
        movers[requests[id.x].entity].request = 0u;
    }
}
