//! Splits faces into triangles that cover them exactly and face the same way.

use earcut::Earcut;
use glam::DVec3;

use super::triangles::Triangles;

/// Clipping ears takes quadratic time at worst.
const MAX_CONCAVE_CORNERS: usize = 10_000;

/// A share of the square of a face's width. Rounded corners may cross by this much.
const AREA_TOLERANCE: f64 = 1e-5;

const REMEDY: &str = "export the model with its faces triangulated";

/// Adds the triangles of a face with at least three corners.
pub fn add(corners: &[DVec3], triangles: &mut Triangles) -> Result<(), String> {
    let whole: DVec3 = fan(corners, 0).map(area).sum();
    let covers = |hub: usize| {
        fan(corners, hub).all(|part| area(part) == DVec3::ZERO || area(part).dot(whole) > 0.0)
    };
    let add = |triangle: [DVec3; 3]| triangles.add(triangle);
    match corners.len() {
        3 => fan(corners, 0).try_for_each(add),
        // A twisted quad has no better diagonal, and is split as renderers do.
        4 => fan(corners, usize::from(!covers(0) && covers(1))).try_for_each(add),
        _ if covers(0) => fan(corners, 0).try_for_each(add),
        _ => ears(corners, whole)?.into_iter().try_for_each(add),
    }
}

fn fan(corners: &[DVec3], hub: usize) -> impl Iterator<Item = [DVec3; 3]> {
    let count = corners.len();
    (hub + 1..hub + count - 1)
        .map(move |next| [corners[hub], corners[next], corners[(next + 1) % count]])
}

/// Points out of the triangle's front.
fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

fn ears(corners: &[DVec3], whole: DVec3) -> Result<Vec<[DVec3; 3]>, String> {
    if corners.len() > MAX_CONCAVE_CORNERS {
        return Err(format!(
            "a concave face passes the limit of {MAX_CONCAVE_CORNERS} corners; {REMEDY}"
        ));
    }
    let crossed = || format!("a face crosses itself, so its inside is unclear; {REMEDY}");
    let front = whole.try_normalize().ok_or_else(crossed)?;
    let (right, up) = front.any_orthonormal_pair();
    let flat = corners.iter().map(|at| [at.dot(right), at.dot(up)]);
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    let ear = |ear: &[usize; 3]| {
        let [a, b, c] = ear.map(|index| corners[index]);
        if area([a, b, c]).dot(front) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    let ears: Vec<[DVec3; 3]> = indices.as_chunks().0.iter().map(ear).collect();

    let covered: f64 = ears.iter().map(|&ear| area(ear).dot(front)).sum();
    let width_squared =
        corners.iter().map(|at| at.distance_squared(corners[0])).fold(0.0, f64::max);
    if (covered - whole.length()).abs() > AREA_TOLERANCE * width_squared {
        return Err(crossed());
    }
    Ok(ears)
}
