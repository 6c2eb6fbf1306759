// What recorded moves, walks, rotations and drives have in common. The file of each supplies `describe`.

const HAS_CONTACT_EVENTS: bool = !DRIVES;

// Runs before the commit, while the entities have their old poses.
@compute @workgroup_size(LIGHT)
fn report(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && has_landed(requests[id.x].entity) && (answers[id.x].outcome.status & FINISHED) != 0u {
        let outcome = answers[id.x].outcome;
        var result = done(id.x, outcome.status, outcome.passable, LISTED_CONTACTS);
        result.position = outcome.position;
        for (var index = 0u; index < result.contact_count; index++) {
            listed_contacts[result.first_contact + index] = answers[id.x].contacts[index];
        }
        describe(id.x, &result);
        results[id.x] = result;
    }
}
