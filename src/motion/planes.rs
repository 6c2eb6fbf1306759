//! The plane solver: clips a displacement against the contact planes that a mover touches.
//! Twin: `shaders/motion/planes.wgsl`.

use super::sweep::TANGENT;
use crate::math::{Float3, TINY, cross_units, dot3, max_norm};

/// Three contacts make a corner, and one of them may be met again at a seam. A steep one adds a
/// second plane.
const MAX_PLANES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Planes {
    normals: [Float3; MAX_PLANES],
    /// How many planes were added. Past [`MAX_PLANES`], each replaces the oldest.
    pub added: usize,
}

#[inline]
pub fn add_plane(planes: &mut Planes, normal: Float3) {
    planes.normals[planes.added % MAX_PLANES] = normal;
    planes.added += 1;
}

/// The vector nearest to `wish` that enters no plane: itself, along a plane, along a crease, or
/// zero.
#[inline(always)]
pub fn nearest_free(planes: &Planes, wish: Float3) -> Float3 {
    let normals = &planes.normals[..planes.added.min(MAX_PLANES)];
    if enters_none(normals, wish, MAX_PLANES, MAX_PLANES) {
        return wish;
    }
    for (index, &normal) in normals.iter().enumerate() {
        let inward = dot3(wish, normal);
        if inward < 0.0 {
            // A second pass removes the rounding that a steep wish leaves in a short result.
            let rough = wish - normal * inward;
            let along = rough - normal * dot3(rough, normal);
            if enters_none(normals, along, index, index) {
                return along;
            }
        }
    }

    let mut longest = Float3::ZERO;
    for second in 1..normals.len() {
        for first in 0..second {
            let crease = cross_units(normals[first], normals[second]);
            let length_squared = dot3(crease, crease);
            if length_squared > TINY * TINY {
                let along = crease * (dot3(wish, crease) / length_squared);
                if dot3(along, along) > dot3(longest, longest)
                    && enters_none(normals, along, first, second)
                {
                    longest = along;
                }
            }
        }
    }
    longest
}

/// Skips the two planes that `heading` was made to follow. Stricter than a sweep, so that a
/// heading which passes here is not stopped by the same plane again.
#[inline]
fn enters_none(normals: &[Float3], heading: Float3, first: usize, second: usize) -> bool {
    let allowed = 0.5 * TANGENT * max_norm(heading);
    normals.iter().enumerate().all(|(index, &normal)| {
        index == first || index == second || -dot3(heading, normal) <= allowed
    })
}
