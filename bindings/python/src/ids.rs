//! Entities as Python names them: by the bits of their handles, so that ids fit an array.

use hullcast::{EntityId, World};

use crate::error::{Error, Result};
use crate::input::Column;

/// Stands for the level, or for nothing.
pub const NONE: i64 = -1;

pub fn number(id: impl Into<Option<EntityId>>) -> i64 {
    id.into().map_or(NONE, |id| id.to_bits() as i64)
}

/// The handle of the entity that has each index now.
#[derive(Default)]
pub struct Ids(Vec<Option<EntityId>>);

impl Ids {
    pub fn of(world: &World) -> Self {
        let mut ids = Self::default();
        world.entities().for_each(|(id, _)| ids.insert(id));
        ids
    }

    pub fn insert(&mut self, id: EntityId) {
        self.0.resize(self.0.len().max(id.index() + 1), None);
        self.0[id.index()] = Some(id);
    }

    pub fn remove(&mut self, id: EntityId) {
        self.0[id.index()] = None;
    }

    pub fn get(&self, number: i64) -> Result<EntityId> {
        let tenant = self.0.get(number as u32 as usize).copied().flatten();
        tenant.filter(|id| id.to_bits() == number as u64).ok_or_else(|| {
            Error::value(format!("entity {number} is not in this world; it may have been removed"))
        })
    }

    pub fn all(&self, numbers: &Column<i64>) -> Result<Column<EntityId>> {
        numbers.try_map(|number| self.get(number))
    }
}

pub fn check_distinct(ids: &[EntityId]) -> Result<()> {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::value(format!("{} is named twice", pair[0]))),
        None => Ok(()),
    }
}
