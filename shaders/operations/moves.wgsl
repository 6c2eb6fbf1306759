// A batch of moves.

alias Request = MoveRecord;

struct Answer {
    outcome: Outcome,
    contacts: array<ContactRecord, MAX_CONTACTS>,
}

fn reach_of(number: u32) -> Bounds {
    return move_reach(entities[requests[number].entity], requests[number], batch.rules);
}

fn travel(number: u32) -> Outcome {
    return run_move(entities[requests[number].entity].obb, requests[number], batch.rules);
}
