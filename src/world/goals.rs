//! The flow fields that steered actors share.

use std::sync::OnceLock;

use super::nav_grid::about_goal;
use super::snapshot::Asset;
use super::{FlowField, World, check};
use crate::limits::MAX_GOALS;
use crate::navigation::field::goal_table;
use crate::records::NONE;
use crate::scene::geometry::Geometry;
use crate::{Error, Fault};

/// A handle to a goal. Once the goal is removed, using it is an error.
///
/// It belongs to the world that gave it. In another, it may name another goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GoalId {
    index: u32,
    generation: u32,
}

impl GoalId {
    /// A small number, by which a host's shader names the goal. That of a removed one is given out
    /// again.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// A number that no later goal of this world has. Its low 32 bits are the index, and the rest
    /// count those that had this index before.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << u32::BITS | u64::from(self.index)
    }
}

impl std::fmt::Display for GoalId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "goal {}", self.index)
    }
}

#[derive(Clone, Default)]
pub struct GoalSlot {
    pub generation: u32,
    pub field: Option<StoredField>,
}

#[derive(Clone)]
pub struct StoredField {
    /// Its key in the geometry.
    pub key: u64,
    pub asset: OnceLock<Asset>,
}

impl GoalSlot {
    pub fn key(&self) -> Option<u64> {
        self.field.as_ref().map(|field| field.key)
    }
}

impl StoredField {
    pub fn asset(&self, geometry: &Geometry) -> &Asset {
        self.asset.get_or_init(|| Asset::of_flow_field(geometry.slots_of(self.key)))
    }
}

#[derive(Default)]
pub struct Goals {
    pub slots: Vec<GoalSlot>,
    /// The key of their table in the geometry.
    pub table: Option<u64>,
}

impl World {
    /// Stores a flow field as a goal, for any number of [`Steer`](super::Steer)s to share.
    ///
    /// # Errors
    /// If the field is of a world with another axis up, there are 65,536 goals, or as for
    /// [`World::add_mesh`], where two cells count as one triangle.
    pub fn add_goal(&mut self, field: &FlowField) -> Result<GoalId, Error> {
        let slots = &self.goals.slots;
        let is_free = |slot: &GoalSlot| slot.field.is_none() && slot.generation < u32::MAX;
        let index = slots.iter().position(is_free).unwrap_or(slots.len());
        check::count("goals", index + 1, MAX_GOALS).map_err(about_goal)?;
        self.put_field(index, field).map_err(about_goal)?;
        Ok(GoalId { index: index as u32, generation: self.goals.slots[index].generation })
    }

    /// Gives a goal another flow field: one to another place, or one that knows of a door that has shut.
    ///
    /// # Errors
    /// If `id` is stale, and as for [`World::add_goal`].
    pub fn set_goal(&mut self, id: GoalId, field: &FlowField) -> Result<(), Error> {
        self.goal_index(id)
            .and_then(|index| self.put_field(index as usize, field))
            .map_err(about_goal)
    }

    /// Frees a goal.
    ///
    /// # Errors
    /// If `id` is stale.
    pub fn remove_goal(&mut self, id: GoalId) -> Result<(), Error> {
        let index = self.goal_index(id).map_err(about_goal)?;
        let slot = &mut self.goals.slots[index as usize];
        slot.generation += 1;
        slot.field.take().into_iter().for_each(|field| self.scene.geometry.remove(field.key));
        self.publish_goals();
        Ok(())
    }

    /// All goals, by rising [index](GoalId::index).
    pub fn goals(&self) -> impl Iterator<Item = GoalId> {
        let present = self.goals.slots.iter().zip(0..).filter(|(slot, _)| slot.field.is_some());
        present.map(|(slot, index)| GoalId { index, generation: slot.generation })
    }

    #[inline]
    pub(super) fn goal_index(&self, id: GoalId) -> Result<u32, Fault> {
        match self.goals.slots.get(id.index()) {
            Some(slot) if slot.generation == id.generation && slot.field.is_some() => Ok(id.index),
            _ => Err(Fault::StaleGoal(id)),
        }
    }

    fn put_field(&mut self, index: usize, field: &FlowField) -> Result<(), Fault> {
        if field.up != self.settings.up() {
            return Err(Fault::OtherWorld);
        }
        let key = self.store_geometry(&field.prepared)?;
        self.goals.slots.resize(self.goals.slots.len().max(index + 1), GoalSlot::default());
        if let Some(old) =
            self.goals.slots[index].field.replace(StoredField { key, asset: OnceLock::new() })
        {
            self.scene.geometry.remove(old.key);
        }
        self.publish_goals();
        Ok(())
    }

    /// Renews the table by which the rules find the goals' fields.
    pub(super) fn publish_goals(&mut self) {
        let geometry = &mut self.scene.geometry;
        self.goals.table.into_iter().for_each(|key| geometry.remove(key));
        let table = goal_table(
            self.goals
                .slots
                .iter()
                .map(|slot| slot.key().map_or(NONE, |key| geometry.slot_of(key))),
        );
        let key =
            geometry.insert(&table).expect("the limit on triangles leaves most of the pool free");
        (self.goals.table, self.scene.rules.goals) = (Some(key), geometry.slot_of(key));
    }
}
