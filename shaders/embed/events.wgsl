// Lists all events of a recorded batch in their fixed order. Counterpart: `src/world/events.rs`.
//
// Pushes, triggers and the impacts of drives were *found* in any order. Those of each request are
// chained, and each finds its rank along its chain.
//
// The tallies hold the chains' heads, then their links, and then a sum for
// each workgroup of requests. A head or a link is one more than an index, or zero at the end.

@compute @workgroup_size(LIGHT)
fn chain_events(@builtin(global_invocation_id) id: vec3u) {
    if is_chained(id.x) {
        let rest = atomicExchange(&tallies[head_place(events.records[id.x].request)], id.x + 1u);
        atomicStore(&tallies[link_place(id.x)], rest);
    }
}

// A mover that was cut short and went again has found some events twice.
@compute @workgroup_size(LIGHT)
fn drop_repeats(@builtin(global_invocation_id) id: vec3u) {
    if is_chained(id.x) {
        for (var link = link_after(id.x + 1u); link != 0u; link = link_after(link)) {
            if event_key(link - 1u) == event_key(id.x) {
                events.records[id.x].request = NONE;
            }
        }
    }
}

@compute @workgroup_size(LIGHT)
fn count_events(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    var count = 0u;
    if is_done(id.x) {
        count = go_through_contacts(id.x, false) + found_from(id.x, 0u);
    }
    let end = sum_up_to(thread, count);
    if is_done(id.x) {
        results[id.x].first_event = end - count;
        results[id.x].event_count = count;
    }
    if thread == LIGHT - 1u {
        atomicStore(&tallies[sum_place(id.x / LIGHT)], end);
    }
}

@compute @workgroup_size(LIGHT)
fn sum_events(@builtin(local_invocation_index) thread: u32) {
    let total = sum_tallies(thread, sum_place(0u), (batch.request_count + LIGHT - 1u) / LIGHT);
    if thread == 0u {
        let found = atomicLoad(&events.count);
        set_event_count(total + select(0u, found, found > batch.event_capacity));
    }
}

fn set_event_count(needed: u32) {
    listed_events.needed = needed;
    listed_events.count = select(0u, needed, needed <= batch.event_capacity);
}

@compute @workgroup_size(LIGHT)
fn list_contact_events(@builtin(global_invocation_id) id: vec3u) {
    if !is_done(id.x) {
        return;
    }
    if listed_events.count == 0u {
        results[id.x].first_event = 0u;
        results[id.x].event_count = 0u;
    } else {
        results[id.x].first_event += atomicLoad(&tallies[sum_place(id.x / LIGHT)]);
        go_through_contacts(id.x, true);
    }
}

@compute @workgroup_size(LIGHT)
fn list_found_events(@builtin(global_invocation_id) id: vec3u) {
    if listed_events.count != 0u && is_chained(id.x) {
        let event = events.records[id.x];
        let end = results[event.request].first_event + results[event.request].event_count;
        let kind = select(select(HULLCAST_PUSH_EVENT, HULLCAST_IMPACT_EVENT, DRIVES), HULLCAST_TRIGGER_EVENT, is_trigger(id.x));
        listed_events.records[end - found_from(event.request, event_key(id.x))] =
            HullcastEvent(event.point, event.receiver, event.normal, results[event.request].entity, kind, event.request);
    }
}

fn is_done(number: u32) -> bool {
    return number < batch.request_count && results[number].verdict == HULLCAST_DONE;
}

fn is_chained(index: u32) -> bool {
    let found = atomicLoad(&events.count);
    return index < found && found <= batch.event_capacity && is_done(events.records[index].request);
}

fn head_place(number: u32) -> u32 {
    return batch.entity_count + number;
}

fn link_place(index: u32) -> u32 {
    return head_place(batch.request_count) + index;
}

fn sum_place(group: u32) -> u32 {
    return link_place(batch.event_capacity) + group;
}

fn link_after(link: u32) -> u32 {
    return atomicLoad(&tallies[link_place(link - 1u)]);
}

fn is_trigger(index: u32) -> bool {
    return all(events.records[index].normal == vec3f(0.0));
}

// Pushes sort before triggers.
fn event_key(index: u32) -> u32 {
    return (u32(is_trigger(index)) << 31u) | events.records[index].receiver;
}

// How many of the request's found events have at least this key.
fn found_from(number: u32, key: u32) -> u32 {
    var count = 0u;
    for (var link = atomicLoad(&tallies[head_place(number)]); link != 0u; link = link_after(link)) {
        count += u32(events.records[link - 1u].request != NONE && event_key(link - 1u) >= key);
    }
    return count;
}

// Counts the events of a request's contacts, and lists them if asked to.
fn go_through_contacts(number: u32, lists_them: bool) -> u32 {
    let result = results[number];
    var count = 0u;
    for (var index = 0u; HAS_CONTACT_EVENTS && index < 2u * result.contact_count; index++) {
        let contact = listed_contacts[result.first_contact + index / 2u];
        let kind = select(HULLCAST_ENTITY_EVENT, HULLCAST_BLOCK_EVENT, contact.entity == NONE);
        var event = HullcastEvent(contact.point, result.entity, contact.normal, contact.entity, kind, number);
        if index % 2u == 1u {
            event = HullcastEvent(contact.point, contact.entity, contact.normal, result.entity, HULLCAST_IMPACT_EVENT, number);
        }
        if event.receiver != NONE && (entities[event.receiver].traits & event.kind) != 0u {
            if lists_them {
                listed_events.records[result.first_event + count] = event;
            }
            count++;
        }
    }
    return count;
}
