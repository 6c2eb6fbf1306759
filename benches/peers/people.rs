//! People who walk, with steps and snapping. The outcome is how far one got on average.

use std::time::Instant;

use anyhow::Result;
use hullcast::demo::terrain::{Actor, Terrain};
use hullcast::demo::{Figure, METRE, RADIUS};
use hullcast::glam::Vec3;
use hullcast::{EntityId, Mesh, Walk, WalkResult};

use crate::board::{Board, Contender, Run};
use crate::crowds::run_of;
use crate::{rapier, world_of};

pub const PERSON: Figure =
    Figure { radius: 0.25 * METRE, half_height: 0.9 * METRE, is_round: false };

const PEOPLE: usize = 2500;
const STEPS: usize = 40;

/// In a level, people take the next one's heading this often, and each makes this many turns.
const STEPS_PER_HEADING: usize = 25;
const HEADINGS: usize = 20;

pub fn on_terrain(board: &mut Board) -> Result<()> {
    let terrain = Terrain::for_crowd(PEOPLE);
    let (level, mut people) = (terrain.mesh()?, terrain.crowd(PEOPLE));
    people.iter_mut().for_each(|person| person.start += Vec3::Z * (PERSON.half_height - RADIUS));
    board.contest(
        "people",
        &mut [
            ("Rapier", &mut || rapier::walk(&level, &people, PERSON, STEPS)),
            ("hullcast", &mut || walk(&level, &people, 1, STEPS)),
        ],
    );
    Ok(())
}

/// Sets the levels, each with its name and its people, beside each other.
pub fn in_levels(board: &mut Board, levels: &[(String, Mesh, Vec<Actor>)]) {
    let mut walks: Vec<_> = (levels.iter())
        .map(|(name, level, people)| (name, || walk(level, people, HEADINGS, STEPS_PER_HEADING)))
        .collect();
    let mut contenders: Vec<Contender> =
        walks.iter_mut().map(|(name, walk)| -> Contender { (name, walk) }).collect();
    board.contest("people", &mut contenders);
}

fn walk(level: &Mesh, people: &[Actor], headings: usize, steps: usize) -> Result<Run> {
    let mut world = world_of(level, 1)?;
    let add = |person: &Actor| world.add(PERSON.at(person.start));
    let ids: Vec<EntityId> = people.iter().map(add).collect::<Result<_, _>>()?;
    let mut results: Vec<WalkResult> = Vec::new();
    let start = Instant::now();
    for heading in 0..headings {
        let headed = people.iter().cycle().skip(heading).zip(&ids);
        let walks: Vec<Walk> = headed.map(|(person, &id)| person.walk(id)).collect();
        (0..steps).try_for_each(|_| world.walk_batch_into(&walks, &mut results))?;
    }
    let ends = results.iter().map(|result| result.position);
    Ok(run_of(start.elapsed(), headings * steps, people, ends))
}
