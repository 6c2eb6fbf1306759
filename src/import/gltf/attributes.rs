//! The vertex attributes of a primitive that bear on where its vertices are.

use std::collections::BTreeMap;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Each set is read for every corner. Exporters write one to four.
const MAX_JOINT_SETS: usize = 64;

/// The number of each attribute's accessor, or its id in a Draco mesh.
#[derive(Default)]
pub struct Attributes {
    pub position: Option<usize>,
    /// `JOINTS_n` and `WEIGHTS_n`, by n.
    pub joints: BTreeMap<u32, usize>,
    pub weights: BTreeMap<u32, usize>,
}

/// An n, with the numbers of its `JOINTS_n` and `WEIGHTS_n`.
pub type JointSet = (u32, usize, usize);

impl Attributes {
    pub fn joint_sets(&self) -> impl Iterator<Item = JointSet> {
        self.joints
            .iter()
            .filter_map(|(&set, &joints)| Some((set, joints, *self.weights.get(&set)?)))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Attributes {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("attributes")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            let (semantic, set) = name.split_once('_').unwrap_or((&name, ""));
            match (semantic, set.parse::<u32>()) {
                ("POSITION", _) if set.is_empty() => self.position = map.next_value()?,
                ("JOINTS", Ok(set)) => add_set(&mut self.joints, set, map.next_value()?)?,
                ("WEIGHTS", Ok(set)) => add_set(&mut self.weights, set, map.next_value()?)?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

fn add_set<E: Error>(
    sets: &mut BTreeMap<u32, usize>,
    set: u32,
    number: Option<usize>,
) -> Result<(), E> {
    sets.extend(number.map(|number| (set, number)));
    if sets.len() > MAX_JOINT_SETS {
        return Err(E::custom(format!("it passes the limit of {MAX_JOINT_SETS} sets of joints")));
    }
    Ok(())
}
