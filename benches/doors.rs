//! Times 100 swinging doors in two worlds, one with ten times the triangles and crates of the
//! other.

use std::time::{Duration, Instant};

use hullcast::glam::{Vec3, vec3};
use hullcast::{
    Backend, Entity, EntityId, Error, Heights, Kind, Mesh, MeshId, Settings, Trace, TraceResult,
    Up, World,
};

const CELL: f32 = 64.0;
const DOORS: usize = 100;
const STEPS: usize = 1000;

/// Each world's best of this many runs counts. They take turns, so that both share any noise.
const RUNS: usize = 9;

struct Town {
    world: World,
    triangles: usize,
    doors: Vec<(EntityId, Entity)>,
    /// One through each doorway. These make the world catch up with the doors.
    rays: Vec<Trace>,
}

fn main() -> Result<(), Error> {
    let mut towns: [Town; 2] = [Town::new(224)?, Town::new(708)?];
    let mut best: [Duration; 2] = [Duration::MAX; 2];
    for _ in 0..RUNS {
        for (town, best) in towns.iter_mut().zip(&mut best) {
            *best = town.swing_doors()?.min(*best);
        }
    }
    println!("{:>10}{:>10}{:>13}", "triangles", "entities", "ns per door");
    for (town, time) in towns.iter().zip(best) {
        let each: u128 = time.as_nanos() / (STEPS * DOORS) as u128;
        println!("{:10}{:10}{each:13}", town.triangles, town.world.entity_count());
    }
    Ok(())
}

impl Town {
    fn new(cells: usize) -> Result<Self, Error> {
        let level: Mesh =
            Heights::new(&vec![vec![0.0; cells + 1]; cells + 1], CELL)?.to_mesh(Up::Z)?;
        let mut settings: Settings = Settings::on(Backend::Cpu);
        settings.threads = 1;
        let mut world: World = World::with_settings(&level, settings)?;
        let on_grid = |number: usize, across: usize| -> Vec3 {
            let spacing: f32 = cells as f32 * CELL / across as f32;
            vec3((number % across) as f32, (number / across) as f32, 0.0) * spacing
        };
        for number in 0..(cells / 4).pow(2) {
            world.add(Entity::at(on_grid(number, cells / 4) + Vec3::Z * 16.0))?;
        }

        let leaf: MeshId = world.add_mesh(&Mesh::cuboid([0.0, -2.0, 0.0], [48.0, 2.0, 80.0])?)?;
        let (mut doors, mut rays): (Vec<(EntityId, Entity)>, Vec<Trace>) = Default::default();
        for hinge in (0..DOORS).map(|number: usize| on_grid(number, DOORS.isqrt())) {
            let door: Entity = Entity::new(Kind::Map, leaf, hinge);
            doors.push((world.add(door)?, door));
            rays.push(Trace::ray(hinge + vec3(24.0, -60.0, 50.0), hinge + vec3(24.0, 60.0, 50.0)));
        }
        Ok(Self { world, triangles: level.triangles().len(), doors, rays })
    }

    fn swing_doors(&mut self) -> Result<Duration, Error> {
        let start: Instant = Instant::now();
        for step in 0..STEPS {
            let pan: f32 = (step % 90) as f32;
            for &(id, door) in &self.doors {
                self.world.set(id, door.angles([pan, 0.0, 0.0]))?;
            }
            let results: Vec<TraceResult> = self.world.trace_batch(&self.rays)?;
            let is_shut = |result: &TraceResult| -> bool { result.hit.is_some() };
            assert!(
                (50.0..70.0).contains(&pan)
                    || results.iter().all(|result: &TraceResult| is_shut(result) == (pan < 60.0))
            );
        }
        Ok(start.elapsed())
    }
}
