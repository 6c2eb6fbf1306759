//! A crowd that heads for the nearest exit, and leaves there.

use std::time::Instant;

use anyhow::bail;
use hullcast::demo::METRE;
use hullcast::demo::crowd::{Actor, Crowd, STEPS_PER_SECOND};
use hullcast::demo::fixtures::DOORS;
use hullcast::glam::Vec3;
use hullcast::{
    Error, Fault, Filter, FlowField, GoalId, NavGrid, Operations, Steer, SteerResult, Subject,
};
use serde::Serialize;

const SPEED: f32 = 1.3 * METRE;

/// Actors leave once their way is shorter than this.
pub const EXIT_RADIUS: f32 = METRE;

/// A crowd has jammed if its ways together have not got a metre shorter in this many steps.
const PATIENCE: usize = 60 * STEPS_PER_SECOND;

pub struct Evacuation {
    /// Where an actor's origin is when it stands on each exit.
    pub exits: Vec<Vec3>,
    goal: GoalId,
    /// The numbers of the actors who have a way and are still in.
    going: Vec<usize>,
    unreachable: usize,
    /// The least that all ways together have been, and the steps since.
    shortest: f64,
    stalled: usize,
    steers: Vec<Steer>,
    results: Vec<SteerResult>,
}

#[derive(Serialize)]
pub struct Tally {
    pub left: usize,
    /// Those who had no way from the start.
    pub unreachable: usize,
    /// `None` if any who had a way remain.
    pub steps_to_empty: Option<usize>,
}

impl Evacuation {
    pub fn new(crowd: &mut Crowd, exits: &[Vec3]) -> anyhow::Result<Self> {
        crowd.fixtures.stop_lifts();
        let field = ways_to(exits, crowd)?;
        let has_way = |&number: &usize| {
            field.way_from(crowd.actors[number].position).is_some_and(|(_, way)| !way.is_barred)
        };
        let going: Vec<usize> = (0..crowd.actors.len()).filter(has_way).collect();
        let goal = crowd.world.add_goal(&field)?;

        // A step of no time puts all on the ground, and keeps compiling and uploading out of the times.
        crowd.world.warm_up(Operations::STEERING)?;
        let steers: Vec<Steer> = crowd
            .actors
            .iter()
            .map(|actor| Steer::new(actor.id, goal, SPEED, 0.0).fall(METRE))
            .collect();
        let results = crowd.world.steer_batch(&steers)?;
        for (actor, result) in crowd.actors.iter_mut().zip(&results) {
            actor.note_walk(&result.walk, &mut crowd.fixtures);
        }
        Ok(Self {
            exits: field.places().to_vec(),
            goal,
            unreachable: crowd.actors.len() - going.len(),
            going,
            shortest: f64::MAX,
            stalled: 0,
            steers,
            results,
        })
    }

    pub fn step(
        &mut self,
        Crowd { world, actors, fixtures, times, random, .. }: &mut Crowd,
    ) -> Result<(), Error> {
        let (seconds, filter) = (1.0 / STEPS_PER_SECOND as f32, Filter::new().activate_triggers());
        let steer = |&number: &usize| {
            Steer::new(actors[number].id, self.goal, SPEED, seconds).filter(filter)
        };
        self.steers.clear();
        self.steers.extend(self.going.iter().map(steer));
        world.set_seed(random.u32(..));
        let start = Instant::now();
        world.steer_batch_into(&self.steers, &mut self.results)?;
        times.walking += start.elapsed();
        times.walks += self.steers.len();

        let mut total: f64 = 0.0;
        for (&number, result) in self.going.iter().zip(&self.results) {
            let actor = &mut actors[number];
            actor.note_walk(&result.walk, fixtures);
            actor.pan = result.pan;
            actor.has_left = result.way.is_some_and(|way| way.length < EXIT_RADIUS);
            if actor.has_left {
                world.remove(actor.id)?;
            }
            total += result.way.map_or(0.0, |way| f64::from(way.length));
        }
        self.going.retain(|&number| !actors[number].has_left);
        self.stalled += 1;
        if total + f64::from(METRE) < self.shortest {
            (self.shortest, self.stalled) = (total, 0);
        }
        Ok(())
    }

    pub fn remaining(&self) -> usize {
        self.going.len()
    }

    pub fn is_over(&self) -> bool {
        self.going.is_empty() || self.stalled >= PATIENCE
    }

    pub fn tally(&self, crowd: &Crowd) -> Tally {
        Tally {
            left: crowd.actors.len() - self.going.len() - self.unreachable,
            unreachable: self.unreachable,
            steps_to_empty: self.going.is_empty().then_some(crowd.steps),
        }
    }
}

/// Doors open for whoever comes near, so the ways lead through them.
fn ways_to(exits: &[Vec3], crowd: &Crowd) -> anyhow::Result<FlowField> {
    let mut grid =
        NavGrid::new(crowd.figure.at(Vec3::ZERO)).filter(Filter::new().ignore_groups(1 << DOORS));
    match grid.flow_to(&crowd.world, exits.iter().copied()) {
        Err(Error::Input { subject: Subject::GoalPoint(number), fault, .. }) => {
            let exit = exits[number];
            let nearest = crowd
                .actors
                .iter()
                .min_by(|a, b| a.position.distance(exit).total_cmp(&b.position.distance(exit)));
            let advice = match nearest {
                Some(Actor { position, .. }) if fault == Fault::NoGround => {
                    format!(
                        ". An exit is given after scaling, with z up; try --exit {}",
                        written(position.round())
                    )
                }
                _ => String::new(),
            };
            bail!("--exit {}: {fault}{advice}", written(exit))
        }
        other => Ok(other?),
    }
}

fn written(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x},{y},{z}")
}

pub fn parse_point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("a point is three numbers with commas between them, such as 640,-320,16"),
    }
}
