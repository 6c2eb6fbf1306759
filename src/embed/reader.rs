//! Turns the records of a batch that was read back into the types of the API.

use bytemuck::Pod;
use glam::Vec3;

use super::batch::Recording;
use crate::math::Float3;
use crate::motion::mover::rank_of;
use crate::records::{
    BLOCK_EVENT, ContactRecord, ENTITY_EVENT, FRICTION_EVENT, HAS_ENTERED, IMPACT_EVENT, IS_INSIDE,
    ListedEvent, PUSH_EVENT, ResultRecord, TRIGGER_EVENT,
};
use crate::world::batch::Contacts;
use crate::{Contact, Content, EntityId, Event, EventKind};

/// One result, and the lists that it points into.
pub struct Reader<'a> {
    pub record: &'a ResultRecord,
    pub recording: &'a Recording,
    /// The batch's contacts or findings.
    pub listed: &'a [u8],
    pub events: &'a [ListedEvent],
}

impl Reader<'_> {
    pub fn id(&self, index: u32) -> Option<EntityId> {
        EntityId::among(index, &self.recording.generations)
    }

    pub fn entity(&self) -> Option<EntityId> {
        self.id(self.record.entity)
    }

    pub fn rank(&self) -> u32 {
        rank_of(self.record.entity, self.recording.seed)
    }

    pub fn has(&self, flags: u32) -> bool {
        self.record.flags & flags != 0
    }

    pub fn position(&self) -> Vec3 {
        rich(self.record.position)
    }

    pub fn vector(&self) -> Vec3 {
        rich(self.record.vector)
    }

    pub fn content(&self) -> Option<Content> {
        let entity = self.id(self.record.content).filter(|_| self.has(IS_INSIDE | HAS_ENTERED));
        entity.map(if self.has(IS_INSIDE) { Content::Inside } else { Content::Entered })
    }

    pub fn contacts(&self) -> Contacts {
        let contact = |one: &ContactRecord| Contact::new(one, &self.recording.generations);
        self.own_part().iter().map(contact).collect()
    }

    /// The result's contacts or findings.
    pub fn own_part<T: Pod>(&self) -> &[T] {
        let ResultRecord { first_contact, contact_count, .. } = *self.record;
        part_of(bytemuck::cast_slice(self.listed), first_contact, contact_count)
    }

    pub fn events(&self) -> Vec<Event> {
        let own = part_of(self.events, self.record.first_event, self.record.event_count);
        own.iter().filter_map(|one| listed_event(one, &self.recording.generations)).collect()
    }
}

pub fn listed_event(record: &ListedEvent, generations: &[u32]) -> Option<Event> {
    let touches = record.kind != TRIGGER_EVENT;
    Some(Event {
        kind: match record.kind {
            BLOCK_EVENT => EventKind::Block,
            ENTITY_EVENT => EventKind::Entity,
            IMPACT_EVENT => EventKind::Impact,
            PUSH_EVENT => EventKind::Push,
            FRICTION_EVENT => EventKind::Friction,
            _ => EventKind::Trigger,
        },
        receiver: EntityId::among(record.receiver, generations)?,
        sender: EntityId::among(record.sender, generations),
        point: touches.then(|| rich(record.point)),
        normal: touches.then(|| rich(record.normal)),
    })
}

/// The host can write to the buffers, so no index in them is trusted.
fn part_of<T>(all: &[T], first: u32, count: u32) -> &[T] {
    all.get(first as usize..).and_then(|rest| rest.get(..count as usize)).unwrap_or_default()
}

fn rich(v: Float3) -> Vec3 {
    v.to_array().into()
}
