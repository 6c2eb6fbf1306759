//! Remembers what was sent to the device until it has arrived, since a host may drop an encoder.
//!
//! Each sync makes a new *version* of the scene out of the one before. The device notes which it
//! holds, and skips every sync and batch that was recorded for another.

use std::collections::VecDeque;

use wgpu::{Buffer, CommandEncoder};

use crate::gpu::receipt::{Fate, Receipt};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Version(u64);

impl Version {
    const UNSENT: Self = Self(u64::MAX);

    /// The version as the device knows it, which is never zero.
    pub fn stamp(self) -> u32 {
        self.0 as u32 | 1 << 31
    }
}

/// Says that the CPU has changed an entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub entity: u32,
    pub keeps_pose: bool,
}

/// The buffers of the entities and of their stances.
pub type Tables = [Buffer; 2];

pub struct Entry {
    pub follows: Version,
    pub makes: Version,
    /// One note for each entity that changed.
    pub notes: Vec<Note>,
    /// The tables that hold the version which this entry follows.
    pub tables: Tables,
    receipt: Receipt,
}

#[derive(Default)]
pub struct Journal {
    unsent: Vec<Note>,
    under_way: VecDeque<Entry>,
    /// After a loss, the tables that hold the entities. The present ones may be newer, and empty.
    intact: Option<Tables>,
    version: Version,
    /// The versions made so far. This includes lost ones, so that none is made twice.
    versions: u64,
    /// For each entity, the version in which the CPU last set its pose.
    placed: Vec<Version>,
}

impl Journal {
    /// What the device holds once all that was recorded has run.
    pub fn version(&self) -> Version {
        self.version
    }

    pub fn has_news(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub fn is_placed_after(&self, entity: usize, version: Version) -> bool {
        self.placed[entity] > version
    }

    pub fn note(&mut self, note: Note) {
        if !note.keeps_pose {
            self.placed.resize(self.placed.len().max(note.entity as usize + 1), Version::UNSENT);
            self.placed[note.entity as usize] = Version::UNSENT;
        }
        self.unsent.push(note);
    }

    /// Goes back to before the first sync that was dropped, and returns whether there was one.
    pub fn take_back_losses(&mut self) -> bool {
        while self.under_way.front_mut().map(Entry::fate) == Some(Fate::Done) {
            self.under_way.pop_front();
        }
        let is_dropped = |entry: &mut Entry| entry.fate() == Fate::Dropped;
        let Some(first) = self.under_way.iter_mut().position(is_dropped) else {
            return false;
        };
        for entry in self.under_way.drain(first..).rev() {
            self.unsent.extend(entry.notes);
            (self.version, self.intact) = (entry.follows, Some(entry.tables));
        }
        true
    }

    /// The entry counts as dropped until [`Entry::entrust`] is called.
    pub fn begin_entry(&mut self, present: Tables) -> &Entry {
        let mut notes = std::mem::take(&mut self.unsent);
        // No batch lies between two notes, so a new pose outlasts any change that keeps it.
        notes.sort_unstable();
        notes.dedup_by_key(|note| note.entity);
        self.versions += 1;
        let follows = std::mem::replace(&mut self.version, Version(self.versions));
        for note in notes.iter().filter(|note| !note.keeps_pose) {
            self.placed[note.entity as usize] = self.version;
        }
        self.under_way.push_back(Entry {
            follows,
            makes: self.version,
            notes,
            tables: self.intact.take().unwrap_or(present),
            receipt: Receipt::default(),
        });
        &self.under_way[self.under_way.len() - 1]
    }
}

impl Entry {
    /// Notes that the encoder now holds all of this sync.
    pub fn entrust(&self, encoder: &CommandEncoder) {
        self.receipt.attach(encoder);
    }

    fn fate(&mut self) -> Fate {
        self.receipt.fate()
    }
}
