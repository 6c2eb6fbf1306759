// Finds the contacts of all bodies, a thread for each. Counterpart: `src/gpu/contacts.rs`.

@compute @workgroup_size(HEAVY)
fn collide_all(@builtin(global_invocation_id) id: vec3u) {
    let query = contact_job.query;
    let number = requests_before + id.x;
    if number < batch.request_count && query.filtering.mode != REFUSED {
        let entity = slots[contact_job.first_slot + number].entity;
        if is_present(entity) && takes_part(query.filtering, entity, entities[entity].traits) {
            view = View(body_sight(query.filtering, entity), 0u, NONE);
            find_contacts(query.margin);
        }
        atomicAdd(&manifold_list.finished, u32(loops_still_run()));
    }
}
