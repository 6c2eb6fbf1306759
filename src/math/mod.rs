//! The arithmetic that may reach a result.
//!
//! It is IEEE addition, subtraction, multiplication, division and square root, one rounding each,
//! which the twins in `shaders/math` reproduce bit for bit.

mod quaternion;
mod rotation;
mod scalar;
mod trigonometry;
mod vector;
pub mod wide;

pub use quaternion::axes_from_quaternion;
pub use rotation::*;
pub use scalar::*;
pub use trigonometry::*;
pub use vector::*;
