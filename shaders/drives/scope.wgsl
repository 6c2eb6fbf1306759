// Who takes part in a drive, and what each of its sweeps meets. Twin: `src/drives/scope.rs`.

// A scope other than these is the one entity that is met.
const EVERYTHING: u32 = NONE;
const BYSTANDERS: u32 = NONE - 1u;
const FIXED: u32 = NONE - 2u;

fn is_actor(entity: u32) -> bool {
    let traits = entities[entity].traits;
    return (traits & (MODEL | SPRITE)) != 0u && (traits & PASSABLE) == 0u && !is_flat(entities[entity].obb);
}

fn look_as(actor: u32, scope: u32) {
    context.scope = scope;
    view = View(Sight(actor, NONE, 0u, 0u, entities[actor].push), 0u, NONE);
    if scope < FIXED {
        movers[actor].neighbours[0] = scope;
        view = View(Sight(actor, NONE, IGNORE_LEVEL, 0u, NOBODY.highest_push), 0u, 1u);
    }
}

fn is_in_scope(entity: u32) -> bool {
    if context.scope < FIXED {
        return true;
    }
    if entity == context.sight.me {
        return context.scope == EVERYTHING;
    }
    return !is_actor(entity)
        || (context.scope != FIXED
            && is_seen(context.sight, entity, entities[entity].traits)
            && (context.scope == EVERYTHING || (flags_of(entity) & RIDES) == 0u));
}

fn with_drift(bounds: Aabb) -> Aabb {
    return padded(bounds, context.drift);
}
