//! Loads that must cost no more than the actors who can really meet: heaps of ghosts, long falls and
//! moves, and drives. The outcome is the share of actors that end on the ground, or were carried.

use anyhow::Result;
use hullcast::glam::{Vec3, vec3};
use hullcast::{Drive, Entity, EntityId, Filter, Kind, Mesh, Move, Walk, World};

use crate::board::{Board, Run};
use crate::world_of;

const STEPS: usize = 10;

pub fn on_a_floor(board: &mut Board) {
    let ghost = Entity::at([0.0, 0.0, 16.0]).group(1);
    board.contest(
        "heap",
        &mut [
            ("1,000 that ignore each other", &mut || walk(&[ghost; 1000], 2.0)),
            ("10,000 that ignore each other", &mut || walk(&vec![ghost; 10_000], 2.0)),
            ("1,000 passable", &mut || walk(&[ghost.passable(); 1000], 2.0)),
            ("10,000 passable", &mut || walk(&vec![ghost.passable(); 10_000], 2.0)),
        ],
    );
    let crowd: Vec<Entity> = (0..10_000).map(|number| Entity::at(on_grid(number, 48.0))).collect();
    board.contest(
        "fall",
        &mut [
            ("walk, 2", &mut || walk(&crowd, 2.0)),
            ("walk, 10,000", &mut || walk(&crowd, 10_000.0)),
            ("glide, 2", &mut || glide(&crowd, 2.0)),
            ("glide, 10,000", &mut || glide(&crowd, 10_000.0)),
        ],
    );
    board.contest(
        "drive",
        &mut [
            ("100 decks, 4 riders each", &mut || drive(100, 2)),
            ("10,000 decks, 4 riders each", &mut || drive(10_000, 2)),
            ("1 deck, 10,000 riders", &mut || drive(1, 100)),
        ],
    );
}

fn on_grid(number: usize, spacing: f32) -> Vec3 {
    vec3((number % 100) as f32 * spacing, (number / 100) as f32 * spacing, 16.0)
}

fn floor_with(actors: &[Entity]) -> Result<(World, Vec<EntityId>)> {
    let mut world = world_of(&Mesh::cuboid([-9e3, -9e3, -9.0], [9e3, 9e3, 0.0])?, 1)?;
    let ids = actors.iter().map(|&actor| world.add(actor)).collect::<Result<_, _>>()?;
    Ok((world, ids))
}

fn walk(actors: &[Entity], fall: f32) -> Result<Run> {
    let (mut world, ids) = floor_with(actors)?;
    let filter = Filter::new().ignore_groups(1 << 1);
    let walk = |&id| Walk::new(id).absolute(Vec3::X).fall(fall).filter(filter);
    let walks: Vec<Walk> = ids.iter().map(walk).collect();
    let mut step =
        || Ok(world.walk_batch(&walks)?.iter().filter(|one| one.ground.is_some()).count());
    Run::of_queries(STEPS * ids.len(), || (0..STEPS).map(|_| step()).sum())
}

fn glide(actors: &[Entity], fall: f32) -> Result<Run> {
    let (mut world, ids) = floor_with(actors)?;
    let moves: Vec<Move> =
        ids.iter().map(|&id| Move::new(id).absolute([1.0, 0.0, -fall]).glide()).collect();
    let mut step =
        || Ok(world.move_batch(&moves)?.iter().filter(|one| one.bounce.is_some()).count());
    Run::of_queries(STEPS * ids.len(), || (0..STEPS).map(|_| step()).sum())
}

/// Each deck rises and pans, with a square of riders. Times are for each rider.
fn drive(decks: usize, side: usize) -> Result<Run> {
    let (mut world, _) = floor_with(&[])?;
    let width = 48.0 * side as f32;
    let mesh =
        world.add_mesh(&Mesh::cuboid([-24.0, -24.0, -8.0], [width - 24.0, width - 24.0, 0.0])?)?;
    let (mut driven, mut riders) = (Vec::new(), Vec::new());
    for corner in (0..decks).map(|number| on_grid(number, 3.0 * width)) {
        driven.push((world.add(Entity::new(Kind::Map, mesh, corner))?, corner));
        for place in 0..side * side {
            let spot = vec3((place % side) as f32 * 48.0, (place / side) as f32 * 48.0, 16.0);
            riders.push(world.add(Entity::at(corner + spot))?);
        }
    }
    Run::of_queries(STEPS * riders.len(), || {
        for rise in (1..=STEPS).map(|step| step as f32) {
            let drive = |&(id, corner): &(EntityId, Vec3)| {
                Drive::new(id).to(corner + Vec3::Z * rise).facing([0.01 * rise, 0.0, 0.0])
            };
            world.drive_batch(&driven.iter().map(drive).collect::<Vec<_>>())?;
        }
        let has_risen =
            |&&id: &&EntityId| world.entity(id).is_ok_and(|rider| rider.position.z > 41.9);
        Ok(STEPS * riders.iter().filter(has_risen).count())
    })
}
