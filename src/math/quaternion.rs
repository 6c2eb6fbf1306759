//! Quaternions, which are turned into axes before any back end sees them.

use super::{Axes, float3, flush3};

/// The columns of a quaternion's rotation. Its length must not be zero, but need not be one.
pub fn axes_from_quaternion(quaternion: [f32; 4]) -> Axes {
    let [x, y, z, w] = quaternion.map(f64::from);
    let scale = 2.0 / (x * x + y * y + z * z + w * w);
    [
        [1.0 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)],
        [scale * (x * y - z * w), 1.0 - scale * (x * x + z * z), scale * (y * z + x * w)],
        [scale * (x * z + y * w), scale * (y * z - x * w), 1.0 - scale * (x * x + y * y)],
    ]
    .map(|[x, y, z]| flush3(float3(x as f32, y as f32, z as f32)))
}
