//! A crowd that stays on the device, as in a renderer: a step moves no request or result over the bus.

use anyhow::Result;
use hullcast::demo::terrain::Actor;
use hullcast::{Entity, Mesh, Settings, Walk, World};

use super::timing::{self, Timing};

pub fn time(level: &Mesh, settings: &Settings, actors: &[Actor]) -> Result<Timing> {
    #[cfg(feature = "gpu")]
    if settings.backend == hullcast::Backend::Gpu {
        return super::device::time_walks(level, settings, actors);
    }
    let mut world = World::with_settings(level, settings.clone())?;
    let walk = |actor: &Actor| Ok(actor.walk(world.add(Entity::at(actor.start))?));
    let walks: Vec<Walk> = actors.iter().map(walk).collect::<Result<_>>()?;
    Ok(timing::time(&mut world, walks.len(), |world, results| {
        world.walk_batch_into(&walks, results)
    })?)
}
