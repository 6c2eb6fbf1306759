// Scalar arithmetic: ULPs, flushing to zero, and stand-ins for zero and infinity.
// Twin: `src/math/scalar.rs`.
//
// Write plain `+`, `-` and `*` in any shader: `src/gpu/compile.rs` keeps drivers from fusing or
// reordering them. It rejects every inexact operation, except in functions whose names start with
// `estimate_`.

// A uniform that is always zero, though no compiler can know that.
//
// That also serves to *park* what is seldom needed: read from element `fence` of a private array of over
// 256 bytes, it stays in memory and leaves the registers to the exact tests. For the same reason no
// function returns from within a loop, which keeps a result alive through all the loops around it.
@group(0) @binding(0) var<uniform> fence: u32;

const TINY: f32 = 0x1p-40f;
const NEGLIGIBLE: f32 = 0x1p-100f;
const HUGE: f32 = 0x1p60f;
const EPSILON: f32 = 0x1p-23f;

fn flush(x: f32) -> f32 {
    return select(x, 0.0, abs(x) < TINY);
}

fn whole_number(count: u32) -> f32 {
    return bitcast<f32>(0x4b000000u | count) - 0x1p23f;
}

fn ulp_of(max_norm: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(max(max_norm, TINY)) & 0x7f800000u) * EPSILON;
}

// IEEE's correctly rounded quotient, so the CPU can use its own instruction. The driver's estimate
// is corrected by the exact remainder, which is small enough to survive wrapping at 32 bits.
// What would be a denormal is zero.
fn divide(numerator: f32, denominator: f32) -> f32 {
    let top_bits = bitcast<u32>(numerator);
    let bottom_bits = bitcast<u32>(denominator);
    let top = mantissa_of(top_bits);
    let bottom = mantissa_of(bottom_bits);
    let shift = 23u + u32(top < bottom);

    var quotient = estimate_quotient(top, shift, bottom);
    quotient += estimate_correction((top << shift) - quotient * bottom, bottom);
    let twice_remainder = 2 * bitcast<i32>((top << shift) - quotient * bottom);
    quotient += u32(twice_remainder > i32(bottom));
    quotient -= u32(twice_remainder < -i32(bottom));

    let exponent = exponent_of(top_bits) - exponent_of(bottom_bits) + 150 - i32(shift);
    let sign = (top_bits ^ bottom_bits) & 0x80000000u;
    let bits = sign | assemble(exponent, quotient);
    return bitcast<f32>(select(bits, 0u, exponent <= 0 || exponent_of(top_bits) == 0));
}

// IEEE's correctly rounded square root, by the same method.
fn square_root(x: f32) -> f32 {
    let exponent = exponent_of(bitcast<u32>(x));
    let mantissa = mantissa_of(bitcast<u32>(x));
    let shift = 24u - u32(exponent & 1);

    var root = estimate_root(mantissa, shift);
    root += estimate_correction((mantissa << shift) - root * root, 2u * root);
    let remainder = bitcast<i32>((mantissa << shift) - root * root);
    root = root + u32(remainder > i32(root)) - u32(remainder <= -i32(root));
    return bitcast<f32>(select(assemble((exponent + 127) >> 1u, root), 0u, exponent == 0));
}

fn exponent_of(bits: u32) -> i32 {
    return i32((bits >> 23u) & 0xffu);
}

fn mantissa_of(bits: u32) -> u32 {
    return (bits & 0x7fffffu) | 0x800000u;
}

// The mantissa's leading one carries into the exponent.
fn assemble(exponent: i32, mantissa: u32) -> u32 {
    return (bitcast<u32>(exponent - 1) << 23u) + mantissa;
}

fn estimate_quotient(top: u32, shift: u32, bottom: u32) -> u32 {
    return u32(f32(top) * f32(1u << shift) / f32(bottom));
}

fn estimate_root(mantissa: u32, shift: u32) -> u32 {
    return u32(sqrt(f32(mantissa) * f32(1u << shift)));
}

fn estimate_correction(remainder: u32, unit: u32) -> u32 {
    return bitcast<u32>(i32(f32(bitcast<i32>(remainder)) / f32(unit)));
}
