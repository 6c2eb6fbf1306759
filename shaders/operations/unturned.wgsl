// For the operations that turn nothing.

const TURNS: bool = false;

fn aimed_hull(entity: u32) -> Obb {
    return entities[entity].obb;
}

fn keep_turn(number: u32) {}
