//! The way to a goal: its length against geometry, storeys, edges, doors and changes.

use hullcast::demo::drills::{SECONDS, SPEED, person};
use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Entity, Heights, Hull, Kind, Mesh, NavGrid, Settings, Steer, Up, World};

use super::{FLOOR, evacuate, goal_at, grid, level_of, people, steer_for, two_storeys};
use crate::scenes::{Dice, HOME, cpu_world};

tests![
    in_the_open_the_way_is_straight,
    round_a_wall_it_is_as_long_as_a_taut_string,
    a_gap_is_a_way_if_the_hull_fits,
    nobody_is_caught_at_a_door_at_any_angle_to_the_grid,
    nobody_wedges_in_a_funnel,
    a_crowd_takes_open_stairs_up_and_down_and_nobody_falls,
    nobody_is_caught_beside_stairs_at_any_angle_to_the_grid,
    nobody_is_jostled_off_a_plank,
    what_a_walk_cannot_climb_has_no_way,
    hills_are_crossed_and_a_bridge_too,
    each_takes_the_nearest_point_and_goals_change,
    at_a_shut_door_they_go_round_or_wait,
    furniture_is_walked_round,
    a_range_bounds_the_work,
    y_up_gives_the_same_ways,
    bad_goals_and_steps_are_refused,
];

fn in_the_open_the_way_is_straight() {
    let (mut dice, goal) = (Dice::new(0, HOME), vec3(1.1, -0.7, 0.0));
    let field = grid().flow_to(&cpu_world(&level_of(&[FLOOR])), [goal + Vec3::Z * 5.0]).unwrap();
    assert!(field.places()[0].distance(goal) < 1e-4);
    for from in
        (0..2000).map(|_| dice.point(9.0).with_z(0.0)).filter(|from| from.distance(goal) > 2.0)
    {
        let (heading, way) = field.way_from(from).unwrap();
        assert!(
            (way.length - from.distance(goal)).abs() < 0.1 + 0.03 * way.length,
            "{from} {way:?}"
        );
        assert!(heading.angle_between(goal - from).to_degrees() < 10.0, "{from} {heading}");
    }
}

fn round_a_wall_it_is_as_long_as_a_taut_string() {
    let mut world = cpu_world(&level_of(&[FLOOR, ([0.0, -10.0, 0.0], [0.01, 3.8, 2.0])]));
    let (goal, ids) =
        (goal_at(&mut world, [3.0, 0.0, 0.0]), people(&mut world, [-3.0, 0.0, 0.0], 1));
    let first = world.steer(Steer::new(ids[0], goal, SPEED, 0.0)).unwrap();
    assert!((10.0..10.7).contains(&first.way.unwrap().length), "{first:?}");
    let time = evacuate(&mut world, &ids, goal, SECONDS);
    assert!((9.7..10.6).contains(&(time * SPEED)), "{time}");
}

fn a_gap_is_a_way_if_the_hull_fits() {
    for shift in [0.0, 0.04, 0.09, 0.125, 0.17, 0.22] {
        for (width, fits) in [(0.38, false), (0.5, true)] {
            let walls = [
                ([0.0, -11.0, 0.0], [0.6, shift, 2.0]),
                ([0.0, shift + width, 0.0], [0.6, 11.0, 2.0]),
            ];
            let mut world = cpu_world(&level_of(&[FLOOR, walls[0], walls[1]]));
            let field = grid().flow_to(&world, [[3.0, 0.0, 0.0]]).unwrap();
            assert_eq!(field.way_from([-0.2, 5.0, 0.0]).is_some(), fits, "{width} at {shift}");
            if fits {
                let (goal, ids) =
                    (world.add_goal(&field).unwrap(), people(&mut world, [-3.0, -1.0, 0.0], 10));
                evacuate(&mut world, &ids, goal, SECONDS);
            }
        }
    }
}

fn nobody_is_caught_at_a_door_at_any_angle_to_the_grid() {
    for (seed, width) in
        (0..38_u8).chain([83, 105, 125]).flat_map(|seed| [(seed, 0.5), (seed, 0.6)])
    {
        let shift = (vec3(0.618, 0.414, 0.0) * f32::from(seed)).fract() * 0.25;
        let placed = |at: Vec3| at.rotate_z(f32::from(seed) * 0.0413) + shift;
        let floor = ([-6.0, -4.0, -1.0], [5.0, 4.0, 0.0]);
        let level = level_of(&[
            floor,
            ([0.0, -5.0, 0.0], [1.0, 0.0, 2.0]),
            ([0.0, width, 0.0], [1.0, 5.0, 2.0]),
        ]);
        let mut world = cpu_world(&crate::scenes::mapped(&level, placed));
        let goal = goal_at(&mut world, placed(Vec3::X * 4.0).into());
        let spot =
            |n: u8| placed(vec3(f32::from(n / 5) * 0.6 - 4.0, f32::from(n % 5) * 0.6 - 1.0, 0.0));
        let ids: Vec<_> = (0..15).map(|n| world.add(person(spot(n))).unwrap()).collect();
        evacuate(&mut world, &ids, goal, SECONDS);
    }
}

fn nobody_wedges_in_a_funnel() {
    for length in [1.0, 3.0, 7.0] {
        let mut level = level_of(&[FLOOR]);
        for side in [-1.0, 1.0] {
            let outline = [[0.0, 11.0], [0.0, 1.0], [length, 0.26], [length, 11.0]];
            for ends in outline.windows(2) {
                let corner = |end: usize, z| [ends[end][0], ends[end][1] * side, z];
                let wall = [corner(0, 0.0), corner(1, 0.0), corner(1, 2.0), corner(0, 2.0)];
                level.append(&Mesh::quad(wall).unwrap()).unwrap();
            }
        }
        let mut world = cpu_world(&level);
        let (goal, ids) =
            (goal_at(&mut world, [9.0, 0.0, 0.0]), people(&mut world, [-6.0, -1.2, 0.0], 40));
        assert!(evacuate(&mut world, &ids, goal, SECONDS) < 70.0);
    }
}

fn a_crowd_takes_open_stairs_up_and_down_and_nobody_falls() {
    for seconds in [0.01, SECONDS, 0.25] {
        for (from, to) in [(0.0, 3.0), (3.0, 0.0)] {
            let mut world = cpu_world(&two_storeys());
            let (goal, ids) =
                (goal_at(&mut world, [3.0, -3.0, to]), people(&mut world, [1.0, -4.0, from], 30));
            let time = evacuate(&mut world, &ids, goal, seconds);
            assert!((15.0..70.0).contains(&time), "{time}");
        }
    }
}

/// Low steps can be climbed from the side, but only here and there.
fn nobody_is_caught_beside_stairs_at_any_angle_to_the_grid() {
    for seed in [1, 2, 3, 4, 6, 7, 43, 49, 55, 64_u8] {
        let turn = if seed % 2 == 0 { 0.0 } else { f32::from(seed) * 0.37 };
        let shift = (vec3(0.618, 0.414, 0.0) * f32::from(seed)).fract() * 0.25;
        let placed = |at: Vec3| at.rotate_z(turn) + shift;
        for (from, to, seconds) in
            [(0.0, 3.0, 0.01), (0.0, 3.0, SECONDS), (3.0, 0.0, SECONDS), (3.0, 0.0, 0.25)]
        {
            let mut world = cpu_world(&crate::scenes::mapped(&two_storeys(), placed));
            let goal = goal_at(&mut world, placed(vec3(3.0, -3.0, to)).into());
            let ids = people(&mut world, placed(vec3(3.0, -2.0, from)).into(), 20);
            evacuate(&mut world, &ids, goal, seconds);
        }
    }
}

fn nobody_is_jostled_off_a_plank() {
    for angle in [0.0, 17.0, 45.0_f32] {
        let banks = [([-9.0, -4.0, -1.0], [-3.0, 4.0, 0.0]), ([3.0, -4.0, -1.0], [9.0, 4.0, 0.0])];
        let level = level_of(&[banks[0], banks[1], ([-3.0, -0.6, -0.1], [3.0, 0.6, 0.0])]);
        let turned = |at: Vec3| at.rotate_z(angle.to_radians());
        let mut world = cpu_world(&crate::scenes::mapped(&level, turned));
        let mut steers = Vec::new();
        for side in [-1.0, 1.0] {
            let goal = goal_at(&mut world, turned(Vec3::X * 7.0 * side).into());
            for n in 0..15_u8 {
                let spot =
                    turned(vec3(4.0 + 0.5 * f32::from(n / 5), f32::from(n % 5) - 2.0, 0.0) * -side);
                steers.push((
                    Steer::new(world.add(person(spot)).unwrap(), goal, SPEED, SECONDS),
                    side,
                ));
            }
        }
        let (steers, sides): (Vec<_>, Vec<_>) = steers.into_iter().unzip();
        for (result, side) in steer_for(&mut world, &steers, 70.0).iter().zip(sides) {
            let at = result.walk.position;
            assert!(at.z > -0.1 && at.dot(turned(Vec3::X)) * side > 4.0, "{angle}: {at}");
        }
    }
}

fn what_a_walk_cannot_climb_has_no_way() {
    let mut world = cpu_world(&level_of(&[FLOOR, ([2.0, -2.0, 0.0], [6.0, 2.0, 0.6])]));
    let (top, ids) = ([4.0, 0.0, 0.6], people(&mut world, [1.7, 0.0, 0.0], 1));
    let goal = goal_at(&mut world, top);
    let result = steer_for(&mut world, &[Steer::new(ids[0], goal, SPEED, SECONDS)], 1.0).remove(0);
    assert!(result.way.is_none() && result.walk.position.distance(vec3(1.7, 0.0, 0.0)) < 1e-4);

    let field = grid().step_height(0.7).flow_to(&world, [top]).unwrap();
    world.set_goal(goal, &field).unwrap();
    assert!(evacuate(&mut world, &ids, goal, SECONDS) < 2.0);
}

fn hills_are_crossed_and_a_bridge_too() {
    let mut world = cpu_world(&Mesh::new());
    let height = |i: u8, j: u8| {
        if i.abs_diff(10) < 9 { 0.4 * (f32::from(i) * 0.9).sin() * f32::from(j % 2) } else { 0.0 }
    };
    let rows: Vec<Vec<f32>> = (0..12).map(|j| (0..21).map(|i| height(i, j)).collect()).collect();
    let hills = world.add_heights(&Heights::new(&rows, 0.8).unwrap()).unwrap();
    let plank =
        world.add_mesh(&Mesh::cuboid([15.8, 3.0, -0.1], [20.2, 4.5, 0.05]).unwrap()).unwrap();
    for (kind, mesh, x) in
        [(Kind::Terrain, hills, 0.0), (Kind::Terrain, hills, 20.0), (Kind::Map, plank, 0.0)]
    {
        world.add(Entity::new(kind, mesh, [x, 0.0, 0.0])).unwrap();
    }
    let (goal, ids) =
        (goal_at(&mut world, [35.5, 1.0, 2.0]), people(&mut world, [0.4, 5.0, 0.0], 5));
    assert!(evacuate(&mut world, &ids, goal, SECONDS) < 34.0);
}

fn each_takes_the_nearest_point_and_goals_change() {
    let (mut world, mut grid) = (cpu_world(&level_of(&[FLOOR])), grid());
    let ends = [vec3(-6.0, 0.0, 0.0), vec3(6.1, 0.2, 0.0)];
    let goal = world.add_goal(&grid.flow_to(&world, ends).unwrap()).unwrap();
    let steers = [-1.0, 1.0]
        .map(|x| Steer::new(world.add(person(Vec3::X * x)).unwrap(), goal, SPEED, SECONDS));
    for (result, end) in steer_for(&mut world, &steers, 5.0).iter().zip(ends) {
        assert!(result.walk.position.distance(end) < 1e-3 && result.way.unwrap().length < 1e-3);
    }
    world.set_goal(goal, &grid.flow_to(&world, [[-6.0, 8.0, 0.0]]).unwrap()).unwrap();
    let result = steer_for(&mut world, &steers[..1], 3.0).remove(0);
    assert!(
        result.walk.position.distance(vec3(-6.0, 3.9, 0.0)) < 0.1
            && (result.pan - 90.0).abs() < 3.0,
        "{result:?}"
    );
}

fn at_a_shut_door_they_go_round_or_wait() {
    let walls = [(-11.0, -0.6), (0.6, 7.0), (8.2, 11.0)]
        .map(|(from, to)| ([0.0, from, 0.0], [0.2, to, 2.5]));
    let mut world = cpu_world(&level_of(&[&walls[..], &[FLOOR]].concat()));
    let leaf = world.add_mesh(&Mesh::cuboid([0.05, -0.6, 0.0], [0.15, 0.6, 2.2]).unwrap()).unwrap();
    let (mut grid, exit) = (grid(), [[4.0, 0.0, 0.0]]);
    let goal = world.add_goal(&grid.flow_to(&world, exit).unwrap()).unwrap();
    let mut update = |world: &mut World| {
        let field = grid.flow_to(world, exit).unwrap();
        world.set_goal(goal, &field).unwrap();
        field.way_from([-4.0, 0.0, 0.0]).unwrap().1
    };

    world.add(Entity::new(Kind::Map, leaf, Vec3::ZERO)).unwrap();
    let way = update(&mut world);
    assert!(!way.is_barred && way.length > 16.0, "{way:?}");
    let ids = people(&mut world, [-4.0, -1.0, 0.0], 10);
    evacuate(&mut world, &ids, goal, SECONDS);

    let far_door = world.add(Entity::new(Kind::Map, leaf, Vec3::Y * 7.6)).unwrap();
    let way = update(&mut world);
    assert!(way.is_barred, "{way:?}");
    let ids = people(&mut world, [-4.0, 6.0, 0.0], 10);
    let steers: Vec<_> = ids.iter().map(|&id| Steer::new(id, goal, SPEED, SECONDS)).collect();
    for result in steer_for(&mut world, &steers, 20.0) {
        assert!(
            (-2.5..0.0).contains(&result.walk.position.x) && result.way.unwrap().is_barred,
            "{result:?}"
        );
    }
    world.remove(far_door).unwrap();
    assert!(!update(&mut world).is_barred);
    evacuate(&mut world, &ids, goal, SECONDS);
}

fn furniture_is_walked_round() {
    let mut world = cpu_world(&level_of(&[FLOOR]));
    for (min, max) in
        [([0.0, -2.0], [0.5, 2.0]), ([-3.0, -2.0], [0.0, -1.5]), ([-3.0, 1.5], [0.0, 2.0])]
    {
        world
            .add(
                Entity::at(Vec3::ZERO)
                    .hull(Hull::custom([min[0], min[1], 0.0], [max[0], max[1], 1.0])),
            )
            .unwrap();
    }
    let (goal, ids) =
        (goal_at(&mut world, [4.0, 0.0, 0.0]), people(&mut world, [-1.5, -1.2, 0.0], 10));
    assert!(evacuate(&mut world, &ids, goal, SECONDS) < 20.0);
}

fn a_range_bounds_the_work() {
    let world = cpu_world(&level_of(&[([-900.0, -900.0, -1.0], [900.0, 900.0, 0.0])]));
    let field = grid().range(20.0).flow_to(&world, [Vec3::ZERO]).unwrap();
    assert!(!field.is_whole() && field.way_from([13.0, 13.0, 0.0]).is_some());
    assert_eq!(field.way_from([15.0, 15.0, 0.0]), None);
}

fn y_up_gives_the_same_ways() {
    let turn = |Vec3 { x, y, z }| vec3(x, z, -y);
    let settings = Settings::on(Backend::Cpu).with_up(Up::Y);
    let mut world =
        World::with_settings(&crate::scenes::mapped(&two_storeys(), turn), settings).unwrap();
    let walker =
        |at| Entity::at(at).hull(Hull::custom([-0.2, -0.9, -0.2], [0.2, 0.85, 0.2])).round();
    let field = NavGrid::new(walker(Vec3::ZERO)).flow_to(&world, [[3.0, 3.0, 3.0]]).unwrap();
    let upright = grid().flow_to(&cpu_world(&two_storeys()), [[3.0, -3.0, 3.0]]).unwrap();
    let (heading, way) = upright.way_from([1.0, -4.0, 0.0]).unwrap();
    let got = field.way_from([1.0, 0.9, 4.0]).unwrap();
    assert!(got.0.distance(turn(heading)) < 0.02 && (got.1.length - way.length).abs() < 0.1);
    let ids: Vec<_> =
        (0..8_u8).map(|n| world.add(walker(vec3(f32::from(n), 0.9, 4.0))).unwrap()).collect();
    let goal = world.add_goal(&field).unwrap();
    evacuate(&mut world, &ids, goal, SECONDS);
}

fn bad_goals_and_steps_are_refused() {
    let mut world = cpu_world(&level_of(&[FLOOR]));
    let sheet = Entity::at(Vec3::ZERO).hull(Hull::custom([0.0; 3], [1.0, 1.0, 0.0]));
    for (mut grid, point, cause) in [
        (grid(), [20.0, 0.0, 1.0], "point 1 of the goal: there is no ground"),
        (grid(), [f32::NAN; 3], "point 1 of the goal: the point"),
        (grid().range(-1.0), [0.0; 3], "goal: range"),
        (grid().min_up(2.0), [0.0; 3], "goal: the slope limit"),
        (NavGrid::new(sheet), [0.0; 3], "goal: a swept hull"),
    ] {
        let message = grid.flow_to(&world, [[0.0; 3], point]).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }

    let ([gone, goal], ids) =
        ([(); 2].map(|()| goal_at(&mut world, [0.0; 3])), people(&mut world, [3.0, 0.0, 0.0], 2));
    world.remove_goal(gone).unwrap();
    assert_eq!(goal_at(&mut world, [0.0; 3]).index(), gone.index());
    let good = Steer::new(ids[1], goal, SPEED, SECONDS);
    for (bad, cause) in [
        (Steer::new(ids[0], gone, SPEED, SECONDS), "goal 0 is not in this world"),
        (Steer::new(ids[0], goal, -1.0, SECONDS), "speed"),
        (Steer::new(ids[0], goal, SPEED, f32::NAN), "seconds"),
        (Steer::toward(ids[0], Vec3::INFINITY, SPEED, SECONDS), "the direction"),
        (Steer::new(ids[0], goal, SPEED, SECONDS).time_gap(-1.0), "time_gap"),
        (good, "its entity is already moved"),
    ] {
        let message = world.steer_batch(&[good, bad]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("steer 1: {cause}")), "{message}");
        assert_eq!(world.entity(ids[1]).unwrap(), person(vec3(3.0, 0.6, 0.0)));
    }
}
