//! Whoever stands on a driven entity goes along.

use hullcast::glam::{Quat, Vec3, vec3};
use hullcast::{Drive, Entity, Filter, Kind, Mesh, Orientation, Settings, Up, Walk, World};

use super::{Works, any_frames, shares};
use crate::characters::{PERSON, any_size, blocks};
use crate::scenes::{Dice, HOME, assert_near, at_each_site, cpu_world};

tests![
    a_rider_keeps_its_place_and_pans_with_the_deck,
    a_rider_stays_on_a_deck_that_tilts,
    a_rider_that_never_walks_is_not_lost,
    a_wall_holds_back_a_row_of_riders,
    a_ceiling_stops_the_lift_at_its_rider,
    a_stack_rides_as_one,
    a_bystander_a_jumper_and_an_ignored_actor_stay_behind,
    any_turn_goes_the_shortest_way,
    a_deck_turns_about_y_when_that_is_up,
];

fn deck(dice: &mut Dice, level: &Mesh) -> Works {
    Works::new(dice, level, [-6.0, -6.0, -0.3], [6.0, 6.0, 0.0])
}

fn a_rider_keeps_its_place_and_pans_with_the_deck() {
    at_each_site(12, |dice| {
        let (mut works, size) = (deck(dice, &Mesh::new()), any_size(dice));
        let spot = vec3(dice.between(-4.0, 4.0), dice.between(-4.0, 4.0), 0.0);
        let rider = works.add_standing(size, spot);
        let way = dice.direction() * dice.between(0.1, 60.0);
        let pan = if dice.one_in(3) { 0.0 } else { dice.between(-179.0, 179.0) };
        let frames = any_frames(dice);
        for share in shares(frames) {
            let result = works.drive(way * share, [pan * share, 0.0, 0.0]);
            assert_eq!((result.position, result.contact), (works.frame.point(way * share), None));
            assert_eq!(works.ground_of(rider, 1e-3), Some(Some(works.block)), "{works:?}");
        }
        let want = way + Quat::from_rotation_z(pan.to_radians()) * spot;
        let error = works.feet(rider).distance(want);
        assert!(error <= works.frame.rounding * (frames + 64) as f32 * 0.5, "{error}");
        let Orientation::Angles([got, 0.0, 0.0]) = works.world.entity(rider).unwrap().orientation
        else {
            panic!("it is no longer upright")
        };
        assert!((got - works.frame.pan - pan).abs() < 0.01, "{got} for {pan}");
        works.assert_all_clear(&[rider]);
    });
}

fn a_rider_stays_on_a_deck_that_tilts() {
    at_each_site(12, |dice| {
        let (mut works, size) = (deck(dice, &Mesh::new()), any_size(dice));
        let spot = vec3(dice.between(-3.0, 3.0), dice.between(-3.0, 3.0), 0.0);
        let rider = works.add_standing(size, spot);
        let angles =
            vec3(dice.between(-90.0, 90.0), dice.between(-25.0, 25.0), dice.between(-25.0, 25.0));
        for share in shares(any_frames(dice)) {
            assert_eq!(works.drive(Vec3::Z * -3.0 * share, (angles * share).into()).contact, None);
            works.assert_all_clear(&[rider]);
            assert_eq!(works.ground_of(rider, 1e-3), Some(Some(works.block)), "{works:?}");
        }
        let turn = Orientation::Angles(angles.into()).to_quat(Up::Z);
        let on_deck = turn.inverse() * (works.feet(rider) + Vec3::Z * 3.0);
        assert!(on_deck.distance(spot) < 0.6, "from {spot} to {on_deck}");
    });
}

fn a_rider_that_never_walks_is_not_lost() {
    at_each_site(1, |dice| {
        let mut works = deck(dice, &Mesh::new());
        let rider = works.add_standing(PERSON, Vec3::X);
        for frame in 0..=1000 {
            let height = 200.0 * (frame as f32 * 0.001 * std::f32::consts::PI).sin();
            works.drive(Vec3::Z * height, [0.0; 3]);
        }
        assert!(works.feet(rider).distance(Vec3::X) < 4.0 * works.frame.rounding);
    });
}

fn a_wall_holds_back_a_row_of_riders() {
    at_each_site(8, |dice| {
        let wall = blocks(&[([2.0, -9.0, 0.05], [3.0, 9.0, 3.0])]);
        let (mut works, size) = (deck(dice, &wall), any_size(dice));
        let riders = [1.0, -0.1, -1.2].map(|x| works.add_standing(size, Vec3::X * x));
        for share in shares(any_frames(dice)) {
            assert_eq!(works.drive(Vec3::X * 4.0 * share, [0.0; 3]).contact, None);
            works.assert_all_clear(&riders);
        }
        for (rider, place) in riders.into_iter().zip([1.0, 3.0, 5.0]) {
            let error = (works.feet(rider).x - (2.0 - place * size.x)).abs();
            assert!(error < 32.0 * works.frame.rounding, "{error}");
        }
    });
}

fn a_ceiling_stops_the_lift_at_its_rider() {
    at_each_site(8, |dice| {
        let ceiling = blocks(&[([-9.0, -9.0, 4.0], [9.0, 9.0, 4.01])]);
        let (mut works, size) = (deck(dice, &ceiling), any_size(dice));
        let rider = works.add_standing(size, Vec3::Y);
        let top = dice.between(4.0, 100.0);
        let results: Vec<_> = shares(any_frames(dice))
            .map(|share| works.drive(Vec3::Z * top * share, [0.0; 3]))
            .collect();
        assert_eq!(results.last().unwrap().blocked_by(), Some(rider));
        let error = (works.feet(works.block).z - (4.0 - 2.0 * size.y)).abs();
        assert!(error < 16.0 * works.frame.rounding, "{error}");
        works.assert_all_clear(&[rider]);
        assert_eq!(works.drive(Vec3::ZERO, [0.0; 3]).contact, None);
        assert!(works.feet(rider).z.abs() < 8.0 * works.frame.rounding);
    });
}

fn a_stack_rides_as_one() {
    at_each_site(4, |dice| {
        let (mut works, size) = (deck(dice, &Mesh::new()), any_size(dice));
        let spots = [0.0, 2.0, 4.0].map(|height| vec3(2.0, 0.0, height * size.y));
        let stack = spots.map(|spot| works.add_standing(size, spot));
        let way = dice.direction() * 20.0;
        assert_eq!(works.drive(way, [90.0, 0.0, 0.0]).contact, None);
        for (actor, spot) in stack.into_iter().zip(spots) {
            let error = works.feet(actor).distance(way + vec3(0.0, 2.0, spot.z));
            assert!(error < 64.0 * works.frame.rounding, "{error}");
        }
    });
}

fn a_bystander_a_jumper_and_an_ignored_actor_stay_behind() {
    let quay = blocks(&[([6.0, -9.0, -1.0], [9.0, 9.0, 0.0])]);
    let mut works = deck(&mut Dice::new(0, HOME), &quay);
    let actors = [6.3, 0.0, -2.0].map(|x| works.add_standing(PERSON, Vec3::X * x));
    works.world.walk(Walk::new(actors[1]).absolute(Vec3::Z * 0.5)).unwrap();
    let before = actors.map(|actor| works.feet(actor));
    let drive = Drive::new(works.block).to(works.frame.point(Vec3::Y));
    works.world.drive(drive.filter(Filter::new().ignore(actors[2]))).unwrap();
    assert_eq!(actors.map(|actor| works.feet(actor)), before);
}

/// Posts that never give way show where the arm has passed.
fn any_turn_goes_the_shortest_way() {
    at_each_site(10, |dice| {
        let (centre, unit) = (dice.site.centre, dice.site.unit);
        let (start, axis) = (dice.rotation(), dice.direction());
        let angle = dice.random.choice([40.0, 100.0, 150.0, 179.5f32]).unwrap().to_radians();
        let out = axis.any_orthonormal_vector() * 200.0 * unit;
        let mut world = cpu_world(&Mesh::new());
        let tip = start.inverse() * out;
        let bob =
            world.add_mesh(&Mesh::cuboid(tip - 8.0 * unit, tip + 8.0 * unit).unwrap()).unwrap();
        let arm =
            world.add(Entity::new(Kind::Map, bob, centre).orientation(start).push(0.0)).unwrap();
        let post = |share: f32| {
            let hull = hullcast::Hull::custom([-16.0 * unit; 3], [16.0 * unit; 3]);
            Entity::at(centre + Quat::from_axis_angle(axis, angle * share) * out)
                .hull(hull)
                .push(1.0)
        };
        world.add(post(-0.5)).unwrap();
        let ahead = world.add(post(0.6)).unwrap();
        let drive = Drive::new(arm).facing(Quat::from_axis_angle(axis, angle) * start);
        assert_eq!(world.drive(drive).unwrap().blocked_by(), Some(ahead));
        assert_eq!(world.entity(ahead).unwrap().position, post(0.6).position);
        world.remove(ahead).unwrap();
        assert_eq!(world.drive(drive).unwrap().contact, None);
        let turn = world.entity(arm).unwrap().orientation.to_quat(Up::Z);
        assert!((turn * tip).distance(Quat::from_axis_angle(axis, angle) * out) < 0.01 * unit);
    });
}

fn a_deck_turns_about_y_when_that_is_up() {
    let mut settings = Settings::y_up_metres();
    settings.backend = hullcast::Backend::Cpu;
    let mut world = World::with_settings(&Mesh::new(), settings).unwrap();
    let mesh = world.add_mesh(&Mesh::cuboid([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0]).unwrap()).unwrap();
    let disc = world.add(Entity::new(Kind::Map, mesh, [0.0; 3])).unwrap();
    let rider = world.add(Entity::at([2.0, 0.5, 0.0])).unwrap();
    world.drive(Drive::new(disc).facing([450.0, 0.0, 0.0])).unwrap();
    let rider = world.entity(rider).unwrap();
    assert_near(rider.position, [0.0, 0.5, -2.0]);
    assert_near(rider.orientation.to_quat(Up::Y) * Vec3::X, Vec3::NEG_Z);
}
