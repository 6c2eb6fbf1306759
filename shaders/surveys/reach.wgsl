// How far to look for the nearest few. Twin: `src/surveys/reach.rs`.

const SPARE_VISITS: u32 = 64u;
const NARROWEST: f32 = 0x1p-24f;

struct Reach {
    radius: f32,
    range: f32,
    patience: u32,
    visits: u32,
}

fn begin_reach(range: f32, most: u32) -> Reach {
    return Reach(range, range, select(SPARE_VISITS + 4u * most, NONE, most == NONE), 0u);
}

fn keeps_looking(reach: ptr<function, Reach>) -> bool {
    reach.visits++;
    return reach.visits <= reach.patience;
}

fn must_look_again(reach: ptr<function, Reach>, has_enough: bool) -> bool {
    let has_given_up = reach.visits > reach.patience;
    let is_done = !has_given_up && (has_enough || reach.radius >= reach.range);
    reach.radius = select(min(2.0 * reach.radius, reach.range), 0.25 * reach.radius, has_given_up);
    if !has_given_up || reach.radius <= NARROWEST * reach.range {
        reach.patience = NONE;
    }
    reach.visits = 0u;
    return !is_done;
}
