//! The names that a scene gives its entities.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use hullcast::EntityId;

use super::spelling;

#[derive(Clone, Default)]
pub struct Names {
    ids: HashMap<String, EntityId>,
    /// The names by entity index. A scene adds all its entities first, so no index is used twice.
    names: Vec<String>,
}

impl Names {
    pub fn add(&mut self, name: String, id: EntityId) -> anyhow::Result<()> {
        ensure!(self.ids.insert(name.clone(), id).is_none(), "the name {name:?} is used twice");
        self.names.push(name);
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> anyhow::Result<EntityId> {
        let id = self.id(name)?;
        self.ids.remove(name);
        Ok(id)
    }

    pub fn id(&self, name: &str) -> anyhow::Result<EntityId> {
        self.ids.get(name).copied().with_context(|| self.why_missing(name))
    }

    pub fn name(&self, id: EntityId) -> &str {
        &self.names[id.index()]
    }

    fn why_missing(&self, name: &str) -> String {
        let all = self.names.iter().map(String::as_str);
        if all.clone().any(|known| known == name) {
            return format!("the entity {name:?} has been removed");
        }
        let present = all.filter(|&known| self.ids.contains_key(known));
        let hint = |meant: &str| -> String { format!(" (did you mean {meant:?}?)") };
        let hint = spelling::nearest(name, present).map(hint).unwrap_or_default();
        format!("there is no entity named {name:?}{hint}")
    }
}
