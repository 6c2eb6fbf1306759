//! Making an engine without waiting, compiling ahead, and siblings.

use hullcast::embed::{Capacity, Engine};
use hullcast::{Backend, Entity, Mesh, Move, Operations, Settings, World};
use pollster::block_on;

use super::host::Host;

tests![a_sibling_goes_on_from_a_world_with_the_shaders_of_a_warm_gpu];

fn a_sibling_goes_on_from_a_world_with_the_shaders_of_a_warm_gpu() {
    let host = Host::plain();
    let (empty, settings) = (Mesh::new(), Settings::on(Backend::Gpu));
    let first = block_on(Engine::new_async(&empty, settings, &host.device, &host.queue)).unwrap();
    let reports = |engine: &Engine| {
        let mut reports: Vec<(usize, usize)> = Vec::new();
        block_on(engine.warm_up(Operations::MOVES, |done, all| reports.push((done, all)))).unwrap();
        reports
    };
    let cold = reports(&first);
    let all = cold.len() - 1;
    assert!(all > 5 && cold.iter().copied().eq((0..=all).map(|done| (done, all))), "{cold:?}");

    let wall = Mesh::cuboid([100.0, -99.0, -99.0], [110.0, 99.0, 99.0]).unwrap();
    let mut world = World::new(&wall).unwrap();
    let actor = world.add(Entity::at([0.0; 3])).unwrap();
    let (start, request) = (world.save(), Move::new(actor).absolute([500.0, 0.0, 0.0]));
    let (want, checksum) = (world.move_batch(&[request]).unwrap().remove(0), world.checksum());
    world.restore(&start).unwrap();

    let mut sibling = first.sibling(world).unwrap();
    assert_eq!((sibling.backend().backend, reports(&sibling)), (Backend::Gpu, vec![(0, 0)]));
    let mut batch = sibling.batch(Capacity::new(1)).unwrap();
    host.run(|encoder| sibling.record(encoder, &mut batch, &[request])).unwrap();
    assert_eq!(host.results(&sibling, &batch).each, [Ok(want)]);
    host.catch_up(&mut sibling);
    assert_eq!(sibling.world().checksum(), checksum);
}
