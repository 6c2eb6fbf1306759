// A host's moves. Counterpart: `src/embed/requests.rs`.

alias Offer = HullcastMove;

const OWN_FLAGS: u32 = GLIDE | KEEP_HEIGHT;
const LISTED_CONTACTS: u32 = MAX_CONTACTS;

fn is_in_range(offer: Offer) -> bool {
    return all_within(offer.relative, MAX_DISPLACEMENT)
        && all_within(offer.absolute, MAX_DISPLACEMENT)
        && all_within(vec3f(offer.min_up), 1.0)
        && is_up_to(offer.friction, 1.0);
}

fn request_of(offer: Offer) -> Request {
    return MoveRecord(
        tidy3(offer.relative),
        offer.entity,
        tidy3(offer.absolute),
        filter_of(offer, 0u),
        tidy(offer.min_up),
        tidy(offer.friction),
    );
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = answers[number].outcome.vector;
    result.distance = tidy(length3(result.position - entities[result.entity].position));
}
