//! Lays out results from the CPU as the `report` kernels do in a batch's buffers.

use glam::Vec3;

use crate::math::Float3;
use crate::records::{
    BLOCK_EVENT, ContactRecord, DONE, ENTITY_EVENT, FRICTION_EVENT, Finding, HAS_ENTERED,
    IMPACT_EVENT, IS_INSIDE, ListHead, ListedEvent, NO_ROOM, NONE, PUSH_EVENT, ResultRecord,
    TRIGGER_EVENT,
};
use crate::{Contact, Content, EntityId, Event, EventKind};

/// What a batch's three buffers are to hold.
pub struct Listing {
    pub results: Vec<ResultRecord>,
    contacts: Vec<ContactRecord>,
    findings: Vec<Finding>,
    events: Vec<ListedEvent>,
    /// The contacts or findings that each result has room for.
    contact_room: usize,
}

impl Listing {
    pub fn new(contact_room: usize) -> Self {
        Self {
            results: Vec::new(),
            contacts: Vec::new(),
            findings: Vec::new(),
            events: Vec::new(),
            contact_room,
        }
    }

    /// Adds the next request's result, and tells it where its contacts and events are.
    pub fn add(&mut self, result: ResultRecord, contacts: &[Contact], events: &[Event]) {
        let request = self.results.len() as u32;
        self.results.push(ResultRecord {
            first_contact: self.contacts.len() as u32,
            contact_count: contacts.len() as u32,
            first_event: self.events.len() as u32,
            event_count: events.len() as u32,
            ..result
        });
        self.contacts.extend(contacts.iter().map(contact_record));
        self.contacts.resize(self.results.len() * self.contact_room, ContactRecord::default());
        self.events.extend(events.iter().map(|event| event_record(event, request)));
    }

    /// Adds the next survey's result.
    pub fn add_findings(&mut self, me: Option<EntityId>, findings: &[Finding]) {
        let first = self.findings.len();
        let mut result =
            ResultRecord { entity: index_of(me), verdict: NO_ROOM, ..ResultRecord::default() };
        if findings.len() <= self.contact_room {
            (result.first_contact, result.contact_count) = (first as u32, findings.len() as u32);
            result.verdict = DONE;
            self.findings.extend(findings);
        }
        self.findings.resize(first + self.contact_room, Finding::default());
        self.results.push(result);
    }

    /// Returns the bytes of the events' buffer. If the events do not all fit, none is listed.
    pub fn fit_events(&mut self, capacity: usize) -> Vec<u8> {
        let needed = self.events.len();
        if needed > capacity {
            self.events.clear();
            self.results.iter_mut().for_each(|one| (one.first_event, one.event_count) = (0, 0));
        }
        listed_events(&self.events, needed)
    }

    pub fn result_and_contact_bytes(&self) -> [&[u8]; 2] {
        let listed: &[u8] = match self.findings.is_empty() {
            true => bytemuck::cast_slice(&self.contacts),
            false => bytemuck::cast_slice(&self.findings),
        };
        [bytemuck::cast_slice(&self.results), listed]
    }
}

/// What the results of all kinds have in common.
pub fn done(
    entity: Option<EntityId>,
    position: Vec3,
    content: Option<Content>,
    flags: u32,
) -> ResultRecord {
    ResultRecord {
        position: plain(position),
        verdict: DONE,
        flags: flags
            | flag(matches!(content, Some(Content::Inside(_))), IS_INSIDE)
            | flag(matches!(content, Some(Content::Entered(_))), HAS_ENTERED),
        entity: index_of(entity),
        content: content.map_or(0, |content| content.entity().index),
        ..ResultRecord::default()
    }
}

pub fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

fn contact_record(contact: &Contact) -> ContactRecord {
    ContactRecord {
        point: plain(contact.point),
        entity: index_of(contact.entity),
        normal: plain(contact.normal),
        triangle: contact.triangle.unwrap_or(NONE),
    }
}

pub fn event_record(event: &Event, request: u32) -> ListedEvent {
    ListedEvent {
        point: plain(event.point.unwrap_or_default()),
        receiver: event.receiver.index,
        normal: plain(event.normal.unwrap_or_default()),
        sender: index_of(event.sender),
        kind: match event.kind {
            EventKind::Block => BLOCK_EVENT,
            EventKind::Entity => ENTITY_EVENT,
            EventKind::Impact => IMPACT_EVENT,
            EventKind::Push => PUSH_EVENT,
            EventKind::Trigger => TRIGGER_EVENT,
            EventKind::Friction => FRICTION_EVENT,
        },
        request,
        ..ListedEvent::default()
    }
}

pub fn index_of(entity: Option<EntityId>) -> u32 {
    entity.map_or(NONE, |id| id.index)
}

pub fn plain(v: Vec3) -> Float3 {
    v.to_array().into()
}

pub fn listed_events(events: &[ListedEvent], needed: usize) -> Vec<u8> {
    ListHead::new(events.len(), needed).before(events)
}
