//! 100 swinging doors in two worlds, one with ten times the triangles and crates of the other. The
//! outcome is the share of doorways that were shut.

use anyhow::Result;
use hullcast::glam::{Vec3, vec3};
use hullcast::{Entity, EntityId, Heights, Kind, Mesh, Trace, Up, World};

use crate::board::{Board, Run};
use crate::world_of;

const CELL: f32 = 64.0;
const DOORS: usize = 100;
const STEPS: usize = 900;

struct Town {
    world: World,
    doors: Vec<(EntityId, Entity)>,
    /// One ray through each doorway. These make the world catch up with the doors.
    rays: Vec<Trace>,
}

pub fn in_towns(board: &mut Board) {
    board.contest(
        "doors",
        &mut [
            ("100,000 triangles", &mut || Town::new(224)?.swing_doors()),
            ("1,000,000 triangles", &mut || Town::new(708)?.swing_doors()),
        ],
    );
}

impl Town {
    fn new(cells: usize) -> Result<Self> {
        let ground = Heights::new(&vec![vec![0.0; cells + 1]; cells + 1], CELL)?.to_mesh(Up::Z)?;
        let level = Mesh::from_triangles(ground.triangles().iter().copied())?;
        let mut world = world_of(&level, 1)?;
        let on_grid = |number: usize, across: usize| {
            let spacing = cells as f32 * CELL / across as f32;
            vec3((number % across) as f32, (number / across) as f32, 0.0) * spacing
        };
        for number in 0..(cells / 4).pow(2) {
            world.add(Entity::at(on_grid(number, cells / 4) + Vec3::Z * 16.0))?;
        }

        let leaf = world.add_mesh(&Mesh::cuboid([0.0, -2.0, 0.0], [48.0, 2.0, 80.0])?)?;
        let (mut doors, mut rays): (Vec<(EntityId, Entity)>, Vec<Trace>) = Default::default();
        for hinge in (0..DOORS).map(|number| on_grid(number, DOORS.isqrt())) {
            let door = Entity::new(Kind::Map, leaf, hinge);
            doors.push((world.add(door)?, door));
            rays.push(Trace::ray(hinge + vec3(24.0, -60.0, 50.0), hinge + vec3(24.0, 60.0, 50.0)));
        }
        Ok(Self { world, doors, rays })
    }

    fn swing_doors(&mut self) -> Result<Run> {
        self.world.trace_batch(&self.rays)?;
        let swing = |step: usize| -> Result<usize> {
            for &(id, door) in &self.doors {
                self.world.set(id, door.angles([(step % 90) as f32, 0.0, 0.0]))?;
            }
            let results = self.world.trace_batch(&self.rays)?;
            Ok(results.iter().filter(|result| result.hit.is_some()).count())
        };
        Run::of_queries(STEPS * DOORS, || (0..STEPS).map(swing).sum())
    }
}
