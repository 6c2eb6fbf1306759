//! A world with no BVHs and no masks: every search visits everything, last first, and filters are
//! read from the entities as the user described them.

use std::collections::HashMap;

use hullcast::internals::aabb::{Aabb, Path};
use hullcast::internals::filter::Sight;
use hullcast::internals::obstacle::{BOX_FACE, Obstacle, Search, Surroundings};
use hullcast::internals::sensors::{Line, Passable, Sensors, sense};
use hullcast::internals::{
    ACTIVATE_TRIGGER, EntityRecord, EventRecord, Float3, LevelField, NONE, Obb, PRESSURE, Scene,
    Triangle,
};
use hullcast::{Entity, EntityId, Events, Filter, Kind, MeshId};

/// A filter, spelled out.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub you: Option<EntityId>,
    pub ignored_kinds: Vec<Kind>,
    pub ignored_groups: Vec<u8>,
    pub ignores_level: bool,
    pub ignores_content: bool,
    pub ignores_passable_models: bool,
    pub uses_polygons: bool,
    pub activates_triggers: bool,
}

impl Choices {
    pub fn filter(&self) -> Filter {
        let mut filter = self.you.into_iter().fold(Filter::new(), Filter::ignore);
        filter = self.ignored_kinds.iter().copied().fold(filter, Filter::ignore_kind);
        filter =
            self.ignored_groups.iter().map(|group| 1 << group).fold(filter, Filter::ignore_groups);
        let switches = [
            (self.ignores_level, Filter::ignore_level as fn(Filter) -> Filter),
            (self.ignores_content, Filter::ignore_content),
            (self.ignores_passable_models, Filter::ignore_passable_models),
            (self.uses_polygons, Filter::use_polygons),
            (self.activates_triggers, Filter::activate_triggers),
        ];
        switches
            .into_iter()
            .filter(|switch| switch.0)
            .fold(filter, |filter, switch| switch.1(filter))
    }
}

pub struct BruteForce<'a> {
    pub scene: &'a Scene,
    /// The triangles that are obstacles, of the level and of each mesh.
    pub solid: &'a HashMap<Option<MeshId>, Vec<u32>>,
    /// All but the one that moves or traces.
    pub others: Vec<(EntityId, Entity)>,
    pub choices: Choices,
    pub push: Option<f32>,
    pub is_never_blocked: bool,
}

fn is_scenery(entity: &Entity) -> bool {
    matches!(entity.kind, Kind::Map | Kind::Terrain)
}

impl BruteForce<'_> {
    fn not_excluded(&self) -> impl Iterator<Item = (u32, &Entity)> {
        let others = self.others.iter().rev().filter(|(id, entity)| {
            Some(*id) != self.choices.you && !self.choices.ignored_groups.contains(&entity.group)
        });
        others.map(|(id, entity)| (id.index() as u32, entity))
    }

    fn seen(&self) -> impl Iterator<Item = (u32, &Entity)> {
        self.not_excluded().filter(|(_, entity)| !self.choices.ignored_kinds.contains(&entity.kind))
    }

    fn gives_way(&self, entity: &Entity) -> bool {
        self.push.is_some_and(|push| entity.push < push)
    }

    fn parts(&self, entity: &Entity, search: &Search) -> Vec<u32> {
        match entity.mesh {
            _ if !(is_scenery(entity) || entity.polygon || self.choices.uses_polygons) => {
                vec![NONE]
            }
            _ if !search.wants_polygons => Vec::new(),
            None => (0..12).map(|face| BOX_FACE | face).collect(),
            mesh => self.solid[&mesh].clone(),
        }
    }

    /// The content of a line, and its triggers in order.
    pub fn sense(&self, line: &Line) -> (Passable, Vec<EventRecord>) {
        let Choices { ignores_content, ignores_passable_models, activates_triggers, .. } =
            self.choices;
        let sight = Sight { me: NONE, you: NONE, mode: ACTIVATE_TRIGGER, groups: 0, push: 0.0 };
        let up = self.scene.rules.up;

        let content = self.not_excluded().filter(|(_, entity)| {
            entity.passable && !ignores_content && (is_scenery(entity) || !ignores_passable_models)
        });
        let content = Listed(self.scene, content.map(|(index, _)| index).collect());
        let triggers = self.seen().filter(|(_, entity)| {
            activates_triggers
                && entity.events.contains(Events::TRIGGER)
                && entity.trigger_range > 0.0
        });
        let triggers = Listed(self.scene, triggers.map(|(index, _)| index).collect());

        let mut events = Vec::new();
        sense(&triggers, &sight, line, up, |receiver| {
            events.insert(0, EventRecord { receiver, ..Default::default() });
        });
        (sense(&content, &sight, line, up, drop), events)
    }
}

impl Surroundings for BruteForce<'_> {
    fn pool(&self) -> &[Triangle] {
        &self.scene.geometry.pool
    }

    fn field(&self) -> &LevelField {
        &self.scene.geometry.field
    }

    fn record(&self, entity: u32) -> &EntityRecord {
        &self.scene.entities.records[entity as usize]
    }

    fn placed(&self, entity: u32) -> (Float3, &Obb) {
        (self.record(entity).position, &self.record(entity).obb)
    }

    fn pressure(&self, entity: u32) -> u32 {
        self.record(entity).traits & PRESSURE
    }

    fn search(&self, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        if self.is_never_blocked {
            return;
        }
        for (entity, _) in
            self.seen().filter(|(_, other)| !other.passable && !self.gives_way(other))
        {
            self.search_entity(entity, search, &mut visit);
        }
        if search.wants_polygons && !self.choices.ignores_level {
            for &triangle in self.solid[&None].iter().rev() {
                visit(Obstacle { entity: NONE, triangle });
            }
        }
    }

    fn search_entity(&self, entity: u32, search: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        let (_, other) = self.others.iter().find(|(id, _)| id.index() as u32 == entity).unwrap();
        for triangle in self.parts(other, search).into_iter().rev() {
            visit(Obstacle { entity, triangle });
        }
    }

    fn pushed_within(&self, _: &Aabb, visit: impl FnMut(u32)) {
        self.seen()
            .filter(|(_, other)| self.gives_way(other) && other.events.contains(Events::PUSH))
            .map(|(index, _)| index)
            .for_each(visit);
    }
}

struct Listed<'a>(&'a Scene, Vec<u32>);

impl Sensors for Listed<'_> {
    fn along(&self, _: &Path, mut visit: impl FnMut(u32, &EntityRecord, Float3, &Obb) -> u32) {
        for &entity in &self.1 {
            let record = &self.0.entities.records[entity as usize];
            visit(entity, record, record.position, &record.obb);
        }
    }
}
