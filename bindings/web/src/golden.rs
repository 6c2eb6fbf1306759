//! Replays the crowd of `hullcast crowd --actors 1000 --steps 400 --seed 1`.

use std::rc::Rc;

use hullcast::demo::Figure;
use hullcast::demo::crowd::{Order, Recording, checksum};
use hullcast::demo::fixtures::cube;
use hullcast::glam::Vec3;
use hullcast::{Backend, Drive, EntityId, Error, Operations, Rotate, Settings, Walk, World};

use crate::gpu::Gpu;
use crate::processor::{Processor, Progress};

/// The checksum of where the actors end, on the GPU if there is one.
pub async fn replay(gpu: Option<&Rc<Gpu>>, progress: Progress<'_>) -> anyhow::Result<u64> {
    let Recording { level, fixtures, spots, steps } = Recording::golden()?;
    let mut world = World::with_settings(&level, Settings::on(Backend::Cpu))?;
    let cube = world.add_mesh(&cube()?)?;
    let platforms: Vec<EntityId> =
        fixtures.iter().map(|fixture| world.add(fixture.entity(cube))).collect::<Result<_, _>>()?;
    let actors: Vec<EntityId> =
        spots.iter().map(|&spot| world.add(Figure::BALL.at(spot))).collect::<Result<_, Error>>()?;
    let mut tops: Vec<Vec3> = fixtures.iter().map(|fixture| fixture.top).collect();

    let operations = Operations::DRIVES | Operations::ROTATIONS | Operations::WALKS;
    let mut processor = Processor::new(world, gpu, operations, progress).await?;
    let mut driven = processor.outbox(platforms.len())?;
    let mut turned = processor.outbox(actors.len())?;
    let mut walked = processor.outbox(actors.len())?;
    let rests: Vec<Walk> = actors.iter().map(|&id| Walk::new(id)).collect();
    let mut results = processor.run(&mut walked, &rests).await?;

    for (number, step) in steps.iter().enumerate() {
        progress("Replaying steps", number, steps.len());
        let drives: Vec<Drive> = (platforms.iter().zip(&step.tops))
            .filter(|&(id, top)| tops[id.index()] != *top)
            .map(|(&id, &top)| Drive::new(id).to(top))
            .collect();
        for result in processor.run(&mut driven, &drives).await? {
            tops[result.entity.index()] = result.position;
        }
        processor.set_seed(step.seed);
        let orders = || actors.iter().copied().zip(&step.orders);
        processor.run(&mut turned, &orders().map(rotation).collect::<Vec<Rotate>>()).await?;
        results = processor.run(&mut walked, &orders().map(walk).collect::<Vec<Walk>>()).await?;
    }
    Ok(checksum(results.iter().map(|result| result.position.to_array())))
}

fn rotation((id, order): (EntityId, &Order)) -> Rotate {
    Rotate::by(id, [order.turn, 0.0, 0.0])
}

fn walk((id, order): (EntityId, &Order)) -> Walk {
    Walk::new(id).absolute(order.stride).fall(order.fall)
}
