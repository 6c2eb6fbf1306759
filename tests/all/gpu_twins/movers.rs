//! Probes of glides and strides, in a world of one triangle and one box.

use hullcast::internals::footing::{FIRM, Feeler, Footing, NO_FOOTING, find_footing};
use hullcast::internals::move_state::{MoveState, begin_move};
use hullcast::internals::obstacle::{Obstacle, Search, Surroundings};
use hullcast::internals::overlap::{NO_OVERLAPS, Shortlist};
use hullcast::internals::*;

use super::{Input, Twin, up_of, vectors};

#[rustfmt::skip]
pub const TWINS: [Twin; 4] = [
    (
        "glide",
        "begin_move(input.hull.position);
        var slide = slide_along(input.delta, 3u, NO_OVERLAPS);
        slide.up = up_of(input);
        slide.min_z = 0.7;
        slide.manner = input.index % 8u;
        let halt = glide(ellipsoid_in(input.hull.obb), slide);
        return Output(state.position, halt.left, halt.ledge.point, halt.ledge.normal, vec3f(whole_number(state.contacts)));",
        |input| {
            let (mut state, hull) = (state_of(input), ellipsoid::ellipsoid_in(&input.hull.obb));
            let plain = glide::slide_along(input.delta, 3, &NO_OVERLAPS);
            let slide = glide::SlideSettings { up: up_of(input), min_z: 0.7, manner: input.index % 8, ..plain };
            let halt = glide::glide(input, &hull, &Shortlist::default(), &slide, &mut state);
            [state.position, halt.left, halt.ledge.point, halt.ledge.normal, Float3::splat(state.contacts.len() as f32)]
        },
    ),
    (
        "ground",
        "let up = up_of(input); let ground = ground_of(input); let wall = input.hull.obb.axes[0].direction;
        let along = along_ground(flatten(input.delta, up), ground, up);
        let gully = gully_floor(wall, input.triangle.normal, up, 0.3);
        return Output(along, wall_on_ground(wall, ground, up), gully, holding_normal(input.delta, along, wall, up, 0.3), vec3f());",
        |input| {
            let (up, ground, wall) = (up_of(input), ground_of(input), input.hull.obb.axes[0].direction);
            let along = ground::along_ground(flatten(input.delta, up), ground, up);
            let gully = ground::gully_floor(wall, input.triangle.normal, up, 0.3);
            vectors(&[along, ground::wall_on_ground(wall, ground, up), gully, ground::holding_normal(input.delta, along, wall, up, 0.3)])
        },
    ),
    (
        "footing",
        "let hull = ellipsoid_in(input.hull.obb); let up = up_of(input);
        let position = flush3(input.hull.position + input.delta * min(swept(input, false)[2].x, 0.5));
        let footing = find_footing(hull, Feeler(position, up, up, 0.7, dot3(position, up), false));
        return vectors(footing.point, footing.normal, vec3f(whole_number(footing.grip)));",
        |input| {
            let (hull, up) = (ellipsoid::ellipsoid_in(&input.hull.obb), up_of(input));
            let time = super::geometry::swept(input, obstacle::Solid::Triangle(&input.triangle))[2].x;
            let position = flush3(input.hull.position + input.delta * min(time, 0.5));
            let feeler = Feeler { position, toward: up, up, min_z: 0.7, limit: dot3(position, up), ignores_boxes: false };
            let footing = find_footing(input, &hull, &Shortlist::default(), &feeler);
            vectors(&[footing.point, footing.normal, Float3::splat(footing.grip as f32)])
        },
    ),
    (
        "stride",
        "let request = WalkRecord(input.delta, 0u, vec3f(), FilterRecord(), 0.7, 1.0, -1.0);
        let settings = walk_settings(ellipsoid_in(input.hull.obb), request, Rules(up_of(input), 0.0, 0u, 0.0, 0u, NONE));
        let at = input.hull.position;
        begin_move(at);
        begin_walker(settings, at, EVERYWHERE);
        let walker = &parked_walker[0];
        walker.ground.grip = FIRM;
        walker.ground.normal = ground_of(input);
        walker.ground.contact_normal = ground_of(input);
        begin_stride(settings);
        for (var halved = 0u; halved < input.index % 3u; halved++) { halve_stride(settings); }
        let slide = stage_slide(settings, NO_OVERLAPS);
        let rise = rise_to(settings, at, dot3(input.triangle.a, settings.up), input.ulp);
        let depth = snap_depth(settings, at, length3(slide.wish));
        return Output(slide.wish, slide.ground, rise, vec3f(depth, slide.step_limit, slide.step_reach), vec3f());",
        |input| {
            let request = WalkRecord { relative: input.delta, min_z: 0.7, fall: 1.0, step_height: -1.0, ..Default::default() };
            let rules = Rules { up: up_of(input), ..Default::default() };
            let settings = walk_settings::walk_settings(&ellipsoid::ellipsoid_in(&input.hull.obb), &request, &rules);
            let (at, mut state, normal) = (input.hull.position, state_of(input), ground_of(input));
            let mut walker = walker::begin_walker(&settings, at, aabb::EVERYWHERE);
            walker.ground = Footing { grip: FIRM, normal, contact_normal: normal, ..NO_FOOTING };
            stride::begin_stride(&mut walker, &settings, &state);
            (0..input.index % 3).for_each(|_| _ = stride::halve_stride(&mut walker, &settings, &mut state));
            let slide = walker::stage_slide(&walker, &settings, &state, &NO_OVERLAPS);
            let rise = walker::rise_to(&settings, at, dot3(input.triangle.a, settings.up), input.ulp);
            let depth = stride::snap_depth(&settings, at, length3(slide.wish));
            vectors(&[slide.wish, slide.ground, rise, float3(depth, slide.step_limit, slide.step_reach)])
        },
    ),
];

fn state_of(input: &Input) -> MoveState {
    let mut state = MoveState::default();
    begin_move(&mut state, input.hull.position);
    state
}

fn ground_of(input: &Input) -> Float3 {
    normalize3(up_of(input) + input.triangle.normal * 0.5)
}

impl Surroundings for Input {
    fn pool(&self) -> &[Triangle] {
        std::slice::from_ref(&self.triangle)
    }

    fn field(&self) -> &LevelField {
        &NO_FIELD
    }

    fn record(&self, _: u32) -> &EntityRecord {
        &self.other
    }

    fn placed(&self, _: u32) -> (Float3, &Obb) {
        (self.other.position, &self.other.obb)
    }

    fn pressure(&self, _: u32) -> u32 {
        0
    }

    fn search(&self, _: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        visit(Obstacle { entity: NONE, triangle: 0 });
        visit(Obstacle { entity: 0, triangle: NONE });
    }

    fn search_entity(&self, entity: u32, _: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        visit(Obstacle { entity, triangle: NONE });
    }

    fn pushed_within(&self, _: &aabb::Aabb, _: impl FnMut(u32)) {}
}
