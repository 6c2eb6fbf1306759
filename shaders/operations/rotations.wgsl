// What the rounds need to know of a rotation. Counterpart: `src/operation.rs`.

const ROTATES: bool = true;

alias Request = RotateRecord;

struct Answer {
    outcome: Outcome,
    contacts: array<ContactRecord, MAX_CONTACTS>,
    // The pose that the request aims for. It is written before the first round, so that others can read
    // it as soon as the entity has landed.
    aimed: Pose,
}

fn swept_aabb_of(number: u32) -> Aabb {
    let request = requests[number];
    let entity = entities[request.entity];
    let aimed = aim(entity.obb, stances[request.entity], request, batch.rules.up);
    answers[number].aimed = aimed;
    return rotation_aabb(entity, aimed.obb, request);
}

fn goes_far(number: u32) -> bool {
    return false;
}

fn travel(number: u32) -> Outcome {
    let me = requests[number].entity;
    return run_rotation(entities[me].obb, entities[me].traits, answers[number].aimed, requests[number]);
}

fn aimed_hull(entity: u32) -> Obb {
    return answers[movers[entity].request - 1u].aimed.obb;
}

fn keep_rotation(number: u32) {
    if (answers[number].outcome.status & TURNED) != 0u {
        entities[requests[number].entity].obb = answers[number].aimed.obb;
        stances[requests[number].entity].angles = answers[number].aimed.angles;
    }
}
