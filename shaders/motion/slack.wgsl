// How deep a path may go without being stopped. Twin: `src/motion/slack.rs`.

const GRAZE: f32 = 2.75;
const CORE: f32 = 8.0;

struct Slack {
    sunk_share: f32,
    polygon_normal: vec3f,
    polygon_height: f32,
    only_buried: bool,
    box_depth: f32,
    box_normal: vec3f,
    ignores_boxes: bool,
}

fn is_buried(slack: Slack, apart: Separation, step: f32) -> bool {
    return slack.sunk_share > 0.0 && -dot3(apart.nearest, slack.polygon_normal) >= slack.polygon_height - CORE * step;
}

fn is_open_face(slack: Slack, apart: Separation, step: f32) -> bool {
    return apart.on_face && (!is_buried(slack, apart, step) || dot3(apart.normal, slack.polygon_normal) > PARALLEL);
}

fn allowed_depth(slack: Slack, apart: Separation, step: f32) -> f32 {
    return GRAZE * step + sunk_depth(slack, apart, step);
}

fn sunk_depth(slack: Slack, apart: Separation, step: f32) -> f32 {
    let share = select(slack.sunk_share, 0.0, slack.only_buried && !is_buried(slack, apart, step));
    return max(min(share * apart.thickness, apart.thickness - CORE * step), 0.0);
}
