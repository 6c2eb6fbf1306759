//! A batch of drives equals its drives in turn, with the same bits on every back end and in a host's
//! encoder.

use hullcast::embed::{Capacity, Refusal, Request};
use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Backend, Drive, DriveResult, Entity, EntityId, Events, Filter, Hull, Kind, Mesh, MeshId,
    Settings, Walk, World,
};

use crate::embedding::host::Host;
use crate::loop_cap::Skips;
use crate::scenes::{Dice, HOME, assert_same_bits, cpu_world, populate, with_floor, world_on};

tests![
    a_batch_equals_its_drives_in_turn,
    the_gpu_agrees,
    rt_agrees,
    a_gpu_encoder_agrees,
    an_encoder_agrees_with_rt,
    the_gpu_checks_drives_from_a_buffer,
];

/// Docks with decks, doors and carts. Some of those reach into the next dock, and one pushes a row
/// that is far longer than any reach.
struct Harbour {
    level: Mesh,
    meshes: [Mesh; 2],
    dice: Dice,
}

const DOCKS: usize = 12;

impl Harbour {
    fn new() -> Self {
        let level = with_floor(&[([-900.0, 90.0, 0.0], [900.0, 99.0, 90.0])]);
        let deck = Mesh::cuboid([-45.0, -45.0, -6.0], [45.0, 45.0, 0.0]).unwrap();
        let door = Mesh::cuboid([0.0, -2.0, -5.0], [70.0, 2.0, 60.0]).unwrap();
        Self { level, meshes: [deck, door], dice: Dice::new(3, HOME) }
    }

    fn dock(number: usize) -> Vec3 {
        vec3((number % 4) as f32 * 330.0 - 700.0, (number / 4) as f32 * -400.0, 8.0)
    }

    /// The driven ones come first.
    fn entities(&mut self, meshes: [MeshId; 2]) -> Vec<Entity> {
        let mut all: Vec<_> = (0..DOCKS)
            .map(|number| match number % 3 {
                2 => Entity::at(Self::dock(number))
                    .hull(Hull::custom([-40.0, -30.0, -7.0], [40.0, 30.0, 0.0])),
                kind => Entity::new(Kind::Map, meshes[kind], Self::dock(number)),
            })
            .collect();
        all.push(Entity::new(Kind::Map, meshes[1], [-35.0, 140.0, 8.0]));
        all.extend((0..20).map(|place| Entity::at([0.0, 165.0 + 33.0 * place as f32, 16.0])));
        for (number, spot) in
            (0..DOCKS).flat_map(|n| [[20.0, 24.0], [-20.0, -5.0], [66.0, 40.0]].map(|s| (n, s)))
        {
            let half = vec3(self.dice.between(6.0, 14.0), self.dice.between(6.0, 14.0), 20.0);
            let actor = Entity::at(Self::dock(number) + vec3(spot[0], spot[1], 21.0));
            all.push(actor.hull(Hull::custom(-half, half)).group(self.dice.random.u8(..8)));
        }
        // Carts cannot push these.
        all.extend(
            (2..DOCKS)
                .step_by(3)
                .map(|n| Entity::at(Self::dock(n) + vec3(0.0, -60.0, 8.0)).push(1.0)),
        );
        all.into_iter().map(|entity| entity.events(Events::IMPACT)).collect()
    }

    fn world(&mut self, backend: Backend) -> (World, Vec<EntityId>) {
        let mut world = world_on(backend, &self.level);
        let meshes = self.meshes.each_ref().map(|mesh| world.add_mesh(mesh).unwrap());
        let ids = populate(&mut world, &self.entities(meshes));
        (world, ids)
    }

    fn drives(&mut self, ids: &[EntityId], step: u32) -> Vec<Drive> {
        let dice = &mut self.dice;
        let mut drives: Vec<_> = (0..DOCKS)
            .map(|number| {
                let haste = dice.random.choice([0.1, 0.1, 1.0, 5.0]).unwrap();
                let to = Self::dock(number) + dice.direction() * vec3(40.0, 40.0, 1.0) * haste;
                let angles =
                    dice.direction() * vec3(12.0, 0.0, if dice.one_in(3) { 2.0 } else { 0.0 });
                let drive = Drive::new(ids[number])
                    .filter(Filter::new().ignore_groups(dice.random.u32(..2) << 7));
                [
                    drive.to(to),
                    drive.facing((angles * haste).to_array()),
                    drive.to(to).facing(angles.to_array()),
                ][dice.random.usize(..3)]
            })
            .collect();
        if step % 4 == 3 {
            drives.push(Drive::new(ids[DOCKS]).to([-35.0, 150.0 + 4.0 * step as f32, 8.0]));
        }
        dice.random.shuffle(&mut drives);
        drives.truncate(if step % 5 == 4 { 1 } else { usize::MAX });
        drives
    }
}

fn falls(ids: &[EntityId]) -> Vec<Walk> {
    ids[DOCKS + 1..].iter().map(|&id| Walk::new(id).fall(20.0)).collect()
}

fn assert_same_entities(got: &World, want: &World, ids: &[EntityId]) {
    let entities = |world: &World| ids.iter().map(|&id| world.entity(id)).collect::<Vec<_>>();
    assert_same_bits(&entities(got), &entities(want));
}

fn assert_lively(log: &[DriveResult]) {
    assert!(log.iter().filter(|result| result.contact.is_some()).count() >= 2);
    assert!(log.iter().filter(|result| !result.events.is_empty()).count() >= 20);
    assert!(log.iter().any(|result| result.events.len() >= 15));
}

fn a_batch_equals_its_drives_in_turn() {
    let mut harbour = Harbour::new();
    let ((mut batched, ids), (mut serial, _)) =
        (harbour.world(Backend::Cpu), Harbour::new().world(Backend::Cpu));
    let mut log = Vec::new();
    for step in 0..40 {
        for world in [&mut batched, &mut serial] {
            world.set_seed(step);
            world.walk_batch(&falls(&ids)).unwrap();
        }
        let drives = harbour.drives(&ids, step);
        let results = batched.drive_batch(&drives).unwrap();
        let mut by_rank: Vec<_> = results.iter().zip(drives).collect();
        by_rank.sort_by_key(|(result, _)| result.turn);
        for (result, drive) in by_rank {
            assert_same_bits(&[result], &[&serial.drive(drive).unwrap()]);
        }
        assert_same_entities(&batched, &serial, &ids);
        log.extend(results);
    }
    assert_lively(&log);
}

fn the_gpu_agrees() {
    agrees(Backend::Gpu);
}

fn rt_agrees() {
    agrees(Backend::Rt);
}

fn agrees(backend: Backend) {
    let mut harbour = Harbour::new();
    let ((mut want, ids), (mut got, _)) =
        (harbour.world(Backend::Cpu), Harbour::new().world(backend));
    let mut log = Vec::new();
    for step in 0..40 {
        for world in [&mut got, &mut want] {
            world.set_seed(step);
            world.walk_batch(&falls(&ids)).unwrap();
        }
        let drives = harbour.drives(&ids, step);
        let results = got.drive_batch(&drives).unwrap();
        assert_same_bits(&results, &want.drive_batch(&drives).unwrap());
        log.extend(results);
        assert_same_entities(&got, &want, &ids);
    }
    assert_lively(&log);
}

fn a_gpu_encoder_agrees() {
    encoder_agrees(&Host::plain(), Backend::Gpu);
    encoder_agrees(&Host::plain(), Backend::Cpu);
}

fn an_encoder_agrees_with_rt() {
    encoder_agrees(&Host::generous(Backend::Rt), Backend::Rt);
}

fn encoder_agrees(host: &Host, backend: Backend) {
    let (mut harbour, mut twin) = (Harbour::new(), Harbour::new());
    let (mut want, ids) = harbour.world(Backend::Cpu);
    let mut engine = host.engine(&twin.level, Settings::on(backend));
    let meshes = twin.meshes.each_ref().map(|mesh| engine.add_mesh(mesh).unwrap());
    twin.entities(meshes).into_iter().for_each(|entity| _ = engine.add(entity).unwrap());
    let mut walked = engine.batch::<Walk>(Capacity::new(ids.len())).unwrap();
    // With one round, drives that are near each other are left over.
    let mut batches = [1, 8].map(|rounds| engine.batch(Capacity::new(99).rounds(rounds)).unwrap());
    let (mut log, mut skips) = (Vec::new(), Skips::at_most(8));
    for step in 0..24 {
        let (drives, driven) =
            (harbour.drives(&ids, step), &mut batches[usize::from(step % 3 > 0)]);
        engine.set_seed(step);
        want.set_seed(step);
        host.run(|encoder| {
            engine.record(encoder, &mut walked, &falls(&ids)).unwrap();
            engine.record(encoder, driven, &drives).unwrap();
        });
        want.walk_batch(&falls(&ids)).unwrap();
        let each = host.results(&engine, driven).each;
        // Such a batch is taken back whole, which the later steps confirm.
        if each.iter().all(|result| *result == Err(Refusal::Unfinished)) {
            skips.count_one();
            continue;
        }
        let got: Vec<_> = each.into_iter().map(Result::unwrap).collect();
        assert_same_bits(&got, &want.drive_batch(&drives).unwrap());
        log.extend(got);
    }
    host.catch_up(&mut engine);
    assert_same_entities(engine.world(), &want, &ids);
    assert_lively(&log);
}

fn the_gpu_checks_drives_from_a_buffer() {
    const WRITER: &str = "
        @group(0) @binding(0) var<storage, read_write> drives: array<HullcastDrive>;
        @compute @workgroup_size(1) fn write() {
            drives[0] = hullcast_drive(0u, vec3f(0.0, 0.0, 50.0), vec3f(0.0));
            drives[1] = hullcast_drive(HULLCAST_NONE, vec3f(0.0), vec3f(0.0));
            drives[2] = hullcast_drive(1u, vec3f(2e6), vec3f(0.0));
        }";
    let (host, level) = (Host::plain(), Mesh::new());
    let flat = Entity::at([0.0; 3]).hull(Hull::custom([-99.0, -99.0, -0.1], [99.0, 99.0, 0.0]));
    let entities = [flat, Entity::at([0.0, 0.0, 16.0])];
    let mut engine = host.engine(&level, Settings::on(Backend::Gpu));
    let ids = entities.map(|entity| engine.add(entity).unwrap());
    let mut driven = engine.batch::<Drive>(Capacity::new(3)).unwrap();
    let drives = host.storage(&[0; 3 * Drive::SIZE as usize]);
    host.run(|encoder| {
        host.kernel(WRITER, &[&drives]).record(encoder, 1);
        engine.record_buffer(encoder, &mut driven, drives.slice(..)).unwrap();
    });
    let mut want = cpu_world(&level);
    populate(&mut want, &entities);
    let lifted = want.drive(Drive::new(ids[0]).to([0.0, 0.0, 50.0])).unwrap();
    let got = host.results(&engine, &driven).each;
    assert_eq!(got, [Ok(lifted), Err(Refusal::NoEntity), Err(Refusal::OutOfRange)]);
    host.catch_up(&mut engine);
    assert_same_entities(engine.world(), &want, &ids);
    assert!(want.entity(ids[1]).unwrap().position.z > 65.9);
}
