//! The step `steer`, which makes a goal for each place that its actors head for.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use hullcast::glam::Vec3;
use hullcast::{
    Entity, EntityId, Error, Fault, Filter, FlowField, GoalId, NavGrid, Orientation, Steer,
    SteerResult, World,
};
use serde::Serialize;

use super::names::Names;
use super::output::{Printable, WalkLine};
use super::requests::filter_of;
use super::scene::{Point, SteerRequest};

/// A grid for each kind of walker, by what describes that.
#[derive(Clone, Default)]
pub struct Grids(HashMap<String, NavGrid>);

/// One actor of a step.
#[derive(Clone, Copy)]
pub struct Traveller {
    id: EntityId,
    steer: Steer,
    to: Vec3,
    within: f32,
    leaves: bool,
    /// A hull that stands at its goal is within reach of `to`.
    can_arrive: bool,
}

/// What an actor has done in a step so far.
pub struct Progress {
    last: SteerResult,
    angles: Point,
    is_reachable: bool,
    repetition: u64,
    arrived: Option<u64>,
    leaves: bool,
}

impl Grids {
    /// The step's actors, and the goals that were added for them.
    pub fn travellers(
        &mut self,
        world: &mut World,
        requests: &[SteerRequest],
        names: &Names,
    ) -> anyhow::Result<(Vec<Traveller>, Vec<GoalId>)> {
        let mut actors: Vec<(EntityId, Entity, Filter)> = Vec::new();
        // Those who share a grid and a place, in the order of the first of each.
        let mut parties: Vec<(String, Vec<usize>)> = Vec::new();
        let mut places: HashMap<(String, [u32; 3]), usize> = HashMap::new();
        for (number, request) in requests.iter().enumerate() {
            let (id, filter) =
                actor_of(request, names).with_context(|| format!("steer {number}"))?;
            let actor = world.entity(id)?;
            let kind = self.grid_for(request, &actor, filter);
            let party = *places
                .entry((kind.clone(), request.to.map(f32::to_bits)))
                .or_insert(parties.len());
            parties.resize_with(parties.len().max(party + 1), || (kind.clone(), Vec::new()));
            parties[party].1.push(number);
            actors.push((id, actor, filter));
        }

        let (mut travellers, mut goals): (Vec<(usize, Traveller)>, Vec<GoalId>) =
            Default::default();
        for (kind, members) in &parties {
            let starts: Vec<Vec3> =
                members.iter().map(|&number| actors[number].1.position).collect();
            let field = self.field_for(kind, world, requests[members[0]].to.into(), &starts);
            let field = field.with_context(|| format!("steer {}", members[0]))?;
            let goal = field.as_ref().map(|field| world.add_goal(field)).transpose()?;
            let end = goal.zip(field.map(|field| field.places()[0]));
            let traveller = |&number: &usize| {
                let (id, _, filter) = actors[number];
                (number, Traveller::new(&requests[number], id, filter, end))
            };
            travellers.extend(members.iter().map(traveller));
            goals.extend(goal);
        }
        travellers.sort_by_key(|&(number, _)| number);
        Ok((travellers.into_iter().map(|(_, traveller)| traveller).collect(), goals))
    }

    fn grid_for(&mut self, request: &SteerRequest, actor: &Entity, filter: Filter) -> String {
        let Entity { hull, mesh, shape, scale, round, push, .. } = actor;
        let kind = format!(
            "{:?}",
            (hull, mesh, shape, scale, round, push, request.step_height, request.min_z, filter)
        );
        self.0.entry(kind.clone()).or_insert_with(|| {
            let grid = NavGrid::new(*actor).filter(filter);
            let grid = request.step_height.into_iter().fold(grid, NavGrid::step_height);
            request.min_z.into_iter().fold(grid, NavGrid::min_up)
        });
        kind
    }

    /// `None` if there is no ground at `to`. A floor may be vast, so the field reaches only well past
    /// the actors.
    fn field_for(
        &mut self,
        kind: &str,
        world: &World,
        to: Vec3,
        starts: &[Vec3],
    ) -> Result<Option<FlowField>, Error> {
        let mut range = 4.0 * starts.iter().map(|start| start.distance(to)).fold(1e-3, f32::max);
        loop {
            let Some(grid) = self.0.remove(kind) else { return Ok(None) };
            let grid = self.0.entry(kind.to_owned()).or_insert(grid.range(range.min(f32::MAX)));
            let field = match grid.flow_to(world, [to]) {
                Err(Error::Input { fault: Fault::NoGround, .. }) => return Ok(None),
                other => other?,
            };
            let is_well_within = |&start: &Vec3| {
                field
                    .way_from(start)
                    .is_some_and(|(_, way)| !way.is_barred && way.length < 0.5 * range)
            };
            if field.is_whole() || starts.iter().all(is_well_within) {
                return Ok(Some(field));
            }
            range *= 2.0;
        }
    }
}

fn actor_of(request: &SteerRequest, names: &Names) -> anyhow::Result<(EntityId, Filter)> {
    let SteerRequest { entity, within, you, mode, ignore_groups, .. } = request;
    ensure!(within.is_none_or(|within| within >= 0.0), "within must not be negative");
    Ok((names.id(entity)?, filter_of(you.as_deref(), mode, ignore_groups, names)?))
}

impl Traveller {
    /// `end` is its goal and the place of that, if it has one.
    fn new(
        request: &SteerRequest,
        id: EntityId,
        filter: Filter,
        end: Option<(GoalId, Vec3)>,
    ) -> Self {
        let &SteerRequest { speed, seconds, fall, time_gap, .. } = request;
        let steer = match end {
            Some((goal, _)) => Steer::new(id, goal, speed, seconds),
            None => Steer::toward(id, Vec3::ZERO, speed, seconds),
        };
        let steer =
            time_gap.into_iter().fold(fall.into_iter().fold(steer, Steer::fall), Steer::time_gap);
        let (to, within) = (Vec3::from(request.to), request.within.unwrap_or(speed * seconds));
        let can_arrive = end.is_some_and(|(_, place)| place.distance(to) <= within);
        Self { id, steer: steer.filter(filter), to, within, leaves: request.leave, can_arrive }
    }

    fn is_there(&self, position: Vec3) -> bool {
        position.distance(self.to) <= self.within
    }
}

/// One repetition. `all` has what the last one left, and is empty at first.
pub fn steer_into(
    world: &mut World,
    travellers: &[Traveller],
    all: &mut Vec<Progress>,
) -> Result<(), Error> {
    all.iter_mut().for_each(|progress| progress.repetition += 1);
    let is_going = |&number: &usize| all.get(number).is_none_or(|progress| !progress.has_left());
    let going: Vec<usize> = (0..travellers.len()).filter(is_going).collect();
    let steer = |&number: &usize| -> Result<Steer, Error> {
        let traveller = &travellers[number];
        let stays = traveller.leaves && traveller.is_there(world.entity(traveller.id)?.position);
        Ok(if stays { Steer::toward(traveller.id, Vec3::ZERO, 0.0, 0.0) } else { traveller.steer })
    };
    let steers: Vec<Steer> = going.iter().map(steer).collect::<Result<_, _>>()?;
    for (number, last) in going.into_iter().zip(world.steer_batch(&steers)?) {
        let (traveller, before) = (&travellers[number], all.get(number));
        let (entity, repetition) =
            (world.entity(traveller.id)?, before.map_or(0, |it| it.repetition));
        let is_there = traveller.is_there(last.walk.position);
        let progress = Progress {
            angles: if let Orientation::Angles(angles) = entity.orientation {
                angles
            } else {
                [last.pan, 0.0, 0.0]
            },
            is_reachable: is_there
                || (traveller.can_arrive && last.way.is_some_and(|way| !way.is_barred)),
            arrived: before.and_then(|it| it.arrived).or(is_there.then_some(repetition)),
            leaves: traveller.leaves,
            repetition,
            last,
        };
        if progress.has_left() {
            world.set(traveller.id, entity.passable())?;
        }
        match all.get_mut(number) {
            Some(own) => *own = progress,
            None => all.push(progress),
        }
    }
    Ok(())
}

impl Progress {
    fn has_left(&self) -> bool {
        self.leaves && self.arrived.is_some()
    }
}

#[derive(Serialize)]
struct SteerLine<'a> {
    #[serde(flatten)]
    walk: WalkLine<'a>,
    angles: Point,
    reachable: bool,
    arrived: Option<u64>,
}

impl Printable for Progress {
    fn line(&self, step: usize, names: &Names) -> impl Serialize {
        let walk = WalkLine::new(&self.last.walk, step, names);
        let has_left_before = self.has_left() && self.arrived != Some(self.repetition);
        SteerLine {
            walk: if has_left_before { walk.at_rest(names) } else { walk },
            angles: self.angles,
            reachable: self.is_reachable,
            arrived: self.arrived,
        }
    }
}
