//! Mirrors actors into the engine, and turns and walks them.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;
use hullcast::{Rotate, RotateResult, Walk, WalkResult};

use crate::batch::Batch;
use crate::{Actor, Cause, Collision, Collisions, Footing, Ground, Refused, Traits, Walker};

/// A contact whose unit normal points down by more than this ends a jump.
const CEILING: f32 = 0.7;

pub fn mirror(
    mut collisions: ResMut<Collisions>,
    actors: Query<(Entity, &Actor, &Transform, &Traits, Has<ChildOf>)>,
    mut refusals: MessageWriter<Refused>,
) {
    for (entity, actor, transform, traits, has_parent) in &actors {
        let mut description = traits.apply(hullcast::Entity::at([0.0; 3]).hull(actor.hull));
        description.round = actor.round;
        let outcome = if has_parent {
            Err(Cause::HasParent)
        } else {
            collisions.place(entity, description, *transform).map(drop).map_err(Cause::from)
        };
        if let Err(cause) = outcome {
            collisions.unlink(entity);
            refusals.write(Refused { entity, cause });
        }
    }
}

pub fn turn(
    mut collisions: ResMut<Collisions>,
    time: Res<Time>,
    actors: Query<(Entity, &Actor, &Walker)>,
    mut batch: Local<Batch<Rotate, RotateResult>>,
    mut events: MessageWriter<Collision>,
    mut refusals: MessageWriter<Refused>,
) {
    let turning = actors.iter().filter(|(_, _, walker)| walker.turn_rate != 0.0);
    batch.fill(turning.filter_map(|(entity, actor, walker)| {
        let angles = [walker.turn_rate * time.delta_secs(), 0.0, 0.0];
        Some((entity, Rotate::by(collisions.id_of(entity)?, angles).filter(actor.filter)))
    }));
    batch.run(&mut refusals, |turns, results| collisions.world.rotate_batch_into(turns, results));
    for (_, result) in batch.outcomes() {
        events.write_batch(Collision::all(&result.events, &collisions));
    }
}

/// Changes the order in which the actors of this step get their way.
pub fn shuffle(mut collisions: ResMut<Collisions>) {
    let seed = collisions.seed;
    collisions.world.set_seed(seed);
    collisions.seed = seed.wrapping_add(1);
}

pub fn walk(
    mut collisions: ResMut<Collisions>,
    time: Res<Time>,
    mut actors: Query<(Entity, &Actor, &mut Walker, &mut Footing)>,
    mut batch: Local<Batch<Walk, WalkResult>>,
    mut events: MessageWriter<Collision>,
    mut refusals: MessageWriter<Refused>,
) {
    let (seconds, up) = (time.delta_secs(), collisions.settings.up().vector());
    let (pull, fastest_fall) = (collisions.gravity * seconds, collisions.terminal_speed);
    // No `max` here or below: it would hide a NaN, which the engine is to refuse.
    let speed_of = |walker: &Walker| match walker.vertical_speed - pull {
        speed if speed < -fastest_fall => -fastest_fall,
        speed => speed,
    };

    batch.fill(actors.iter().filter_map(|(entity, actor, walker, _)| {
        let climb = speed_of(walker) * seconds;
        let (rise, fall) = if climb < 0.0 { (0.0, -climb) } else { (climb, 0.0) };
        let walk = Walk::new(collisions.id_of(entity)?)
            .absolute(walker.velocity * seconds + Vec3::from(up.to_array()) * rise)
            .fall(fall)
            .min_up(actor.min_up)
            .filter(actor.filter);
        Some((entity, actor.step_height.map_or(walk, |height| walk.step_height(height))))
    }));
    batch.run(&mut refusals, |walks, results| collisions.world.walk_batch_into(walks, results));

    for (entity, result) in batch.outcomes() {
        let Ok((_, _, mut walker, mut footing)) = actors.get_mut(entity) else { continue };
        let speed = speed_of(&walker);
        let is_stopped = if speed > 0.0 {
            result.contacts().iter().any(|contact| contact.normal.dot(up) < -CEILING)
        } else {
            result.ground.is_some()
        };
        let vertical_speed = if is_stopped { 0.0 } else { speed };
        walker.set_if_neq(Walker { vertical_speed, ..*walker });
        footing.set_if_neq(footing_after(result, &collisions));
        events.write_batch(Collision::all(&result.events, &collisions));
    }
}

fn footing_after(result: &WalkResult, collisions: &Collisions) -> Footing {
    Footing {
        ground: result.ground.map(|ground| Ground {
            normal: ground.normal.to_array().into(),
            entity: ground.entity.and_then(|id| collisions.entity_of(id)),
        }),
        content: result.content.and_then(|content| collisions.entity_of(content.entity())),
    }
}
