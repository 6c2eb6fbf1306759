// Stands in for `rotations.wgsl` in the operations that rotate nothing.

const ROTATES: bool = false;

fn aimed_hull(entity: u32) -> Obb {
    return entities[entity].obb;
}

fn keep_rotation(number: u32) {}
