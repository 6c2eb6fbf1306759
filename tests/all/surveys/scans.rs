//! Scans against a look at every entity in `f64`.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, EntityId, Filter, Hull, Kind, Mesh, Move, Scan, World};

use crate::scenes::{ROOM, at_each_site, cpu_world, floor, populate, with_floor};

tests![
    a_scan_lists_what_brute_force_does,
    the_nearest_few_are_the_start_of_the_whole_list,
    a_scan_follows_moves_and_removals,
    an_origin_far_from_its_hull_is_found,
    walls_and_doors_hide_and_actors_do_not,
    filters_choose_what_is_listed,
    bad_scans_are_refused,
    entities_are_listed_with_their_numbers,
];

fn found(world: &World, scan: Scan) -> Vec<EntityId> {
    world.scan(scan).unwrap().found.iter().map(|one| one.entity).collect()
}

fn a_scan_lists_what_brute_force_does() {
    at_each_site(2, |dice| {
        let (mut world, crowd) = (cpu_world(&Mesh::new()), dice.heap(ROOM, 400));
        let (ids, mut listed) = (populate(&mut world, &crowd), 0);
        for _ in 0..100 {
            let (from, range) = (dice.point(ROOM), dice.length(30.0, 900.0));
            let (toward, angle) = (dice.direction(), dice.between(10.0, 500.0).min(360.0));
            let got = world.scan(Scan::new(from, range).cone(toward * 3.0, angle)).unwrap().found;
            assert!(got.is_sorted_by_key(|one| (one.distance, one.entity)));
            for (id, entity) in ids.iter().zip(&crowd) {
                let way = entity.position.as_dvec3() - from.as_dvec3();
                let off = way.angle_between(toward.as_dvec3()).to_degrees();
                let mut excess = way.length() / f64::from(range) - 1.0;
                if angle < 360.0 {
                    excess = excess.max((off - f64::from(angle) / 2.0) / 1000.0);
                }
                match got.iter().find(|one| one.entity == *id) {
                    Some(one) => {
                        assert!(excess < 1e-5 && one.position == entity.position);
                        assert!((f64::from(one.distance) / way.length() - 1.0).abs() < 1e-6);
                    }
                    None => assert!(excess > -1e-5, "{excess}"),
                }
            }
            listed += got.len();
        }
        assert!(listed > 2000, "{listed}");
    });
}

fn the_nearest_few_are_the_start_of_the_whole_list() {
    at_each_site(1, |dice| {
        let mut world = cpu_world(&Mesh::new());
        let crowd = dice.heap(ROOM, 1500);
        populate(&mut world, &[&crowd[..], &[crowd[0]; 300]].concat());
        for round in 0..40 {
            let from = if round == 0 { crowd[0].position } else { dice.point(3.0 * ROOM) };
            let scan = Scan::new(from, dice.length(50.0, 90_000.0));
            let (all, most) = (found(&world, scan), dice.random.usize(1..40));
            assert_eq!(found(&world, scan.at_most(most)), all[..most.min(all.len())]);
        }
    });
}

fn a_scan_follows_moves_and_removals() {
    let mut world = cpu_world(&Mesh::new());
    let ids = populate(&mut world, &[0.0, 100.0, 200.0, 900.0].map(|x| Entity::at([x, x, 0.0])));
    let around = Scan::around(ids[0], 300.0);
    assert_eq!(found(&world, around), [ids[1], ids[2]]);
    world
        .move_entity(
            Move::new(ids[3])
                .absolute([-900.0, -950.0, 0.0])
                .filter(Filter::new().ignore_kind(Kind::Model)),
        )
        .unwrap();
    world.remove(ids[1]).unwrap();
    assert_eq!(found(&world, around), [ids[3], ids[2]]);
}

fn an_origin_far_from_its_hull_is_found() {
    let mut world = cpu_world(&Mesh::new());
    let far = world.add(Entity::at([0.0; 3]).hull(Hull::custom([900.0; 3], [910.0; 3]))).unwrap();
    assert_eq!(found(&world, Scan::new([5.0, 0.0, 0.0], 10.0)), [far]);
    assert_eq!(found(&world, Scan::new([905.0; 3], 100.0)), []);
}

fn walls_and_doors_hide_and_actors_do_not() {
    let mut world = cpu_world(&with_floor(&[([-110.0, -50.0, 0.0], [-100.0, 50.0, 90.0])]));
    let leaf = world.add_mesh(&Mesh::cuboid([-40.0, -2.0, -20.0], [40.0, 2.0, 60.0]).unwrap());
    let door = Entity::new(Kind::Map, leaf.unwrap(), [0.0, 150.0, 20.0]);
    let standing = [(50.0, 0.0), (100.0, 0.0), (-200.0, 0.0), (0.0, 250.0)];
    let ids = populate(&mut world, &standing.map(|(x, y)| Entity::at([x, y, 16.0])));
    let [door, on_the_floor] =
        [door, Entity::at([0.0, -280.0, 0.0])].map(|one| world.add(one).unwrap());
    let look = Scan::new([0.0, 0.0, 30.0], 400.0).in_sight();
    assert_eq!(found(&world, look), [ids[0], ids[1], door, on_the_floor]);
    let through = look.filter(Filter::new().ignore(door).ignore_level());
    assert_eq!(found(&world, through), [&ids[..], &[on_the_floor]].concat());
}

fn filters_choose_what_is_listed() {
    let mut world = cpu_world(&floor());
    let at = |x: f32| Entity::at(vec3(x, 0.0, 16.0));
    let sprite = Entity::new(Kind::Sprite, None, [40.0, 0.0, 16.0]);
    let ids =
        populate(&mut world, &[at(0.0).push(5.0), at(20.0).passable(), at(30.0).group(2), sprite]);
    let with = |filter| found(&world, Scan::around(ids[0], 99.0).filter(filter));
    assert_eq!(with(Filter::new()), ids[1..]);
    assert_eq!(with(Filter::new().ignore_content()), ids[2..]);
    assert_eq!(with(Filter::new().ignore_passable_models()), ids[2..]);
    assert_eq!(with(Filter::new().ignore_groups(1 << 2)), [ids[1], ids[3]]);
    assert_eq!(with(Filter::new().ignore_kind(Kind::Model)), [ids[3]]);
}

fn bad_scans_are_refused() {
    let mut world = cpu_world(&floor());
    let gone = world.add(Entity::at(Vec3::ZERO)).unwrap();
    world.remove(gone).unwrap();
    let good = Scan::new(Vec3::ZERO, 9.0);
    for (bad, cause) in [
        (Scan::new(Vec3::NAN, 9.0), "from"),
        (Scan::new(Vec3::ZERO, -1.0), "range"),
        (good.cone(Vec3::X, 361.0), "angle"),
        (good.cone(Vec3::ZERO, 90.0), "the direction is zero"),
        (good.at_most(0), "at_most"),
        (good.me(gone), "removed"),
    ] {
        let message = world.scan_batch(&[good, bad]).unwrap_err().to_string();
        assert!(message.starts_with("scan 1: ") && message.contains(cause), "{message}");
    }
}

fn entities_are_listed_with_their_numbers() {
    let mut world = cpu_world(&floor());
    let ids = populate(
        &mut world,
        &[7, 8, u64::MAX].map(|key| Entity::at(Vec3::Z * 99.0).user_data(key)),
    );
    world.remove(ids[1]).unwrap();
    world.move_entity(Move::new(ids[2]).absolute(Vec3::X)).unwrap();
    let listed: Vec<_> = world.entities().map(|(id, entity)| (id, entity.user_data)).collect();
    assert_eq!(listed, [(ids[0], 7), (ids[2], u64::MAX)]);
}
