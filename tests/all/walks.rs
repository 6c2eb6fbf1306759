//! What a walker climbs and what it does not, for any hull, speed, heading and place.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Entity, EntityId, Hull, Kind, Mesh, Walk, WalkResult, World};

use crate::guarantees::assert_free;
use crate::reference::Shape;
use crate::scenes::{
    Dice, ROOM, Site, assert_near, at_each_site, cpu_world, floor, ground, mapped, populate, quad,
    slope, with_floor,
};

tests![
    stairs_are_climbed_and_descended_on_the_ground,
    no_higher_step_is_climbed,
    a_step_with_a_slanted_front_counts_by_its_top,
    a_low_ceiling_keeps_it_off_a_step,
    whatever_stops_it_is_a_contact,
    bumps_in_the_ground_are_no_collisions,
    a_walkable_slope_is_stood_on_and_followed,
    a_steeper_slope_is_slid_off_and_never_climbed,
    the_seams_of_a_wall_are_no_steps,
    it_walks_along_a_wall_at_full_speed,
    it_jumps_falls_and_lands,
    polygon_entities_are_stepped_onto_and_boxes_are_not,
    a_pressing_crowd_climbs_nobody,
    the_lift_for_a_step_puts_nobody_on_a_box,
    no_walk_ends_in_or_beyond_anything,
];

/// A walker in a level that is given around the origin, and then panned and put at a site.
struct Track {
    world: World,
    id: EntityId,
    site: Site,
    turn: Quat,
    half: Vec3,
    /// Lengths that differ by less are the same, in the level's own unit.
    rounding: f32,
}

impl Track {
    /// The walker's sole starts over `start`, and falls to the ground.
    fn new(dice: &mut Dice, level: &Mesh, start: Vec3) -> Self {
        let site = dice.site;
        let turn = if dice.one_in(3) {
            Quat::IDENTITY
        } else {
            Quat::from_rotation_z(dice.between(0.0, 7.0))
        };
        let hulls = [
            Vec3::splat(16.0),
            vec3(32.0, 32.0, 24.0),
            vec3(10.0, 10.0, 36.0),
            vec3(24.0, 12.0, 8.0),
        ];
        let half = dice.random.choice(hulls).unwrap();
        let mut world = cpu_world(&mapped(level, |at| site.centre + turn * at * site.unit));
        let hull =
            Hull::custom((-half).with_z(0.0) * site.unit, half.with_z(2.0 * half.z) * site.unit);
        let walker = Entity::at(site.centre + turn * start * site.unit).hull(hull);
        let id = world.add(walker.angles([dice.between(0.0, 360.0), 0.0, 0.0])).unwrap();
        Self { world, id, site, turn, half, rounding: 32.0 * dice.step() / site.unit }
    }

    fn walk(&mut self, by: Vec3, fall: f32, step_height: f32) -> (Vec3, WalkResult) {
        let unit = self.site.unit;
        let request = Walk::new(self.id).absolute(self.turn * by * unit).fall(fall * unit);
        let result = self.world.walk(request.step_height(step_height * unit)).unwrap();
        (self.turn.inverse() * (result.position - self.site.centre) / unit, result)
    }

    fn settle(&mut self) -> Vec3 {
        self.walk(Vec3::ZERO, 300.0, 0.0).0
    }
}

fn speed(dice: &mut Dice) -> f32 {
    (dice.length(0.5, 120.0) / dice.site.unit).max(16.0 * dice.step() / dice.site.unit)
}

fn heading(dice: &mut Dice) -> Vec3 {
    vec3(1.0, if dice.one_in(2) { 0.0 } else { dice.between(-0.8, 0.8) }, 0.0)
}

fn stairs_are_climbed_and_descended_on_the_ground() {
    at_each_site(60, |dice| {
        let (riser, limit) = (dice.between(3.0, 18.0), dice.random.choice([1.0, 1.3]).unwrap());
        let tread = dice.between(1.1 * riser, 50.0).max(10.0);
        let step = |number: u8| {
            (
                [f32::from(number) * tread, -900.0, -9.0],
                [900.0, 900.0, f32::from(number + 1) * riser],
            )
        };
        let mut track =
            Track::new(dice, &with_floor(&[0, 1, 2, 3, 4, 5].map(step)), vec3(-50.0, 0.0, 1.0));
        let (by, fall) =
            (heading(dice) * speed(dice), dice.random.choice([0.0, 0.5, 8.0, 60.0]).unwrap());
        // Steps count from the feet, which are below the tread when a wide hull meets the next edge.
        let is_wide = track.half.truncate().max_element() > tread;
        let step_height = riser * if is_wide { 2.0 } else { limit } + track.rounding / 8.0;
        let mut at = track.settle();
        let walks = ((5.0 * tread + 100.0) / by.x).ceil() as usize;
        for (by, height) in [(by, 6.0 * riser), (-by, 0.0)] {
            for _ in 0..walks {
                let (next, result) = track.walk(by, fall, step_height);
                let case = format!(
                    "{riser} × {tread}, {by} from {at} to {next}, {} at {:?}",
                    track.half, dice.site
                );
                assert!(
                    result.ground.is_some_and(|ground| ground.normal.z > 0.999),
                    "in the air: {case}"
                );
                assert!(
                    (next - at - by).truncate().length() <= track.rounding + 1e-3,
                    "held up: {case}"
                );
                at = next;
            }
            assert!((at.z - height).abs() <= track.rounding, "{at} for {height}");
        }
    });
}

fn no_higher_step_is_climbed() {
    at_each_site(60, |dice| {
        let step_height = dice.between(0.0, 20.0);
        let height = step_height
            + 0.05
            + 48.0 * dice.step() / dice.site.unit
            + dice.between(0.0, 2.0).powi(4);
        let level = with_floor(&[([0.0, -999.0, -9.0], [900.0, 999.0, height])]);
        let mut track = Track::new(dice, &level, vec3(-50.0, 0.0, 1.0));
        let (by, fall) =
            (heading(dice) * speed(dice), dice.random.choice([0.0, 0.5, 8.0]).unwrap());
        track.settle();
        for _ in 0..(100.0 / by.x) as usize + 4 {
            let (at, result) = track.walk(by, fall, step_height);
            assert!(
                at.x < 0.0 && at.z.abs() <= track.rounding && result.ground.is_some(),
                "{height} over {step_height}, {by} to {at}, {} at {:?}",
                track.half,
                dice.site
            );
        }
    });
}

fn a_step_with_a_slanted_front_counts_by_its_top() {
    at_each_site(40, |dice| {
        let (height, is_low) =
            dice.random.choice([(5.0, true), (10.0, true), (15.0, false), (40.0, false)]).unwrap();
        let run = height * dice.between(0.05, 0.5);
        let across = |near: (f32, f32), far: (f32, f32)| {
            quad(
                [(near, -900.0), (far, -900.0), (far, 900.0), (near, 900.0)]
                    .map(|((x, z), y)| vec3(x, y, z)),
            )
        };
        let mut level = floor();
        let step = [across((0.0, 0.0), (run, height)), across((run, height), (900.0, height))];
        level.append(&Mesh::from_triangles(step.concat()).unwrap()).unwrap();
        let mut track = Track::new(dice, &level, vec3(-50.0, 0.0, 1.0));
        let by = heading(dice) * speed(dice);
        track.settle();
        let at =
            (0..(150.0 / by.x) as usize + 1).map(|_| track.walk(by, 4.0, 12.0).0).last().unwrap();
        assert_eq!(
            at.x > run,
            is_low,
            "{height} over {run}, {by} to {at}, {} at {:?}",
            track.half,
            dice.site
        );
    });
}

fn a_low_ceiling_keeps_it_off_a_step() {
    for (ceiling, climbs) in [(41.0, false), (42.5, true)] {
        let mut world = cpu_world(&with_floor(&[
            ([0.0, -99.0, 0.0], [900.0, 99.0, 10.0]),
            ([-99.0, -99.0, ceiling], [900.0, 99.0, 99.0]),
        ]));
        let id = world.add(Entity::at([-50.0, 0.0, 16.0])).unwrap();
        let request = Walk::new(id).absolute(Vec3::X * 3.0).fall(2.0);
        let result = (0..50).map(|_| world.walk(request).unwrap()).last().unwrap();
        assert!((result.position.x > 0.0) == climbs && result.ground.is_some(), "{result:?}");
    }
}

fn whatever_stops_it_is_a_contact() {
    for (height, min_up) in [(2.0, 0.7), (99.0, -1.0)] {
        let mut world = cpu_world(&with_floor(&[([0.0, -99.0, 0.0], [99.0, 99.0, height])]));
        let id = world.add(Entity::at([-20.0, 0.0, 16.0])).unwrap();
        let result = world
            .walk(Walk::new(id).absolute(Vec3::X * 15.0).step_height(1.0).min_up(min_up))
            .unwrap();
        assert!(result.position.x < -7.0 && result.contacts().len() == 1, "{result:?}");
    }
}

fn bumps_in_the_ground_are_no_collisions() {
    let bowl: [f32; 60] = std::array::from_fn(|column| 0.004 * (column as f32).powi(2));
    let mut world = cpu_world(&ground(&[bowl; 40], 2.0));
    let id = world.add(Entity::at([20.0, 40.0, 20.0])).unwrap();
    let start = world.walk(Walk::new(id).fall(9.0)).unwrap().position;
    let result = world.walk(Walk::new(id).absolute(Vec3::X * 16.0)).unwrap();
    assert!(result.position.x - start.x > 15.8 && result.contacts().is_empty(), "{result:?}");
}

fn a_walkable_slope_is_stood_on_and_followed() {
    at_each_site(40, |dice| {
        let degrees = dice.between(0.0, 45.0);
        let mut track = Track::new(dice, &slope(degrees), Vec3::Z * 60.0);
        let mut at = track.settle();
        assert!(at.truncate().length() <= track.rounding);
        for _ in 0..20 {
            assert_eq!(track.walk(Vec3::ZERO, dice.between(0.0, 50.0), 12.0).0, at);
        }
        let by = dice.direction().with_z(0.0).normalize() * speed(dice);
        for by in [by, by, -by, -by, -by] {
            let (next, result) = track.walk(by, 0.5, 12.0);
            let normal = result.ground.expect("it left the ground").normal;
            assert!((normal.z - degrees.to_radians().cos()).abs() < 1e-3);
            assert!(
                (next - at).dot(by) >= 0.45 * by.length_squared() - track.rounding * by.length()
            );
            at = next;
        }
    });
}

fn a_steeper_slope_is_slid_off_and_never_climbed() {
    at_each_site(40, |dice| {
        let degrees = dice.between(46.5, 88.0);
        let mut level = floor();
        level.append(&slope(degrees)).unwrap();
        let mut track =
            Track::new(dice, &level, vec3(100.0 / degrees.to_radians().tan() - 40.0, 0.0, 100.0));
        let (at, result) = (0..100).map(|_| track.walk(Vec3::ZERO, 4.0, 12.0)).last().unwrap();
        assert!(at.z.abs() <= track.rounding && result.ground.is_some(), "{degrees}: {at}");
        let by = heading(dice) * speed(dice);
        for _ in 0..((60.0 / by.x) as usize + 5) {
            let (at, result) = track.walk(by, 4.0, 12.0);
            assert!(
                at.z <= track.rounding && result.ground.is_some(),
                "{degrees}: {by} to {at}, {}",
                track.half
            );
        }
    });
}

fn bricks() -> Mesh {
    let brick = |number: u8| {
        let (row, column) = (f32::from(number / 12), f32::from(number % 12) - 6.0);
        (
            [0.0, 90.0 * column + 20.0 * row, 5.0 * row],
            [30.0, 90.0 * (column + 1.0) + 20.0 * row, 5.0 * (row + 1.0)],
        )
    };
    with_floor(&(0..168).map(brick).collect::<Vec<_>>())
}

fn the_seams_of_a_wall_are_no_steps() {
    let level = bricks();
    at_each_site(30, |dice| {
        let mut track = Track::new(dice, &level, vec3(-35.0, 0.0, 1.0));
        let by = heading(dice) * speed(dice).min(20.0);
        track.settle();
        for _ in 0..(30.0 / by.x) as usize + 10 {
            let (at, _) = track.walk(by, 1.0, 12.0);
            assert!(
                at.z.abs() <= track.rounding,
                "{by} to {at}, {} at {:?}",
                track.half,
                dice.site
            );
        }
    });
}

fn it_walks_along_a_wall_at_full_speed() {
    let mut world = cpu_world(&bricks());
    let id = world.add(Entity::at([-16.0, -300.0, 16.0])).unwrap();
    for step in 1..=80 {
        let result = world.walk(Walk::new(id).absolute([4.0, 7.0, 0.0]).fall(2.0)).unwrap();
        assert_near(result.position, [-16.0, -300.0 + 7.0 * step as f32, 16.0]);
        assert_eq!(
            result.contacts().iter().map(|contact| contact.normal).collect::<Vec<_>>(),
            [Vec3::NEG_X, Vec3::Z]
        );
    }
}

fn it_jumps_falls_and_lands() {
    let mut world = cpu_world(&with_floor(&[([-99.0, -99.0, 0.0], [0.0, 99.0, 50.0])]));
    let id = world.add(Entity::at([-50.0, 0.0, 66.0]).angles([90.0, 0.0, 0.0])).unwrap();
    for (request, end, is_grounded) in [
        (
            Walk::new(id).relative([5.0, 0.0, 0.0]).absolute(Vec3::Z * 9.0).fall(4.0),
            [-50.0, 5.0, 71.0],
            false,
        ),
        (Walk::new(id).fall(4.0), [-50.0, 5.0, 67.0], false),
        (Walk::new(id).fall(4.0), [-50.0, 5.0, 66.0], true),
        (Walk::new(id).fall(4.0).absolute(Vec3::X * 45.0), [-5.0, 5.0, 66.0], true),
        (
            Walk::new(id).fall(4.0).step_height(4.0).absolute(Vec3::X * 15.0),
            [10.0, 5.0, 50.0 + 156f32.sqrt()],
            true,
        ),
    ] {
        let result = world.walk(request).unwrap();
        assert_near(result.position, end);
        assert_eq!(result.ground.is_some(), is_grounded, "{result:?}");
    }
    let off_the_cliff = world.walk(Walk::new(id).fall(4.0).absolute(Vec3::X * 8.0)).unwrap();
    assert!(off_the_cliff.ground.is_none() && off_the_cliff.position.z > 50.0, "{off_the_cliff:?}");
}

fn polygon_entities_are_stepped_onto_and_boxes_are_not() {
    let pallet = |kind| {
        Entity::new(kind, None, Vec3::ZERO)
            .hull(Hull::custom([0.0, -99.0, 0.0], [400.0, 99.0, 6.0]))
    };
    for (entity, climbs) in [
        (pallet(Kind::Map), true),
        (pallet(Kind::Model).polygon(), true),
        (pallet(Kind::Model), false),
    ] {
        let mut world = cpu_world(&floor());
        let ids = populate(&mut world, &[entity, Entity::at([-50.0, 0.0, 16.0])]);
        let request = Walk::new(ids[1]).absolute(Vec3::X * 5.0).fall(2.0);
        let result = (0..30).map(|_| world.walk(request).unwrap()).last().unwrap();
        assert_near(result.position, if climbs { [100.0, 0.0, 22.0] } else { [-16.0, 0.0, 16.0] });
        assert_eq!(result.ground.unwrap().entity, climbs.then_some(ids[0]));
    }
}

fn a_pressing_crowd_climbs_nobody() {
    let mut world = cpu_world(&floor());
    let actor = |number: u8| {
        let (x, y) = (f32::from(number % 10) - 4.5, f32::from(number / 10) - 4.5);
        let height = if number.is_multiple_of(3) { 8.0 } else { 32.0 };
        Entity::at([x * 50.0, y * 50.0, 0.0])
            .hull(Hull::custom([-16.0, -16.0, 0.0], [16.0, 16.0, height]))
    };
    let ids = populate(&mut world, &(0..100).map(actor).collect::<Vec<_>>());
    for step in 0..100 {
        world.set_seed(step);
        let inward = |&id| {
            Walk::new(id)
                .absolute(world.entity(id).unwrap().position * -0.05)
                .fall(2.0)
                .step_height(20.0)
        };
        for result in world.walk_batch(&ids.iter().map(inward).collect::<Vec<_>>()).unwrap() {
            assert!(
                result.position.z < 0.01 && result.ground.unwrap().entity.is_none(),
                "{result:?}"
            );
        }
    }
}

fn the_lift_for_a_step_puts_nobody_on_a_box() {
    // Behind a thin kerb lies a mat that is a little lower, and is met as a box or as polygons.
    let mat = Entity::at(Vec3::ZERO).hull(Hull::custom([8.0, -99.0, 0.0], [200.0, 99.0, 5.9]));
    for (mat, is_crossed) in [(mat, false), (mat.polygon(), true)] {
        let mut world = cpu_world(&with_floor(&[([0.0, -99.0, 0.0], [1.0, 99.0, 6.0])]));
        let ids = populate(&mut world, &[mat, Entity::at([-12.5, 0.0, 16.0])]);
        let result = world.walk(Walk::new(ids[1]).absolute(Vec3::X * 16.0).fall(2.0)).unwrap();
        assert_eq!((result.position.x > 0.0, result.ground.unwrap().entity), (is_crossed, None));
    }
}

fn no_walk_ends_in_or_beyond_anything() {
    at_each_site(2, |dice| {
        let level = dice.room();
        let mut world = cpu_world(&level);
        let ids = populate(&mut world, &dice.free_crowd(&level, ROOM - 50.0, 60));
        let mut grounded = 0;
        for _ in 0..80 {
            let starts: Vec<_> = ids.iter().map(|&id| world.entity(id).unwrap().position).collect();
            let walk = |&id| {
                let by = dice.displacement(1.0, 300.0)
                    * if dice.one_in(8) { Vec3::ONE } else { vec3(1.0, 1.0, 0.0) };
                Walk::new(id)
                    .absolute(by)
                    .fall(dice.length(1.0, 200.0))
                    .step_height(dice.length(1.0, 60.0))
            };
            let results = world.walk_batch(&ids.iter().map(walk).collect::<Vec<_>>()).unwrap();
            grounded += results.iter().filter(|result| result.ground.is_some()).count();
            let shapes: Vec<_> =
                ids.iter().map(|&id| Shape::of(&world.entity(id).unwrap())).collect();
            for (number, (shape, &start)) in shapes.iter().zip(&starts).enumerate() {
                assert_free(shape, start, &level);
                assert!(
                    (shape.centre().as_vec3() - dice.site.centre).abs().max_element()
                        < ROOM * dice.site.unit
                );
                assert!(
                    shapes[..number]
                        .iter()
                        .all(|other| shape.box_gap(other) >= -2.0 * shape.box_epsilon(other))
                );
            }
        }
        assert!(grounded > 20 * ids.len());
    });
}
