// Reads the bearings that a batch's actors have taken.

fn bearing_of(entity: u32) -> Bearing {
    if movers[entity].request == 0u {
        return Bearing();
    }
    return answers[movers[entity].request - 1u].bearing;
}
