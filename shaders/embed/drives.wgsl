// A host's drives. Counterpart: `src/embed/requests.rs`.

alias Offer = HullcastDrive;

const OWN_FLAGS: u32 = TO_POSITION | TO_ANGLES;
const LISTED_CONTACTS: u32 = 1u;

fn is_in_range(offer: Offer) -> bool {
    return all_within(offer.position, WORLD_LIMIT) && all_within(offer.angles, LARGE_ANGLE);
}

fn request_of(offer: Offer) -> Request {
    return DriveRecord(tidy3(offer.position), offer.entity, tidy3(offer.angles), filter_of(offer, 0u));
}

fn describe(number: u32, result: ptr<function, HullcastResult>) {
    result.vector = answers[number].outcome.vector;
}
