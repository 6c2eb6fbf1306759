// Applies what the host changed, and shows it the poses. Counterpart: `src/gpu/recorded/sync.rs`.

struct EntityPatch {
    record: EntityRecord,
    stance: Stance,
    entity: u32,
    keeps_pose: u32,
    // naga leaves `@size` out of the WGSL that it writes for a browser.
    _after_keeps_pose: array<u32, 6>,
}

@group(0) @binding(16) var<storage> patches: array<EntityPatch>;

@compute @workgroup_size(LIGHT)
fn apply_patches(@builtin(global_invocation_id) id: vec3u) {
    if id.x < batch.request_count && held_version == batch.version {
        var change = patches[id.x];
        if change.keeps_pose != 0u {
            change.record.position = entities[change.entity].position;
            change.record.traits = (change.record.traits & ~MEMORY) | (entities[change.entity].traits & MEMORY);
            change.record.obb = turned_obb(change.record.obb, change.stance.centre, axes_of(entities[change.entity].obb));
            change.stance.angles = stances[change.entity].angles;
        }
        entities[change.entity] = change.record;
        stances[change.entity] = change.stance;
    }
}

@compute @workgroup_size(1)
fn close_version() {
    if held_version == batch.version {
        held_version = batch.next_version;
    }
}

@compute @workgroup_size(LIGHT)
fn show_poses(@builtin(global_invocation_id) id: vec3u) {
    if is_present(id.x) {
        let record = entities[id.x];
        let stance = stances[id.x];
        let group = record.traits >> GROUP_SHIFT;
        poses[id.x] = PoseRecord(record.position, record.traits & KINDS, record.obb.axes, stance.centre, group, stance.angles, record.traits & MEMORY);
    } else if id.x < batch.entity_count {
        poses[id.x] = PoseRecord();
    }
}
