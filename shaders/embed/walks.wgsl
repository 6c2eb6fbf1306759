// A host's walks. Counterpart: `src/embed/requests.rs`.

alias Offer = HullcastWalk;

const OWN_FLAGS: u32 = 0u;
const LISTED_CONTACTS: u32 = MAX_CONTACTS;

fn is_in_range(offer: Offer) -> bool {
    return all_within(offer.relative, MAX_DISPLACEMENT)
        && all_within(offer.absolute, MAX_DISPLACEMENT)
        && all_within(vec3f(offer.min_up), 1.0)
        && is_up_to(offer.fall, MAX_DISPLACEMENT)
        && (is_up_to(offer.step_height, WORLD_LIMIT) || takes_usual_step(offer));
}

fn takes_usual_step(offer: Offer) -> bool {
    return bitcast<u32>(offer.step_height) == bitcast<u32>(HULLCAST_USUAL_STEP);
}

fn request_of(offer: Offer) -> Request {
    return WalkRecord(
        tidy3(offer.relative),
        offer.entity,
        tidy3(offer.absolute),
        filter_of(offer, 0u),
        tidy(offer.min_up),
        tidy(offer.fall),
        tidy(offer.step_height),
    );
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    if (result.flags & HULLCAST_GROUNDED) != 0u {
        let ground = answers[number].contacts[result.contact_count];
        result.vector = ground.normal;
        result.ground_entity = ground.entity;
        result.ground_triangle = ground.triangle;
    }
}
