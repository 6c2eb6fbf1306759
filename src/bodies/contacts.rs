//! The narrow phase of one body: all that it touches, as contact manifolds.
//! Twin: `shaders/bodies/contacts.wgsl`.

use super::core::{body_core, core_from, find_core};
use super::manifolds::{BodyTouch, Prober, find_manifolds};
use super::nearness::nearness_of;
use crate::math::{Float3, HUGE, max, smallest};
use crate::motion::filter::{Sight, is_met_as_polygons, is_seen};
use crate::motion::obstacle::{Search, Surroundings};
use crate::records::{
    BODY, EntityRecord, FilterRecord, ManifoldRecord, NONE, PASSABLE, Triangle, USE_SHAPE,
};
use crate::shapes::aabb::{Path, bounds_meet, standing};
use crate::shapes::body::{girth_bounds, girth_of, girth_ulp};
use crate::shapes::separation::TOUCHING;
use crate::shapes::volume::Volume;

/// A body's sight sees every push. Which of them count is for [`is_partner`] to say.
#[inline]
pub fn body_sight(&FilterRecord { mode, you, groups }: &FilterRecord, me: u32) -> Sight {
    Sight { me, you, mode: mode | USE_SHAPE, groups, push: f32::MIN }
}

/// What a filter ignores has no contacts of its own either.
#[inline]
pub fn takes_part(filtering: &FilterRecord, entity: u32, traits: u32) -> bool {
    traits & BODY != 0
        && traits & PASSABLE == 0
        && is_seen(&body_sight(filtering, NONE), entity, traits)
}

/// The smaller of two bodies works out their contact, so that a large one does not do it all.
#[inline]
fn is_partner(sight: &Sight, own: &EntityRecord, entity: u32, other: &EntityRecord) -> bool {
    if other.traits & BODY == 0 {
        return is_met_as_polygons(sight, other.traits) && other.push >= own.push;
    }
    if own.obb.span == other.obb.span { sight.me < entity } else { own.obb.span < other.obb.span }
}

/// `touches` is only room to work in. It outlives `world`, and so does `pool`.
pub fn find_contacts<'a>(
    world: &impl Surroundings,
    pool: &'a [Triangle],
    sight: &Sight,
    margin: f32,
    touches: &mut Vec<BodyTouch<'a>>,
    mut emit: impl FnMut(ManifoldRecord),
) {
    let own = world.record(sight.me);
    let girth = girth_of(pool, own);
    let own_ulp = girth_ulp(&girth, own.position);
    let prober = Prober {
        entity: sight.me,
        position: own.position,
        core: body_core(pool, own, Float3::ZERO),
        thickness: smallest(girth.half),
        margin,
    };
    let path = standing(girth_bounds(&girth, own.position, margin));

    touches.clear();
    world.search(&shape_search(path, Float3::ZERO), |obstacle| {
        if obstacle.entity != NONE
            && !is_partner(sight, own, obstacle.entity, world.record(obstacle.entity))
        {
            return 0.0;
        }
        let found = find_core(world, pool, obstacle);
        if bounds_meet(&path.start, &found.bounds) {
            let (core, ulp) = (core_from(&found.core, own.position), max(own_ulp, found.ulp));
            let range = margin + TOUCHING * ulp;
            let nearness = nearness_of(&prober.core, &core, range, ulp);
            if nearness.gap <= range {
                touches.push(BodyTouch { obstacle, nearness, ulp, core });
            }
        }
        0.0
    });
    touches.sort_unstable_by_key(|touch| (touch.obstacle.triangle == NONE, touch.obstacle.entity));
    let (triangles, shapes) =
        touches.split_at(touches.partition_point(|touch| touch.obstacle.triangle != NONE));
    for of_one in triangles.chunk_by(|a, b| a.obstacle.entity == b.obstacle.entity) {
        find_manifolds(&prober, of_one[0].obstacle.entity, triangles, &mut emit);
    }
    for shape in shapes.chunks(1) {
        find_manifolds(&prober, shape[0].obstacle.entity, shape, &mut emit);
    }
}

#[inline]
pub fn shape_search(path: Path, delta: Float3) -> Search {
    Search {
        polygons: path,
        boxes: path,
        delta,
        aspect: 1.0,
        volume: Volume::ball(HUGE),
        wants_polygons: true,
    }
}
