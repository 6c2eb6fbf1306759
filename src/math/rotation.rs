//! Orientations as three axes. The platform's sine and cosine differ between systems, so these
//! are our own.

use super::{Float3, float3, tidy3};

/// Sine and cosine of an angle in degrees. Quarter turns are exact.
fn sine_cosine(degrees: f32) -> (f32, f32) {
    let within_turn: f32 = degrees % 360.0;
    let quarters: f32 = (within_turn / 90.0).round();
    let x: f32 = (within_turn - quarters * 90.0) * (std::f32::consts::PI / 180.0);
    let square: f32 = x * x;

    // Taylor series; within an eighth of a turn the terms left out are below the last bit.
    let series = |divisors: [f32; 4]| -> f32 {
        divisors.iter().rfold(0.0, |sum: f32, divisor: &f32| (sum + 1.0 / divisor) * square)
    };
    let sine: f32 = x + x * series([-6.0, 120.0, -5040.0, 362_880.0]);
    let cosine: f32 = 1.0 + series([-2.0, 24.0, -720.0, 40_320.0]);
    match quarters as i32 & 3 {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}

/// The columns of Rz(pan)·Ry(−tilt)·Rx(roll).
pub fn axes_from_angles([pan, tilt, roll]: [f32; 3]) -> [Float3; 3] {
    let (sin_pan, cos_pan): (f32, f32) = sine_cosine(pan);
    let (sin_tilt, cos_tilt): (f32, f32) = sine_cosine(tilt);
    let (sin_roll, cos_roll): (f32, f32) = sine_cosine(roll);
    let forward: Float3 = float3(cos_pan * cos_tilt, sin_pan * cos_tilt, sin_tilt);
    let left: Float3 = float3(-sin_pan, cos_pan, 0.0);
    let up: Float3 = float3(-cos_pan * sin_tilt, -sin_pan * sin_tilt, cos_tilt);
    [forward, left * cos_roll + up * sin_roll, up * cos_roll - left * sin_roll].map(tidy3)
}

/// The columns of a quaternion's rotation. Its length must not be zero, but need not be one.
pub fn axes_from_quaternion(quaternion: [f32; 4]) -> [Float3; 3] {
    let [x, y, z, w]: [f64; 4] = quaternion.map(f64::from);
    let scale: f64 = 2.0 / (x * x + y * y + z * z + w * w);
    [
        [1.0 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)],
        [scale * (x * y - z * w), 1.0 - scale * (x * x + z * z), scale * (y * z + x * w)],
        [scale * (x * z + y * w), scale * (y * z - x * w), 1.0 - scale * (x * x + y * y)],
    ]
    .map(|[x, y, z]: [f64; 3]| tidy3(float3(x as f32, y as f32, z as f32)))
}
