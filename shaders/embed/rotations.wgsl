// A host's rotations. Counterpart: `src/embed/requests.rs`.

alias Offer = HullcastRotate;

const ABOUT_BOTH: u32 = ABOUT_WORLD | ABOUT_SELF;
const OWN_FLAGS: u32 = GLIDE | ABOUT_BOTH;
const LISTED_CONTACTS: u32 = 1u;

fn is_in_range(offer: Offer) -> bool {
    return all_within(offer.angles, LARGE_ANGLE) && (offer.flags & ABOUT_BOTH) != ABOUT_BOTH;
}

fn request_of(offer: Offer) -> Request {
    return RotateRecord(tidy3(offer.angles), offer.entity, filter_of(offer, IGNORE_CONTENT));
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = select(stances[result.entity].angles, answers[number].outcome.vector, (result.flags & HULLCAST_TURNED) != 0u);
}
