//! Lists each request's events in their fixed order.

use glam::Vec3;

use super::{EntityId, Event, EventKind};
use crate::math::Float3;
use crate::records::{BLOCK_EVENT, ContactRecord, ENTITY_EVENT, EventRecord, IMPACT_EVENT};
use crate::scene::entities::Entities;

/// Puts the events of a batch in the order in which its results list them, each once.
pub fn sort_events(events: &mut Vec<EventRecord>) {
    let key = |event: &EventRecord| (event.request, is_trigger(event), event.receiver);
    events.sort_unstable_by_key(key);
    events.dedup_by_key(|event| key(event));
}

/// Takes a request's events off the front of those that were sorted.
#[inline]
pub fn take_events<'a>(events: &mut &'a [EventRecord], request: usize) -> &'a [EventRecord] {
    let count = events.iter().take_while(|event| event.request as usize == request).count();
    events.split_off(..count).unwrap_or_default()
}

/// Of sorted events, those of this request and of all later ones.
pub fn events_from(events: &[EventRecord], request: usize) -> &[EventRecord] {
    &events[events.partition_point(|event| (event.request as usize) < request)..]
}

fn is_trigger(event: &EventRecord) -> bool {
    event.normal == Float3::ZERO
}

#[inline]
pub fn add_contact_events(
    events: &mut Vec<Event>,
    mover: EntityId,
    contacts: &[ContactRecord],
    entities: &Entities,
) {
    for contact in contacts {
        let other = EntityId::of(contact.entity, entities);
        let mut send = |kind: EventKind, bit: u32, receiver: EntityId, sender: Option<EntityId>| {
            if entities.records[receiver.index()].traits & bit != 0 {
                let [point, normal] = [contact.point, contact.normal].map(place);
                events.push(Event { kind, receiver, sender, point, normal });
            }
        };
        match other {
            None => send(EventKind::Block, BLOCK_EVENT, mover, None),
            Some(other) => {
                send(EventKind::Entity, ENTITY_EVENT, mover, Some(other));
                send(EventKind::Impact, IMPACT_EVENT, other, Some(mover));
            }
        }
    }
}

#[inline]
pub fn add_recorded_events(
    events: &mut Vec<Event>,
    sender: Option<EntityId>,
    records: &[EventRecord],
    entities: &Entities,
) {
    for record in records {
        let index = record.receiver;
        let receiver = EntityId { index, generation: entities.generation(index) };
        events.push(if is_trigger(record) {
            Event { kind: EventKind::Trigger, receiver, sender, point: None, normal: None }
        } else {
            let [point, normal] = [record.point, record.normal].map(place);
            Event { kind: EventKind::Push, receiver, sender, point, normal }
        });
    }
}

#[inline]
fn place(v: Float3) -> Option<Vec3> {
    Some(v.to_array().into())
}
