// A host's traces. Counterpart: `src/embed/requests.rs`.

alias Offer = HullcastTrace;

const OWN_FLAGS: u32 = SWEEP_HULL | USE_SHAPE;
const HAS_CONTACT_EVENTS: bool = false;

fn is_named_twice(entity: u32) -> bool {
    return false;
}

fn sweeps(offer: Offer) -> bool {
    return (offer.flags & OWN_FLAGS) != 0u;
}

fn is_in_range(offer: Offer) -> bool {
    return all_within(offer.start, WORLD_LIMIT) && all_within(offer.end, WORLD_LIMIT) && (offer.flags & OWN_FLAGS) != OWN_FLAGS;
}

fn request_of(offer: Offer) -> Request {
    return TraceRecord(tidy3(offer.start), offer.entity, tidy3(offer.end), filter_of(offer, select(USE_POLYGON, 0u, sweeps(offer))));
}

@compute @workgroup_size(LIGHT)
fn report(@builtin(global_invocation_id) id: vec3u) {
    if is_admitted(id.x) && (answers[id.x].status & FINISHED) != 0u {
        let outcome = answers[id.x];
        var result = done(id.x, outcome.status, outcome.passable, 1u);
        result.distance = outcome.distance;
        result.depth = outcome.depth;
        listed_contacts[id.x] = outcome.contact;
        results[id.x] = result;
    }
}
