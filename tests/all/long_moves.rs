//! Batches guess the reaches of long moves and falls. A wrong guess never shows in a result.

use hullcast::glam::{Vec3, vec3};
use hullcast::{Backend, Entity, EntityId, Filter, Move, Walk, World};

use crate::scenes::{Dice, HOME, assert_same_bits, populate, with_floor, world_on};

tests![a_batch_equals_its_requests_in_turn, the_gpu_agrees, rt_agrees];

/// Storeys with open edges, on which a third of the crowd ignores itself and some are passable.
fn tower(backend: Backend) -> (World, Vec<EntityId>) {
    let storeys =
        [100.0, 200.0, 300.0].map(|z| ([z - 500.0, -200.0, z], [300.0 - z, 200.0, z + 5.0]));
    let (mut world, mut dice) = (world_on(backend, &with_floor(&storeys)), Dice::new(0, HOME));
    let actor = |number: u8| {
        let actor = Entity::at(dice.point(200.0) + Vec3::Z * 220.0).group(number % 3);
        if number % 10 == 9 { actor.passable() } else { actor }
    };
    let ids = populate(&mut world, &(0..120).map(actor).collect::<Vec<_>>());
    (world, ids)
}

fn requests(dice: &mut Dice, ids: &[EntityId]) -> (Vec<Walk>, Vec<Move>) {
    let both = |&id: &EntityId| {
        let filter = Filter::new().ignore_groups(u32::from(id.index().is_multiple_of(3)));
        let walk = Walk::new(id).absolute(dice.displacement(1.0, 30.0).with_z(0.0)).fall(10_000.0);
        let leap = dice.displacement(20.0, 500.0) * vec3(0.3, 0.3, 1.0);
        (walk.filter(filter), Move::new(id).absolute(leap).glide().filter(filter))
    };
    ids.iter().map(both).unzip()
}

fn a_batch_equals_its_requests_in_turn() {
    let ((mut batched, ids), (mut serial, _)) = (tower(Backend::Cpu), tower(Backend::Cpu));
    let mut dice = Dice::new(1, HOME);
    for _ in 0..20 {
        let (walks, moves) = requests(&mut dice, &ids);
        let (walked, moved) =
            (batched.walk_batch(&walks).unwrap(), batched.move_batch(&moves).unwrap());
        let mut order: Vec<_> = (0..ids.len()).collect();
        order.sort_by_key(|&place| walked[place].turn);
        for &place in &order {
            assert_same_bits(&[&walked[place]], &[&serial.walk(walks[place]).unwrap()]);
        }
        for &place in &order {
            assert_same_bits(&[&moved[place]], &[&serial.move_entity(moves[place]).unwrap()]);
        }
    }
}

fn the_gpu_agrees() {
    agrees(Backend::Gpu);
}

fn rt_agrees() {
    agrees(Backend::Rt);
}

fn agrees(backend: Backend) {
    let ((mut got, ids), (mut want, _)) = (tower(backend), tower(Backend::Cpu));
    let mut dice = Dice::new(1, HOME);
    for _ in 0..6 {
        let (walks, moves) = requests(&mut dice, &ids);
        assert_same_bits(&got.walk_batch(&walks).unwrap(), &want.walk_batch(&walks).unwrap());
        assert_same_bits(&got.move_batch(&moves).unwrap(), &want.move_batch(&moves).unwrap());
    }
}
