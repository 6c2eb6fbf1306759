//! The Rust half of `overhead.py`, which leaves a scene in a folder.
//!
//! For each line of input it runs one batch and prints the seconds, or else the checksum. The
//! requests are made beforehand and the results' memory is reused, as a careful caller would.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use hullcast::glam::Vec3;
use hullcast::{
    Backend, ContactQuery, Drive, EntityId, Mesh, Move, Rotate, Scan, Settings, Snapshot, Steer,
    Trace, Walk, World,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An entity, where it started, and the step that it takes.
type Row = (EntityId, Vec3, Vec3);

fn main() -> Result<()> {
    let [_, folder, batch, threads] = &std::env::args().collect::<Vec<String>>()[..] else {
        return Err("usage: time_batches FOLDER BATCH THREADS".into());
    };
    let folder = Path::new(folder);
    let corners = vectors(&folder.join("level"))?;
    let level = Mesh::from_triangles(corners.as_chunks().0.iter().copied())?;
    let mut settings = Settings::on(Backend::Cpu);
    settings.threads = threads.parse()?;
    let mut world = World::with_settings(&level, settings)?;
    world.restore(&Snapshot::from_bytes(&std::fs::read(folder.join("snapshot"))?)?)?;
    let strides = vectors(&folder.join("strides"))?;
    let rows: Vec<Row> =
        world.entities().zip(strides).map(|((id, it), stride)| (id, it.position, stride)).collect();
    if batch == "heights" {
        rows.iter().try_for_each(|&(id, ..)| world.remove(id))?;
    }
    serve_batch(batch, &mut world, &rows)
}

/// These are the requests of `batches` in `overhead.py`.
fn serve_batch(batch: &str, world: &mut World, rows: &[Row]) -> Result<()> {
    fn each<R>(rows: &[Row], request: impl Fn(EntityId, Vec3, Vec3) -> R) -> Vec<R> {
        rows.iter().map(|&(id, start, stride)| request(id, start, stride)).collect()
    }
    match batch {
        "heights" => {
            let rays = each(rows, |_, start, _| Trace::ray(start, start - Vec3::Z));
            serve(world, |world, to| world.trace_batch_into(&rays, to))
        }
        "rays" => {
            let rays = each(rows, |id, start, stride| {
                Trace::ray(start + Vec3::Z, start + stride * 256.0).me(id)
            });
            serve(world, |world, to| world.trace_batch_into(&rays, to))
        }
        "sweeps" => {
            let sweeps =
                each(rows, |id, start, stride| Trace::obb(id, start, start + stride * 16.0));
            serve(world, |world, to| world.trace_batch_into(&sweeps, to))
        }
        "moves" => {
            let moves = each(rows, |id, _, stride| Move::new(id).absolute(stride).glide());
            serve(world, |world, to| world.move_batch_into(&moves, to))
        }
        "walks" => {
            let walks = each(rows, |id, _, stride| Walk::new(id).absolute(stride).fall(0.1));
            serve(world, |world, to| world.walk_batch_into(&walks, to))
        }
        "rotations" => {
            let turns = each(rows, |id, _, _| Rotate::by(id, [5.0, 0.0, 0.0]));
            serve(world, |world, to| world.rotate_batch_into(&turns, to))
        }
        "drives" => {
            let mut ways = [1.0, 0.0].map(|share: f32| {
                each(rows, |id, start, stride| Drive::new(id).to(start + stride * share))
            });
            serve(world, |world, to| {
                ways.swap(0, 1);
                world.drive_batch_into(&ways[1], to)
            })
        }
        "scans" => {
            let scans = each(rows, |id, _, _| Scan::around(id, 2.0));
            serve(world, |world, to| world.scan_batch_into(&scans, to))
        }
        "steering" => {
            let goal = world.goals().next().ok_or("the scene has no goal")?;
            let steers = each(rows, |id, _, _| Steer::new(id, goal, 1.3, 0.05));
            serve(world, |world, to| world.steer_batch_into(&steers, to))
        }
        "contacts" => {
            serve(world, |world, to| world.contacts_into(ContactQuery::new().margin(0.1), to))
        }
        _ => Err(format!("there is no batch of {batch}").into()),
    }
}

fn serve<T: Default>(
    world: &mut World,
    mut batch: impl FnMut(&mut World, &mut T) -> std::result::Result<(), hullcast::Error>,
) -> Result<()> {
    let mut results = T::default();
    for line in std::io::stdin().lines() {
        if line? == "checksum" {
            println!("{}", world.checksum());
        } else {
            let start = Instant::now();
            batch(world, &mut results)?;
            println!("{}", start.elapsed().as_secs_f64());
        }
    }
    Ok(())
}

fn vectors(path: &Path) -> Result<Vec<Vec3>> {
    let bytes = std::fs::read(path)?;
    let vector = |bytes: &[u8]| Vec3::from_array(bytemuck::pod_read_unaligned(bytes));
    Ok(bytes.chunks_exact(size_of::<Vec3>()).map(vector).collect())
}
