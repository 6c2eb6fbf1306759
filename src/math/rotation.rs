//! Orientations, as angles and as three axes. Twin: `shaders/math/rotation.wgsl`.
//!
//! `up` is the world's y or z axis. The formulas are written for z.

use super::{Float3, arc_tangent, dot3, float3, flush3, length3, sine_cosine};

/// Where an entity's own x, y and z point in the world.
pub type Axes = [Float3; 3];

#[inline]
pub fn from_z_up(v: Float3, up: Float3) -> Float3 {
    if up.y > 0.0 { float3(v.x, v.z, -v.y) } else { v }
}

#[inline]
pub fn to_z_up(v: Float3, up: Float3) -> Float3 {
    if up.y > 0.0 { float3(v.x, -v.z, v.y) } else { v }
}

/// The columns of Rz(pan)·Ry(−tilt)·Rx(roll).
pub fn axes_from_angles(angles: Float3, up: Float3) -> Axes {
    let (sin_pan, cos_pan) = sine_cosine(angles.x);
    let (sin_tilt, cos_tilt) = sine_cosine(angles.y);
    let (sin_roll, cos_roll) = sine_cosine(angles.z);
    let forward = from_z_up(float3(cos_pan * cos_tilt, sin_pan * cos_tilt, sin_tilt), up);
    let side = from_z_up(float3(-sin_pan, cos_pan, 0.0), up);
    let over = from_z_up(float3(-cos_pan * sin_tilt, -sin_pan * sin_tilt, cos_tilt), up);
    let left = side * cos_roll + over * sin_roll;
    let top = over * cos_roll - side * sin_roll;
    if up.y > 0.0 { [forward, top, -left] } else { [forward, left, top] }.map(flush3)
}

/// Pan and roll from −180 to 180, and tilt from −90 to 90.
pub fn angles_from_axes(axes: &Axes, up: Float3) -> Float3 {
    let forward = to_z_up(axes[0], up);
    let left = to_z_up(if up.y > 0.0 { -axes[2] } else { axes[1] }, up);
    let top = to_z_up(if up.y > 0.0 { axes[1] } else { axes[2] }, up);
    let pan = arc_tangent(forward.y, forward.x);
    let tilt = arc_tangent(forward.z, length3(float3(forward.x, forward.y, 0.0)));
    // Near straight up the pan is mostly rounding. A roll measured from it makes up for that.
    let (sin_pan, cos_pan) = sine_cosine(pan);
    let side = float3(-sin_pan, cos_pan, 0.0);
    float3(pan, tilt, arc_tangent(-dot3(top, side), dot3(left, side)))
}

/// The rotation `inner`, and then `outer`.
pub fn compose(outer: &Axes, inner: &Axes) -> Axes {
    inner.map(|v| flush3(outer[0] * v.x + outer[1] * v.y + outer[2] * v.z))
}
