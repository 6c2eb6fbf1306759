//! The arithmetic that may reach a result.
//!
//! It is IEEE addition, subtraction, multiplication, division and square root, one rounding each,
//! which the twins in `shaders/math` reproduce bit for bit.

mod rotation;
mod scalar;
mod vector;

pub use rotation::{axes_from_angles, axes_from_quaternion};
pub use scalar::*;
pub use vector::*;
