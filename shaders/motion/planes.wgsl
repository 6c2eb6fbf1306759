// The planes a mover touches, and the way along them. Twin: `src/motion/planes.rs`.

const MAX_PLANES: u32 = 8u;

struct Planes {
    normals: array<vec3f, MAX_PLANES>,
    added: u32,
}

fn add_plane(planes: ptr<function, Planes>, normal: vec3f) {
    (*planes).normals[(*planes).added % MAX_PLANES] = normal;
    (*planes).added++;
}

fn nearest_free(planes: ptr<function, Planes>, wish: vec3f) -> vec3f {
    let count: u32 = min((*planes).added, MAX_PLANES);
    if enters_none(planes, wish, MAX_PLANES, MAX_PLANES) {
        return wish;
    }
    for (var index: u32 = 0u; index < count; index++) {
        let normal: vec3f = (*planes).normals[index];
        let inward: f32 = dot3(wish, normal);
        if inward < 0.0 {
            let rough: vec3f = wish - normal * inward;
            let along: vec3f = rough - normal * dot3(rough, normal);
            if enters_none(planes, along, index, index) {
                return along;
            }
        }
    }

    var longest: vec3f = vec3f(0.0);
    for (var second: u32 = 1u; second < count; second++) {
        for (var first: u32 = 0u; first < second; first++) {
            let crease: vec3f = cross_units((*planes).normals[first], (*planes).normals[second]);
            let length_squared: f32 = dot3(crease, crease);
            if length_squared > TINY * TINY {
                let along: vec3f = crease * divide(dot3(wish, crease), length_squared);
                if dot3(along, along) > dot3(longest, longest) && enters_none(planes, along, first, second) {
                    longest = along;
                }
            }
        }
    }
    return longest;
}

fn enters_none(planes: ptr<function, Planes>, heading: vec3f, first: u32, second: u32) -> bool {
    let allowed: f32 = 0.5 * TANGENT * magnitude(heading);
    for (var index: u32 = 0u; index < min((*planes).added, MAX_PLANES); index++) {
        if index != first && index != second && -dot3(heading, (*planes).normals[index]) > allowed {
            return false;
        }
    }
    return true;
}
