//! Finds free floor for actors, on every storey of any level.

use fastrand::Rng;
use glam::{DVec3, Vec3};

use super::level::Level;
use super::{Figure, RADIUS, in_range, ray_in_range};
use crate::{EntityId, Error, Trace, TraceResult, World};

/// Actors start on a grid at least this wide.
const CLOSEST: f64 = 40.0;

/// The least upward part of a floor's unit normal: slopes up to 37 degrees.
const FLAT_ENOUGH: f32 = 0.8;

const SIDES: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];

/// Up to `wanted` positions, free of the level and of each other, chosen at random.
/// `probe` has the actors' figure, and is the world's only entity but for the fixtures.
pub fn find_spots(
    world: &World,
    (probe, figure): (EntityId, Figure),
    level: &Level,
    wanted: usize,
    random: &mut Rng,
) -> Result<Vec<Vec3>, Error> {
    // The underside of a storey faces down, and is no floor.
    let is_floor = |&index: &u32| level.front(index).normalize_or_zero().z >= FLAT_ENOUGH;
    let floors: Vec<u32> = (0..level.mesh.triangles().len() as u32).filter(is_floor).collect();
    let area: f64 = floors.iter().map(|&index| f64::from(level.front(index).z) / 2.0).sum();

    // A vast level starts with a coarse grid, so that the work depends on the crowd's size.
    let mut spacing: f64 = (area / (4.0 * wanted.max(256) as f64)).sqrt().max(CLOSEST);
    let mut spots: Vec<Vec3> = Vec::new();
    for _ in 0..4 {
        spots = usable(world, (probe, figure), level, grid_over(level, &floors, spacing, figure))?;
        if spots.len() >= wanted || spacing == CLOSEST {
            break;
        }
        spacing = (spacing / 2.0).max(CLOSEST);
    }
    shuffle(&mut spots, random);
    spots.truncate(wanted);
    spots.sort_by(by_column);
    Ok(spots)
}

/// `Rng::shuffle` draws a `usize`, and so gives another order on a 32-bit target such as wasm32.
fn shuffle(spots: &mut [Vec3], random: &mut Rng) {
    for last in 1..spots.len() {
        spots.swap(last, random.u64(..=last as u64) as usize);
    }
}

fn by_column(a: &Vec3, b: &Vec3) -> std::cmp::Ordering {
    a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)).then(a.z.total_cmp(&b.z))
}

/// Where an actor would rest on each floor triangle, at the points of one grid.
fn grid_over(level: &Level, floors: &[u32], spacing: f64, figure: Figure) -> Vec<Vec3> {
    let lines = |low: f64, high: f64| {
        ((low / spacing - 0.5).ceil() as i64..=(high / spacing - 0.5).floor() as i64)
            .map(move |line| (line as f64 + 0.5) * spacing)
    };
    let mut spots: Vec<Vec3> = Vec::new();
    for &index in floors {
        let [a, b, c] = level.mesh.triangles()[index as usize].map(Vec3::as_dvec3);
        let normal = level.front(index).as_dvec3().normalize();
        let lift = (figure.half_sizes().as_dvec3() * normal).length() / normal.z + 1.0;
        for y in lines(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)) {
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from.y != to.y && (from.y - y) * (to.y - y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for x in lines(left, right) {
                let z = a.z - (normal.x * (x - a.x) + normal.y * (y - a.y)) / normal.z;
                spots.push(DVec3::new(x, y, z + lift).as_vec3());
            }
        }
    }
    spots
}

fn usable(
    world: &World,
    (probe, figure): (EntityId, Figure),
    level: &Level,
    mut spots: Vec<Vec3>,
) -> Result<Vec<Vec3>, Error> {
    let ray = |from: Vec3, by: Vec3| ray_in_range(from, from + by).me(probe);
    spots.retain(|&spot| in_range(spot) == spot);

    let is_free = |hits: &[TraceResult]| hits[0].hit.is_none();
    keep_where(world, &mut spots, |spot| [Trace::ellipsoid(probe, spot, spot)], is_free)?;

    // The top of a wall or a beam has no floor on both sides.
    let down = Vec3::NEG_Z * (figure.half_height + 1.5 * RADIUS);
    let below = |spot: Vec3| SIDES.map(|side| ray(spot + side * RADIUS, down));
    keep_where(world, &mut spots, below, |hits| hits.iter().all(|result| result.hit.is_some()))?;

    // The ground inside a large solid sees only the backs of triangles around it.
    let sees_back =
        |result: &TraceResult| result.hit.is_some_and(|hit| level.is_back(&hit.contact));
    let around = |spot: Vec3| SIDES.map(|side| ray(spot, side * 64.0 * RADIUS));
    keep_where(world, &mut spots, around, |hits| !hits.iter().all(sees_back))?;

    spots.sort_by(by_column);
    spots.dedup_by(|upper, lower| {
        upper.truncate() == lower.truncate() && upper.z - lower.z < 2.5 * figure.half_height
    });
    Ok(spots)
}

fn keep_where<const N: usize>(
    world: &World,
    spots: &mut Vec<Vec3>,
    traces_from: impl Fn(Vec3) -> [Trace; N],
    is_good: impl Fn(&[TraceResult]) -> bool,
) -> Result<(), Error> {
    let mut kept: Vec<Vec3> = Vec::new();
    for some in spots.chunks(1 << 16) {
        let traces: Vec<Trace> = some.iter().copied().flat_map(&traces_from).collect();
        for (&spot, results) in some.iter().zip(world.trace_batch(&traces)?.chunks(N)) {
            kept.extend(is_good(results).then_some(spot));
        }
    }
    *spots = kept;
    Ok(())
}
