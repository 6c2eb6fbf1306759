//! The model: it makes one request at a time by brute force, and then sets the entity's new pose.

use std::collections::HashMap;

use hullcast::internals::move_state::MoveState;
use hullcast::internals::rotate::NO_POSE;
use hullcast::internals::sensors::Line;
use hullcast::internals::{
    Actor, EventRecord, Operation, Report, Request, Rules, SWEEP_HULL, TURNED, flush3, mover,
    remember, scene_of, trace, trace_with,
};
use hullcast::{EntityId, MeshId, Trace, TraceResult, World};

use super::brute::{BruteForce, Choices};

pub struct Model {
    /// Only keeps the entities and the meshes. It never runs a request.
    pub keeper: World,
    pub ids: Vec<EntityId>,
    pub solid: HashMap<Option<MeshId>, Vec<u32>>,
}

impl Model {
    /// `as_polygons` is for the traces that meet everything so.
    pub fn trace(&self, request: &Trace, choices: &Choices, as_polygons: bool) -> TraceResult {
        let result = trace_with(&self.keeper, request, |record| {
            let me = self.ids.iter().copied().find(|id| id.index() as u32 == record.me);
            let mut world = self.as_seen_by(me, choices);
            world.choices.uses_polygons |= as_polygons || record.filtering.mode & SWEEP_HULL == 0;
            world.is_never_blocked = false;
            let mut outcome = trace::run_trace(&world, record);
            let range = me.map_or(0.0, |me| self.keeper.entity(me).unwrap().trigger_range);
            let delta = trace::traced_delta(record, &outcome);
            let (passable, events) = world.sense(&Line { start: record.start, delta, range });
            (outcome.status, outcome.passable) =
                (outcome.status | passable.status, passable.entity);
            (outcome, events)
        });
        result.unwrap()
    }

    pub fn batch<R: Request<Record: Operation>>(
        &mut self,
        requests: &[(R, Choices)],
    ) -> Vec<R::Result> {
        let seed = scene_of(&self.keeper).rules.seed;
        let mut order: Vec<_> = (0..requests.len()).collect();
        order.sort_by_key(|&place| mover::rank_of(requests[place].0.entity().index() as u32, seed));
        let mut results: Vec<_> =
            order.into_iter().map(|place| (place, self.perform(&requests[place]))).collect();
        results.sort_by_key(|&(place, _)| place);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn perform<R: Request<Record: Operation>>(
        &mut self,
        (request, choices): &(R, Choices),
    ) -> R::Result {
        let (entity, scene) = (request.entity(), scene_of(&self.keeper));
        let (own, stance) =
            (&scene.entities.records[entity.index()], &scene.entities.stances[entity.index()]);
        let operation = request.record(&self.keeper).unwrap();
        let target = operation.aim(&own.obb, stance, scene.rules.up).unwrap_or(NO_POSE);
        let rules = Rules { lowest_push: f32::NEG_INFINITY, ..scene.rules };
        let world = self.as_seen_by(Some(entity), choices);

        let (mut state, mut events) = (MoveState::default(), Vec::new());
        let actor = Actor { record: own, target: &target, rules: &rules };
        let mut outcome = operation.perform(&world, actor, &mut state, |contact| {
            let (point, receiver, normal) = (contact.point, contact.entity, contact.normal);
            events.insert(0, EventRecord { point, receiver, normal, request: 0 });
        });
        let delta = flush3(outcome.position - own.position);
        let (passable, triggers) =
            world.sense(&Line { start: own.position, delta, range: own.trigger_range });
        (outcome.status, outcome.passable) = (outcome.status | passable.status, passable.entity);
        events.extend(triggers);

        let report = Report {
            entity,
            outcome: &outcome,
            rows: &state.contacts,
            recorded_events: &events,
            scene,
        };
        let result = R::result(&report, report.events(Vec::new()));
        let mut changed = self.keeper.entity(entity).unwrap().position(outcome.position.to_array());
        if outcome.status & TURNED != 0 {
            changed = changed.angles(target.angles.to_array());
        }
        self.keeper.set(entity, changed).unwrap();
        remember(&mut self.keeper, entity, outcome.status);
        result
    }

    fn as_seen_by(&self, me: Option<EntityId>, choices: &Choices) -> BruteForce<'_> {
        let own = me.map(|me| self.keeper.entity(me).unwrap());
        let others = self.ids.iter().filter(|&&id| Some(id) != me);
        let mut others: Vec<_> = others.map(|&id| (id, self.keeper.entity(id).unwrap())).collect();
        others.sort_by_key(|&(id, _)| id);
        BruteForce {
            scene: scene_of(&self.keeper),
            solid: &self.solid,
            others,
            choices: choices.clone(),
            push: own.map(|own| own.push),
            is_never_blocked: own.is_some_and(|own| own.passable),
        }
    }
}
