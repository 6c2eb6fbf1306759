//! Any result in one form, and its way into a batch's buffers and out of them.

use glam::Vec3;

use super::Refusal;
use super::batch::Recording;
use crate::math::Float3;
use crate::motion::mover::turn_of;
use crate::records::{
    BLOCK_EVENT, ContactRecord, DONE, ENTITY_EVENT, FRICTION_EVENT, HAS_ENTERED, HAS_TURNED,
    IMPACT_EVENT, IS_AT_BOUNDARY, IS_GROUNDED, IS_INSIDE, ListHead, ListedEvent, NONE, PUSH_EVENT,
    ResultRecord, TRIGGER_EVENT,
};
use crate::world::batch::Contacts;
use crate::{Contact, Content, EntityId, Event, EventKind, Ground};

/// A [`ResultRecord`] in the types of the API.
#[derive(Default)]
pub struct Answer {
    pub entity: Option<EntityId>,
    pub turn: u32,
    pub position: Vec3,
    pub vector: Vec3,
    pub at_boundary: bool,
    pub turned: bool,
    pub content: Option<Content>,
    pub ground: Option<Ground>,
    pub contacts: Contacts,
    pub events: Vec<Event>,
    pub distance: f32,
    pub depth: f32,
}

/// What a batch's three buffers hold.
pub struct Listing {
    results: Vec<ResultRecord>,
    contacts: Vec<ContactRecord>,
    /// The head, and then the records.
    events: Vec<u8>,
}

impl Listing {
    pub fn of(answers: &[Answer], contact_room: usize, event_capacity: usize) -> Self {
        let needed: usize = answers.iter().map(|answer: &Answer| answer.events.len()).sum();
        let mut results: Vec<ResultRecord> = Vec::with_capacity(answers.len());
        let mut contacts: Vec<ContactRecord> = Vec::with_capacity(answers.len() * contact_room);
        let mut events: Vec<ListedEvent> = Vec::new();
        for (answer, number) in answers.iter().zip(0..) {
            let listed: &[Event] = if needed <= event_capacity { &answer.events } else { &[] };
            results.push(ResultRecord {
                first_contact: contacts.len() as u32,
                first_event: events.len() as u32,
                event_count: listed.len() as u32,
                ..result_record(answer)
            });
            contacts.extend(answer.contacts.iter().map(contact_record));
            contacts.resize(results.len() * contact_room, ContactRecord::default());
            events.extend(listed.iter().map(|event: &Event| event_record(event, number)));
        }
        Self { results, contacts, events: listed_events(&events, needed) }
    }

    pub fn bytes(&self) -> [&[u8]; 3] {
        [bytemuck::cast_slice(&self.results), bytemuck::cast_slice(&self.contacts), &self.events]
    }
}

fn result_record(answer: &Answer) -> ResultRecord {
    let flag = |is_set: bool, flag: u32| -> u32 { if is_set { flag } else { 0 } };
    let Answer { content, ground, .. }: &Answer = answer;
    ResultRecord {
        position: plain(answer.position),
        verdict: DONE,
        vector: plain(ground.map_or(answer.vector, |ground: Ground| ground.normal)),
        flags: flag(answer.at_boundary, IS_AT_BOUNDARY)
            | flag(matches!(content, Some(Content::Inside(_))), IS_INSIDE)
            | flag(matches!(content, Some(Content::Entered(_))), HAS_ENTERED)
            | flag(ground.is_some(), IS_GROUNDED)
            | flag(answer.turned, HAS_TURNED),
        entity: index_of(answer.entity),
        content: content.map_or(0, |content: Content| content.entity().index),
        ground_entity: ground.map_or(0, |ground: Ground| index_of(ground.entity)),
        ground_triangle: ground.map_or(0, |ground: Ground| ground.triangle.unwrap_or(NONE)),
        contact_count: answer.contacts.len() as u32,
        distance: answer.distance,
        depth: answer.depth,
        ..ResultRecord::default()
    }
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

fn index_of(entity: Option<EntityId>) -> u32 {
    entity.map_or(NONE, |id: EntityId| id.index)
}

fn plain(v: Vec3) -> Float3 {
    v.to_array().into()
}

fn rich(v: Float3) -> Vec3 {
    v.to_array().into()
}

/// A batch's buffers after they were read back.
pub struct Reader<'a> {
    pub recording: &'a Recording,
    pub contacts: &'a [ContactRecord],
    pub events: &'a [ListedEvent],
}

impl Reader<'_> {
    pub fn answer(&self, record: &ResultRecord) -> Result<Answer, Refusal> {
        if record.verdict != DONE {
            return Err(Refusal::of(record.verdict));
        }
        let generations: &[u32] = &self.recording.generations;
        let has = |flag: u32| -> bool { record.flags & flag != 0 };
        let content: Option<EntityId> =
            self.id(record.content).filter(|_: &EntityId| has(IS_INSIDE | HAS_ENTERED));
        let contacts: &[ContactRecord] =
            part_of(self.contacts, record.first_contact, record.contact_count);
        let events: &[ListedEvent] = part_of(self.events, record.first_event, record.event_count);
        Ok(Answer {
            entity: self.id(record.entity),
            turn: turn_of(record.entity, self.recording.seed),
            position: rich(record.position),
            vector: rich(record.vector),
            at_boundary: has(IS_AT_BOUNDARY),
            turned: has(HAS_TURNED),
            content: content.map(if has(IS_INSIDE) { Content::Inside } else { Content::Entered }),
            ground: has(IS_GROUNDED).then(|| Ground {
                normal: rich(record.vector),
                entity: self.id(record.ground_entity),
                triangle: (record.ground_triangle != NONE).then_some(record.ground_triangle),
            }),
            contacts: contacts
                .iter()
                .map(|one: &ContactRecord| Contact::new(one, generations))
                .collect(),
            events: events
                .iter()
                .filter_map(|one: &ListedEvent| listed_event(one, generations))
                .collect(),
            distance: record.distance,
            depth: record.depth,
        })
    }

    fn id(&self, index: u32) -> Option<EntityId> {
        EntityId::among(index, &self.recording.generations)
    }
}

pub fn listed_events(events: &[ListedEvent], needed: usize) -> Vec<u8> {
    ListHead::new(events.len(), needed).before(events)
}

pub fn listed_event(record: &ListedEvent, generations: &[u32]) -> Option<Event> {
    let touches: bool = record.kind != TRIGGER_EVENT;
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
    all.get(first as usize..).and_then(|rest: &[T]| rest.get(..count as usize)).unwrap_or_default()
}
