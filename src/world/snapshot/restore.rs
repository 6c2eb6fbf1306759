//! Puts a world back into a saved state. All that can fail comes before any entity is changed.

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::sync::Arc;

use super::assets::Role;
use super::format::{SavedGoal, SavedSlot, State};
use super::{Asset, Snapshot, about_snapshot};
use crate::limits::{MAX_ENTITIES, MAX_GOALS};
use crate::records::{EntityRecord, Stance};
use crate::scene::changes::{FULL_DETOUR, detour_of};
use crate::world::description::Description;
use crate::world::goals::{GoalSlot, StoredField};
use crate::world::meshes::{Handle, Meshes, StoredMesh};
use crate::world::{ConvexId, Entity, MeshId, World, check};
use crate::{Error, Fault};

/// A record has room for this many numbers of convex hulls.
const MOST_HANDLES: u64 = 1 << 56;

/// What a slot is to hold, where that is not what it has.
type Change = (u32, Description, EntityRecord, Stance);

impl World {
    /// Goes back, or forward, to a snapshot of this world or of one with the same level and settings.
    /// The back end and the threads may differ.
    ///
    /// Every handle that was valid then is valid again, and the same calls give the same bits and the
    /// same handles. So forget those that you were given since: they may come to name something else.
    ///
    /// # Errors
    /// If it is of a world with another level or other settings, or holds what no world can.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let outcome = self.restore_all(snapshot);
        self.free_unused_geometry();
        outcome.map_err(about_snapshot)
    }

    fn restore_all(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        let state = &snapshot.state;
        if state.world != self.fingerprint() {
            return Err(Fault::OtherWorld);
        }
        check_tables(state)?;
        let goals = state
            .goals
            .iter()
            .enumerate()
            .map(|(index, goal)| self.goal_from(snapshot, index, goal));
        let goals: Vec<GoalSlot> = goals.collect::<Result<_, _>>()?;
        let meshes = self.meshes_from(snapshot)?;
        let before = std::mem::replace(&mut self.meshes, meshes);
        let changes = self.changes_for(&state.slots).inspect_err(|_| self.meshes = before)?;

        let generations = state.slots.iter().map(|slot| slot.generation);
        self.scene.entities.restore_slots(generations, &state.vacant);
        let count = self.scene.entities.records.len();
        self.descriptions.resize(count, Description::of(&Entity::at([0.0; 3])));
        for (index, description, record, stance) in changes {
            let old = &self.scene.entities.records[index as usize];
            let detour =
                if old.traits == 0 { FULL_DETOUR } else { detour_of(old, record.position, count) };
            self.store(index, description, &record, &stance, detour);
        }
        self.scene.rules.seed = state.seed;
        let keys =
            |slots: &[GoalSlot]| -> Vec<Option<u64>> { slots.iter().map(GoalSlot::key).collect() };
        if keys(&std::mem::replace(&mut self.goals.slots, goals)) != keys(&self.goals.slots) {
            self.publish_goals();
        }
        Ok(())
    }

    fn goal_from(
        &mut self,
        snapshot: &Snapshot,
        index: usize,
        goal: &SavedGoal,
    ) -> Result<GoalSlot, Fault> {
        let present = self.goals.slots.get(index).and_then(|slot| slot.field.clone());
        let field = match (goal.field, present) {
            (None, _) => None,
            (Some(checksum), Some(field))
                if field.asset(&self.scene.geometry).checksum == checksum =>
            {
                Some(field)
            }
            (Some(checksum), _) => match self.store_asset(snapshot, checksum)? {
                (key, asset, Role::FlowField) => Some(StoredField { key, asset: asset.into() }),
                _ => return Err(Fault::Damaged),
            },
        };
        Ok(GoalSlot { generation: goal.generation, field })
    }

    /// Those that the world still has stay where they are in the pool. None has a user yet.
    fn meshes_from(&mut self, snapshot: &Snapshot) -> Result<Meshes, Fault> {
        let handles_given = snapshot.state.handles_given;
        let mut meshes = Meshes { handles_given, ..Meshes::default() };
        for (&number, &checksum) in &snapshot.state.meshes {
            let number = NonZeroU64::new(number)
                .filter(|it| it.get() <= handles_given)
                .ok_or(Fault::Damaged)?;
            let (as_mesh, as_convex) =
                (Handle::Mesh(MeshId(number)), Handle::Convex(ConvexId(number)));
            let present = [as_mesh, as_convex].into_iter().find_map(|handle| {
                let mesh = self.meshes.stored.get(&handle)?;
                (mesh.asset(&self.scene.geometry).checksum == checksum)
                    .then(|| (handle, StoredMesh { users: 0, ..mesh.clone() }))
            });
            if present.is_some() {
                meshes.stored.extend(present);
                continue;
            }
            let (key, asset, role) = self.store_asset(snapshot, checksum)?;
            let (handle, frames) = match role {
                Role::Mesh(frames) => (as_mesh, frames),
                Role::Convex => (as_convex, Vec::new()),
                Role::FlowField => return Err(Fault::Damaged),
            };
            meshes
                .stored
                .insert(handle, StoredMesh::new(&self.scene.geometry, key, frames, asset.into()));
        }
        Ok(meshes)
    }

    fn store_asset(
        &mut self,
        snapshot: &Snapshot,
        checksum: u64,
    ) -> Result<(u64, Asset, Role), Fault> {
        let asset = Asset {
            checksum,
            bytes: Arc::clone(snapshot.assets.get(&checksum).ok_or(Fault::Damaged)?),
        };
        let (prepared, role) = asset.prepare(self.scene.rules.up)?;
        Ok((self.store_geometry(&prepared)?, asset, role))
    }

    /// Also counts the users of the meshes.
    fn changes_for(&mut self, slots: &[SavedSlot]) -> Result<Vec<Change>, Fault> {
        let mut changes: Vec<Change> = Vec::new();
        for index in 0..slots.len().max(self.descriptions.len()) {
            let present =
                self.scene.entities.records.get(index).filter(|record| record.traits != 0);
            let Some(saved) = slots.get(index).and_then(|slot| slot.entity.as_ref()) else {
                let gone = |record: &EntityRecord| {
                    (
                        index as u32,
                        self.descriptions[index],
                        EntityRecord { traits: 0, ..*record },
                        Stance::default(),
                    )
                };
                changes.extend(present.map(gone));
                continue;
            };
            let entity = saved.entity();
            let (mut record, stance) = self.records_of(&entity)?;
            record.traits |= saved.memory();
            let description = Description::of(&entity);
            let is_same = |old: &EntityRecord| {
                bytemuck::bytes_of(old) == bytemuck::bytes_of(&record)
                    && self.descriptions[index] == description
            };
            if !present.is_some_and(is_same) {
                changes.push((index as u32, description, record, stance));
            }
            self.meshes.change_user([None; 2], Handle::all_of(entity.mesh, entity.shape));
        }
        Ok(changes)
    }

    /// Frees what a restore has replaced, or what it had stored by the time that it failed.
    fn free_unused_geometry(&mut self) {
        let of_goals = self.goals.slots.iter().filter_map(GoalSlot::key).chain(self.goals.table);
        let used: BTreeSet<u64> =
            self.meshes.stored.values().map(|mesh| mesh.key).chain(of_goals).collect();
        let geometry = &mut self.scene.geometry;
        let is_unused =
            |key: &u64| !used.contains(key) && geometry.slot_of(*key) != geometry.field.mesh;
        let unused: Vec<u64> = geometry.meshes.keys().copied().filter(is_unused).collect();
        unused.into_iter().for_each(|key| geometry.remove(key));
    }
}

/// Each slot must be in use, vacant or retired, and only one of these.
fn check_tables(state: &State) -> Result<(), Fault> {
    check::count("entities", state.slots.len(), MAX_ENTITIES)?;
    check::count("goals", state.goals.len(), MAX_GOALS)?;
    let mut vacant = state.vacant.clone();
    vacant.sort_unstable();
    let empty = (0..)
        .zip(&state.slots)
        .filter(|(_, slot)| slot.entity.is_none() && (1..u32::MAX).contains(&slot.generation));
    let is_sound = empty.map(|(index, _)| index).eq(vacant)
        && state
            .slots
            .iter()
            .all(|slot| slot.generation != if slot.entity.is_some() { u32::MAX } else { 0 })
        && state.goals.iter().all(|goal| goal.field.is_none() || goal.generation < u32::MAX)
        && state.handles_given < MOST_HANDLES;
    if is_sound { Ok(()) } else { Err(Fault::Damaged) }
}
