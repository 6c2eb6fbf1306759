//! Prints the requests of the crowd with the golden checksum as JSON, for `test_golden.py`.

use std::error::Error;
use std::io::{BufWriter, stdout};

use hullcast::demo::crowd::{RecordedStep, Recording};
use hullcast::demo::fixtures::{Fixture, cube};
use hullcast::glam::Vec3;
use hullcast::{Entity, Mesh, World};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let Recording { level, fixtures, spots, steps } = Recording::golden()?;
    let any_mesh = World::new(&Mesh::new())?.add_mesh(&cube()?)?;
    let fixture = |fixture: &Fixture| keywords(fixture.entity(any_mesh));
    let recording = json!({
        "level": points(level.triangles().as_flattened()),
        "cube": points(cube()?.triangles().as_flattened()),
        "fixtures": Vec::from_iter(fixtures.iter().map(fixture)),
        "spots": points(&spots),
        "steps": Vec::from_iter(steps.iter().map(step)),
    });
    Ok(serde_json::to_writer(BufWriter::new(stdout().lock()), &recording)?)
}

fn keywords(entity: Entity) -> Value {
    json!({
        "position": entity.position.to_array(),
        "scale": entity.scale.to_array(),
        "passable": entity.passable,
        "group": entity.group,
        "trigger_range": entity.trigger_range,
        "events": entity.events.bits(),
    })
}

fn step(RecordedStep { tops, seed, orders }: &RecordedStep) -> Value {
    json!({
        "tops": points(tops),
        "seed": seed,
        "turns": Vec::from_iter(orders.iter().map(|order| order.turn)),
        "strides": Vec::from_iter(orders.iter().map(|order| order.stride.to_array())),
        "falls": Vec::from_iter(orders.iter().map(|order| order.fall)),
    })
}

fn points(points: &[Vec3]) -> Vec<[f32; 3]> {
    points.iter().map(Vec3::to_array).collect()
}
