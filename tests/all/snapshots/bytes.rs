//! Stored bytes keep opening, and all others are refused and change nothing.

use hullcast::glam::Vec3;
use hullcast::{
    Backend, Entity, Error, Fault, Heights, Hull, Kind, Mesh, Settings, Snapshot, Subject, Trace,
    Up, World,
};
use xxhash_rust::xxh3::xxh3_64;

use super::game::{Game, level, world};

tests![
    the_sample_of_version_1_opens_whole,
    the_sample_of_version_2_opens_whole,
    damaged_and_foreign_bytes_are_named,
    another_level_or_other_settings_are_refused,
    forged_bytes_are_refused_or_make_a_world_that_runs,
];

/// It has every kind of entity, hull, shape and asset. It is never to be written again.
const SAMPLE: &[u8] = include_bytes!("../../version_1/snapshot.bin");

/// It has what version 2 added: terrain of oblong cells, around its origin. It stays as it is too.
const SAMPLE_2: &[u8] = include_bytes!("../../version_2/snapshot.bin");

/// Its magic word, its version and its checksum.
const HEADER: usize = 20;

fn fault_of<T: std::fmt::Debug>(result: Result<T, Error>) -> Fault {
    match result {
        Err(Error::Input { subject: Subject::Snapshot, fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

fn the_sample_of_version_1_opens_whole() {
    let (snapshot, mut world) = (Snapshot::from_bytes(SAMPLE).unwrap(), world(Backend::Cpu));
    world.restore(&snapshot).unwrap();
    let (ids, entities): (Vec<_>, Vec<Entity>) = world.entities().unzip();
    assert_eq!(ids.iter().map(|id| id.index()).collect::<Vec<_>>(), [0, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(entities[0], Entity::at([-150.0, -150.0, 16.0]).round().user_data(u64::MAX));
    assert_eq!(
        (entities[1].kind, entities[1].hull, entities[1].group),
        (Kind::Map, Hull::Frame(1), 31)
    );
    let depth = |x: f32| {
        world.trace(Trace::ray([x, 0.0, 99.0], [x, 0.0, -99.0])).unwrap().hit.unwrap().distance
    };
    assert_eq!([depth(-100.0), depth(105.0)], [79.0, 93.0]);
    assert_eq!(world.save().to_bytes(), SAMPLE);
    let [goal] = world.goals().collect::<Vec<_>>()[..] else { panic!("it has one goal") };
    world.set(ids[0], entities[0].position([-175.0, -150.0, 16.0])).unwrap();
    let step = world.steer(hullcast::Steer::new(ids[0], goal, 10.0, 1.0)).unwrap();
    assert!(
        (step.way.unwrap().length - 41.0).abs() < 0.1 && step.walk.position.x < -175.0,
        "{step:?}"
    );
    assert_eq!(world.add(Entity::at(Vec3::ZERO)).unwrap().index(), 1);
}

fn the_sample_of_version_2_opens_whole() {
    let (mut made, mut restored) = (world(Backend::Cpu), world(Backend::Cpu));
    let ramp = Heights::on_grid(&[[0.0, 8.0, 16.0]; 2], [16.0, 40.0], [-16.0, -20.0]).unwrap();
    let mesh = made.add_heights(&ramp).unwrap();
    made.add(Entity::new(Kind::Terrain, mesh, [100.0, -100.0, 20.0])).unwrap();
    assert_eq!((&made.save().to_bytes()[..], SAMPLE_2[8]), (SAMPLE_2, 2));

    restored.restore(&Snapshot::from_bytes(SAMPLE_2).unwrap()).unwrap();
    let depth = |x: f32, y: f32| {
        restored.trace(Trace::ray([x, y, 64.0], [x, y, -64.0])).unwrap().hit.unwrap().distance
    };
    let depths = Vec3::new(depth(86.0, -119.0), depth(114.0, -81.0), depth(114.0, -79.0));
    assert!(depths.abs_diff_eq(Vec3::new(43.0, 29.0, 64.0), 1e-4), "{depths}");
    assert_eq!(restored.save().to_bytes(), SAMPLE_2);
}

fn damaged_and_foreign_bytes_are_named() {
    for foreign in [&b""[..], b"hull", b"{\"level\": []}", &[0; 999]] {
        assert_eq!(fault_of(Snapshot::from_bytes(foreign)), Fault::NoSnapshot);
    }
    let later = [&SAMPLE[..8], &[3], &SAMPLE[9..]].concat();
    assert_eq!(fault_of(Snapshot::from_bytes(&later)), Fault::UnknownVersion(3));
    for place in 12..SAMPLE.len() {
        let flipped =
            [&SAMPLE[..place], &[SAMPLE[place] ^ 1 << (place % 8)], &SAMPLE[place + 1..]].concat();
        for bytes in [&flipped, &SAMPLE[..place]] {
            assert_eq!(fault_of(Snapshot::from_bytes(bytes)), Fault::Damaged);
        }
    }
    assert_eq!(fault_of(Snapshot::from_bytes(&[SAMPLE, &[0]].concat())), Fault::Damaged);
}

fn another_level_or_other_settings_are_refused() {
    let (snapshot, settings) = (Snapshot::from_bytes(SAMPLE).unwrap(), Settings::on(Backend::Cpu));
    let mut pushy = settings.clone();
    pushy.push_out *= 0.5;
    for (level, settings) in
        [(Mesh::new(), settings.clone()), (level(), pushy), (level(), settings.with_up(Up::Y))]
    {
        let mut world = World::with_settings(&level, settings).unwrap();
        assert_eq!(
            (fault_of(world.restore(&snapshot)), world.entity_count()),
            (Fault::OtherWorld, 0)
        );
    }
}

fn forged_bytes_are_refused_or_make_a_world_that_runs() {
    let (mut busy, mut game, mut random) =
        (world(Backend::Cpu), Game::default(), fastrand::Rng::with_seed(0));
    (0..20).for_each(|frame| drop(game.play(&mut busy, frame)));
    let (before, mut refusals) = (busy.save(), 0);
    for round in 0..4000 {
        let mut bytes = if round % 8 == 0 { SAMPLE_2 } else { SAMPLE }.to_vec();
        let place = random.usize(HEADER..bytes.len());
        bytes[place] = [0, 1, 0x7f, 0xff, random.u8(..)][random.usize(..5)];
        let seal = xxh3_64(&bytes[HEADER..]).to_le_bytes();
        bytes[HEADER - 8..HEADER].copy_from_slice(&seal);
        if Snapshot::from_bytes(&bytes).and_then(|forged| busy.restore(&forged)).is_err() {
            assert!(busy.save() == before);
            refusals += 1;
            continue;
        }
        let told =
            format!("{:?}", busy.contacts(hullcast::ContactQuery::new().margin(50.0)).unwrap());
        assert!(!told.contains("NaN"), "{place}");
        assert!(
            busy.trace(Trace::ray([-100.0, 0.0, 99.0], [105.0, 0.0, -9.0])).unwrap().hit.is_some()
        );
        busy.restore(&before).unwrap();
    }
    assert!((400..3600).contains(&refusals), "{refusals}");
}
