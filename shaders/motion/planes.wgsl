// The plane solver: clips a displacement against the contact planes that a mover touches.
// Twin: `src/motion/planes.rs`.

const MAX_PLANES: u32 = 8u;

// The normals are in `lists.planes`.
struct Planes {
    added: u32,
}

fn add_plane(planes: ptr<function, Planes>, normal: vec3f) {
    lists.planes[(*planes).added % MAX_PLANES] = normal;
    (*planes).added++;
}

fn nearest_free(planes: ptr<function, Planes>, wish: vec3f) -> vec3f {
    let count = min(planes.added, MAX_PLANES);
    var nearest = wish;
    var is_free = enters_none(count, wish, MAX_PLANES, MAX_PLANES);
    for (var index = 0u; index < count && !is_free; index++) {
        let normal = lists.planes[index];
        let inward = dot3(wish, normal);
        if inward < 0.0 {
            let rough = wish - normal * inward;
            nearest = rough - normal * dot3(rough, normal);
            is_free = enters_none(count, nearest, index, index);
        }
    }
    if is_free {
        return nearest;
    }

    var longest = vec3f(0.0);
    for (var second = 1u; second < count; second++) {
        for (var first = 0u; first < second; first++) {
            let crease = cross_units(lists.planes[first], lists.planes[second]);
            let length_squared = dot3(crease, crease);
            if length_squared > TINY * TINY {
                let along = crease * divide(dot3(wish, crease), length_squared);
                if dot3(along, along) > dot3(longest, longest) && enters_none(count, along, first, second) {
                    longest = along;
                }
            }
        }
    }
    return longest;
}

fn enters_none(count: u32, heading: vec3f, first: u32, second: u32) -> bool {
    var deepest = 0.0;
    for (var index = 0u; index < count; index++) {
        deepest = max(deepest, select(-dot3(heading, lists.planes[index]), 0.0, index == first || index == second));
    }
    return deepest <= 0.5 * TANGENT * max_norm(heading);
}
