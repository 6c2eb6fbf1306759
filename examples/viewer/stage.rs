//! The engine, and everyone in it.

use fastrand::Rng;
use hullcast::demo::fixtures::{Fixtures, cube};
use hullcast::demo::level::Level;
use hullcast::embed::{Batch, Capacity, Engine};
use hullcast::glam::{Vec2, Vec3};
use hullcast::{Backend, Drive, Entity, Error, Settings, World};
use wgpu::CommandEncoder;

use crate::Arguments;
use crate::crowd::Crowd;
use crate::host::Host;
use crate::player::Player;

/// The fixtures have the first indices, then comes the player, and then the crowd.
pub struct Stage {
    pub engine: Engine,
    pub player: Player,
    pub crowd: Crowd,
    fixtures: Fixtures,
    driven: Batch<Drive>,
    steps: u32,
}

impl Stage {
    pub fn new(host: &Host, level: &Level, arguments: &Arguments) -> anyhow::Result<Self> {
        let mut engine = Engine::new(&level.mesh, Settings::default(), &host.device, &host.queue)?;
        let cube = engine.add_mesh(&cube()?)?;
        // The shader takes a fixture's colour from its group.
        let fixtures = Fixtures::new(level.fixtures.clone(), |fixture| {
            engine.add(fixture.entity(cube).group(fixture.role as u8))
        })?;

        let (start, spots) = find_spots(level, arguments)?;
        let player = Player::new(&mut engine, start)?;
        let first = engine.pose_count();
        for spot in spots {
            engine.add(Entity::at(spot))?;
        }
        let mut encoder = host.encoder();
        engine.update(&mut encoder)?;
        host.queue.submit([encoder.finish()]);
        let crowd = Crowd::new(host, &engine, first..engine.pose_count())?;
        let driven = engine.batch(Capacity::new(fixtures.all.len()).rounds(4))?;
        Ok(Self { engine, player, crowd, fixtures, driven, steps: 0 })
    }

    /// `direction` is where the player wants to go.
    pub fn step(&mut self, encoder: &mut CommandEncoder, direction: Vec2) -> Result<(), Error> {
        self.player.catch_up(&mut self.fixtures)?;
        self.engine.record(encoder, &mut self.driven, &self.fixtures.advance())?;
        self.steps = self.steps.wrapping_add(1);
        self.engine.set_seed(self.steps);
        self.player.step(&mut self.engine, encoder, direction)?;
        self.crowd.step(&mut self.engine, encoder)
    }
}

/// The player's spot, which is the nearest to the middle, and the crowd's spots.
fn find_spots(level: &Level, arguments: &Arguments) -> anyhow::Result<(Vec3, Vec<Vec3>)> {
    let mut survey = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
    Fixtures::install(&mut survey, level.fixtures.clone())?;
    let mut spots =
        arguments.scene.spots(&mut survey, level, arguments.actors + 1, &mut Rng::with_seed(0))?;
    anyhow::ensure!(spots.len() > 1, "only the player fits; try a larger --scale");
    let mean: Vec3 = spots.iter().map(|&spot| spot / spots.len() as f32).sum();
    let middle = level.focus.map_or(mean, |(middle, _)| middle);
    let distance = |place: &usize| spots[*place].distance(middle) as u32;
    let nearest: usize = (0..spots.len()).min_by_key(distance).unwrap_or_default();
    Ok((spots.remove(nearest), spots))
}
