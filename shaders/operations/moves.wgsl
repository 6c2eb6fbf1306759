// What the rounds need to know of a move. Counterpart: `src/operation.rs`.

alias Request = MoveRecord;

struct Answer {
    outcome: Outcome,
    contacts: array<ContactRecord, MAX_CONTACTS>,
}

fn swept_aabb_of(number: u32) -> Aabb {
    return move_aabb(entities[requests[number].entity], requests[number], batch.rules, batch.optimism);
}

fn goes_far(number: u32) -> bool {
    return is_long(entities[requests[number].entity].obb, abs(requests[number].relative) + abs(requests[number].absolute));
}

fn travel(number: u32) -> Outcome {
    let me = requests[number].entity;
    return run_move(entities[me].obb, entities[me].traits, requests[number], batch.rules);
}
