// Allowed penetration: how deep a path may go into an obstacle without being stopped.
// Twin: `src/motion/penetration.rs`.

const GRAZE: f32 = 2.75;
const CORE: f32 = 8.0;

struct AllowedPenetration {
    sunk_share: f32,
    polygon_normal: vec3f,
    polygon_height: f32,
    only_buried: bool,
    box_depth: f32,
    box_normal: vec3f,
    ignores_boxes: bool,
}

fn is_buried(allowance: AllowedPenetration, apart: Separation, ulp: f32) -> bool {
    return allowance.sunk_share > 0.0 && -dot3(apart.nearest, allowance.polygon_normal) >= allowance.polygon_height - CORE * ulp;
}

fn is_open_face(allowance: AllowedPenetration, apart: Separation, ulp: f32) -> bool {
    return apart.on_face && (!is_buried(allowance, apart, ulp) || dot3(apart.normal, allowance.polygon_normal) > PARALLEL);
}

fn allowed_depth(allowance: AllowedPenetration, apart: Separation, ulp: f32) -> f32 {
    return GRAZE * ulp + sunk_depth(allowance, apart, ulp);
}

fn sunk_depth(allowance: AllowedPenetration, apart: Separation, ulp: f32) -> f32 {
    let share = select(allowance.sunk_share, 0.0, allowance.only_buried && !is_buried(allowance, apart, ulp));
    return max(min(share * apart.thickness, apart.thickness - CORE * ulp), 0.0);
}
