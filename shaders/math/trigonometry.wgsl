// Sine, cosine and arc tangent, in degrees. Twin: `src/math/trigonometry.rs`.

const RADIANS_PER_DEGREE: f32 = 0.017453292;
const DEGREES_PER_RADIAN: f32 = 57.29578;
const ROUNDER: f32 = 12582912.0;
const SIXTEENTH_TURN: f32 = 0.41421357;

fn nearest_whole(x: f32) -> f32 {
    return (x + ROUNDER) - ROUNDER;
}

fn sine_cosine(degrees: f32) -> vec2f {
    let rounded = degrees * 0.011111111 + ROUNDER;
    let x = flush((degrees - (rounded - ROUNDER) * 90.0) * RADIANS_PER_DEGREE);
    let s = x * x;
    let sine = x + x * ((((2.7557319e-6 * s - 1.984127e-4) * s + 8.333334e-3) * s - 0.16666667) * s);
    let cosine = 1.0 + (((2.4801588e-5 * s - 1.3888889e-3) * s + 4.1666668e-2) * s - 0.5) * s;
    let quarters = bitcast<u32>(rounded);
    let pair = select(vec2f(sine, cosine), vec2f(cosine, -sine), (quarters & 1u) != 0u);
    return select(pair, -pair, (quarters & 2u) != 0u);
}

fn arc_tangent(y: f32, x: f32) -> f32 {
    let across = flush(y);
    let along = flush(x);
    let short = min(abs(across), abs(along));
    let long = max(max(abs(across), abs(along)), TINY);
    let is_diagonal = short > SIXTEENTH_TURN * long;
    let t = divide(select(short, short - long, is_diagonal), select(long, short + long, is_diagonal));
    let s = t * t;
    let tail = (((0.05882353 * s - 0.06666667) * s + 0.07692308) * s - 0.09090909) * s;
    let series = ((((tail + 0.11111111) * s - 0.14285715) * s + 0.2) * s - 0.33333334) * s;
    var angle = (t + t * series) * DEGREES_PER_RADIAN;
    angle = select(angle, angle + 45.0, is_diagonal);
    angle = select(angle, 90.0 - angle, abs(across) > abs(along));
    angle = select(angle, 180.0 - angle, along < 0.0);
    return flush(select(angle, -angle, across < 0.0));
}
