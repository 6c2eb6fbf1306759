//! Saving a world's state, and going back to it.

mod assets;
mod format;
mod restore;

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::World;
use crate::records::MEMORY;
use crate::{Error, Fault, Subject};
pub use assets::Asset;
use format::{
    LATEST_VERSION, SavedEntity, SavedGoal, SavedSlot, State, decode, encode, version_of,
};

const MAGIC: &[u8] = b"hullcast";

/// All of a [`World`] that can change: its entities, meshes, convex hulls, goals and seed, and the
/// handles that it will give next. It has neither the level nor the settings.
///
/// It takes about 150 bytes for each entity. Meshes and goals are copied once, and shared by all
/// later snapshots.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    state: State,
    /// The bytes of each mesh, convex hull and flow field, by their checksum.
    assets: BTreeMap<u64, Arc<[u8]>>,
}

impl Snapshot {
    /// The bytes for a saved game. They are the same on every platform and back end, and later
    /// versions of this crate open them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(&(&self.state, &self.assets));
        // The earliest version that will do keeps the bytes open to earlier releases.
        let version = self.assets.values().map(|asset| version_of(asset)).max().unwrap_or(1);
        [MAGIC, &version.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`Snapshot::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are no snapshot, are damaged or cut short, or are of a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes).map_err(about_snapshot)
    }

    /// The [`World::checksum`] of the world that it was taken of.
    pub fn checksum(&self) -> u64 {
        xxh3_64(&encode(&self.state))
    }

    fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Fault::NoSnapshot)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=LATEST_VERSION).contains(&version) {
            return Err(Fault::UnknownVersion(version));
        }
        let (seal, body) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
        if u64::from_le_bytes(*seal) != xxh3_64(body) {
            return Err(Fault::Damaged);
        }
        decode(body).map(|(state, assets)| Self { state, assets })
    }
}

impl World {
    /// Takes a snapshot, for [`World::restore`].
    pub fn save(&self) -> Snapshot {
        let mut assets: BTreeMap<u64, Arc<[u8]>> = BTreeMap::new();
        let mut keep = |asset: &Asset| -> u64 {
            assets.insert(asset.checksum, Arc::clone(&asset.bytes));
            asset.checksum
        };
        let (geometry, entities) = (&self.scene.geometry, &self.scene.entities);
        let meshes = self
            .meshes
            .stored
            .iter()
            .map(|(handle, mesh)| (handle.number(), keep(mesh.asset(geometry))))
            .collect();
        let goals = self.goals.slots.iter().map(|slot| SavedGoal {
            generation: slot.generation,
            field: slot.field.as_ref().map(|field| keep(field.asset(geometry))),
        });
        let goals = goals.collect();

        let (count, vacant) = entities.slots_ever_used();
        let slot = |index: usize| {
            let record = &entities.records[index];
            let saved = || {
                SavedEntity::of(&self.descriptions[index].entity(record), record.traits & MEMORY)
            };
            SavedSlot {
                generation: entities.generations[index],
                entity: (record.traits != 0).then(saved),
            }
        };
        let state = State {
            world: self.fingerprint(),
            seed: self.scene.rules.seed,
            handles_given: self.meshes.handles_given,
            meshes,
            goals,
            slots: (0..count).map(slot).collect(),
            vacant: vacant.to_vec(),
        };
        Snapshot { state, assets }
    }

    /// A hash of all that results depend on. Worlds that were given the same calls have the same one,
    /// on any platform and back end. So machines that compare it see at which step they part.
    pub fn checksum(&self) -> u64 {
        self.save().checksum()
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("checksum", &self.checksum()).finish_non_exhaustive()
    }
}

fn about_snapshot(fault: Fault) -> Error {
    fault.of(Subject::Snapshot)
}
