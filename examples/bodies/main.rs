//! Drops a thousand bodies into the built-in town. The engine finds their contacts, and a small
//! solver does the rest.

mod body;
mod constraint;
mod drops;
mod picture;
mod solver;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use hullcast::demo::level::Level;
use hullcast::demo::options::Engine;
use hullcast::demo::town::town;
use hullcast::glam::Vec3;
use hullcast::{ContactQuery, Filter, Hit, Kind, Manifold, Settings, Trace, World};

use body::Body;
use drops::STACK;
use solver::{STEP, Solver};

/// No point of a body at rest is faster, in units a second. A metre is 32.
const AT_REST: f32 = 0.5;
const MAX_STEPS: u32 = 3600;

#[derive(Parser)]
struct Arguments {
    /// Draw the end into this PNG file.
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    engine: Engine,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut level = town(0)?;
    let mut world = arguments.engine.world(&level.mesh, Settings::default())?;
    let mut solver = Solver::new(drops::add_all(&mut world)?);
    let top_at_first = solver.bodies[STACK - 1].position;

    let (mut steps, mut moving): (u32, usize) = (0, solver.bodies.len());
    while moving > 0 && steps < MAX_STEPS {
        solver.step(&mut world)?;
        moving = solver.bodies.iter().filter(|body| body.top_speed() > AT_REST).count();
        steps += 1;
    }

    let manifolds: Vec<Manifold> = world.contacts(ContactQuery::new())?.manifolds;
    let deepest = manifolds.iter().map(Manifold::depth).fold(0.0, f32::max);
    println!("bodies: {}", solver.bodies.len());
    println!("simulated seconds: {:.1}", steps as f32 * STEP);
    println!("still moving: {moving}");
    println!("under the ground: {}", count_buried(&world, &level, &solver.bodies)?);
    println!("deepest overlap: {deepest:.2}");
    println!(
        "drift of the stack's top: {:.2}",
        top_at_first.distance(solver.bodies[STACK - 1].position)
    );

    if let Some(path) = arguments.picture {
        level.focus = Some((drops::MIDDLE + Vec3::X * 150.0, 1400.0));
        picture::save(&mut world, &level, &solver.bodies, &path)?;
    }
    Ok(())
}

/// From under the ground or inside a block, the way up leads through the back of a triangle.
fn count_buried(world: &World, level: &Level, bodies: &[Body]) -> Result<usize> {
    let look = |body: &Body, way: Vec3| -> Result<Option<bool>> {
        let ray = Trace::ray(body.position, body.position + way * 1000.0);
        let hit: Option<Hit> = world.trace(ray.filter(Filter::new().ignore_kind(Kind::Model)))?.hit;
        Ok(hit.map(|hit| level.is_back(&hit.contact)))
    };
    let is_buried = |body: &Body| -> Result<usize> {
        Ok(usize::from(look(body, Vec3::Z)? == Some(true) || look(body, Vec3::NEG_Z)?.is_none()))
    };
    bodies.iter().map(is_buried).sum()
}
