//! Runs a real batch, of rays and sweeps, and compares it with the same rule on the CPU.

use bytemuck::{bytes_of, cast_slice};

use super::{Trial, random_number};
use crate::gpu::batches::Batches;
use crate::gpu::device::Device;
use crate::math::Float3;
use crate::motion::obstacle::{Obstacle, Search, Surroundings};
use crate::query::Query;
use crate::records::{
    EntityRecord, FilterRecord, LevelField, MODEL, NONE, Obb, Rules, SWEEP_HULL, Stance,
    TraceOutcome, TraceRecord, Triangle,
};
use crate::scene::Scene;
use crate::scene::entities::Entities;
use crate::scene::geometry::Geometry;
use crate::scene::prepared::{Prepared, triangle_record};
use crate::shapes::aabb::Aabb;
use crate::shapes::obb::turned_hull;

const TRIANGLES: usize = 100;
const TRACES: usize = 128;

pub fn submit(device: &Device) -> Result<Trial, String> {
    let scene = scene();
    let trace = |number: usize| TraceRecord {
        start: point(1000 + 2 * number) * 60.0,
        end: point(1001 + 2 * number) * 60.0,
        me: 0,
        filtering: FilterRecord { mode: [0, SWEEP_HULL][number % 2], you: NONE, groups: 0 },
        ..TraceRecord::default()
    };
    let traces: [TraceRecord; TRACES] = std::array::from_fn(trace);
    let answers = Batches::new(device).submit_queries(device, &scene, &traces)?;
    let want: [TraceOutcome; TRACES] = traces.map(|trace| trace.answer(&AllTriangles(&scene)));
    let judge = move |got: &[u32]| match cast_slice::<u32, u8>(got) == bytes_of(&want) {
        true => Ok(()),
        false => Err("its traces differ from the CPU's".to_owned()),
    };
    Ok(Trial { answers, judge: Box::new(judge) })
}

/// A point in the cube of side 1 around the origin.
fn point(index: usize) -> Float3 {
    Float3::from([0, 1, 2].map(|axis| random_number(3 * index + axis) - 1.5))
}

/// Scattered triangles, and the entity whose hull is swept.
fn scene() -> Scene {
    let triangle = |number: usize| {
        triangle_record(
            [1, 2, 3].map(|corner| point(4 * number) * 60.0 + point(4 * number + corner) * 20.0),
        )
    };
    let half = Float3::from([1.0, 1.5, 2.5]);
    let axes = [[0.6, 0.8, 0.0], [-0.8, 0.6, 0.0], [0.0, 0.0, 1.0]].map(Float3::from);
    let obb = turned_hull(&Aabb { low: -half, high: half }, &axes);
    let mut entities = Entities::default();
    let me = entities.reserve();
    let record = EntityRecord { traits: MODEL, obb, mesh: NONE, ..EntityRecord::default() };
    entities.replace(me, &record, &Stance::default());
    let level = Prepared::level((0..TRIANGLES).map(triangle).collect(), &[]);
    Scene { geometry: Geometry::new(level), entities, rules: Rules::default() }
}

/// The scene without a BVH. Its only entity is the tracer's own, which no search finds.
struct AllTriangles<'a>(&'a Scene);

impl Surroundings for AllTriangles<'_> {
    fn pool(&self) -> &[Triangle] {
        &self.0.geometry.pool
    }

    fn field(&self) -> &LevelField {
        &self.0.geometry.field
    }

    fn record(&self, entity: u32) -> &EntityRecord {
        &self.0.entities.records[entity as usize]
    }

    fn placed(&self, entity: u32) -> (Float3, &Obb) {
        (self.record(entity).position, &self.record(entity).obb)
    }

    fn pressure(&self, _: u32) -> u32 {
        0
    }

    fn search(&self, _: &Search, mut visit: impl FnMut(Obstacle) -> f32) {
        for triangle in 0..TRIANGLES as u32 {
            visit(Obstacle { entity: NONE, triangle });
        }
    }

    fn search_entity(&self, _: u32, _: &Search, _: impl FnMut(Obstacle) -> f32) {}

    fn pushed_within(&self, _: &Aabb, _: impl FnMut(u32)) {}
}
