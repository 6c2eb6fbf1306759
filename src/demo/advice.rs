//! What to try when a level file has no room for actors, or lacks its models.

use std::path::PathBuf;

use fastrand::Rng;
use glam::Vec3;

use super::Figure;
use super::level::Level;
use super::scene::{UpAxis, free_spots};
use crate::{Backend, Settings, World};

/// The scales to try. A metre is 32 units, and the others are for models that were shrunk.
const SCALES: [f32; 3] = [32.0, 1024.0, 32_768.0];

/// Loads the level file again, with another up axis and scale.
type Reload<'a> = &'a dyn Fn(UpAxis, f32) -> anyhow::Result<Level>;

pub fn no_room(figure: Figure, reload: Reload, level: &Level, up: UpAxis, scale: f32) -> String {
    if level.mesh.triangles().is_empty() {
        return "it has no solid block; name the folders of its models with --models".to_owned();
    }
    let corners = level.mesh.triangles().iter().flatten().copied();
    let size = corners.clone().fold(Vec3::MIN, Vec3::max) - corners.fold(Vec3::MAX, Vec3::min);
    let other = if up == UpAxis::Y { UpAxis::Z } else { UpAxis::Y };
    // On its side a level has floors too, which were walls. Most are wider than they are high.
    let axes = if size.z <= size.y { [up, other] } else { [other, up] };
    let remedy = tested_remedy(figure, reload, axes, scale)
        .unwrap_or_else(|| "another --scale, or the other --up".to_owned());
    format!(
        "no floor has room for an actor, which is {} wide, in a level of {:.1} by {:.1} that is \
         {:.1} high; try {remedy}",
        2.0 * figure.radius,
        size.x,
        size.y,
        size.z
    )
}

/// Without any folder all models are missing, so their names would say nothing.
pub fn missing_models(names: &[String], folders: &[PathBuf]) -> String {
    if folders.is_empty() {
        return "The level's entities are left out. To add them, name each folder of their models with --models.".to_owned();
    }
    let quoted: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    format!("Entities are left out for lack of these files: {}.", quoted.join(", "))
}

/// The least scale at which an actor fits, with the first of the axes that lets it.
fn tested_remedy(figure: Figure, reload: Reload, axes: [UpAxis; 2], scale: f32) -> Option<String> {
    let larger = SCALES.into_iter().filter(|&larger| larger > scale);
    std::iter::once(scale).chain(larger).find_map(|scale| {
        let up =
            axes.into_iter().find(|&up| has_room(figure, reload, up, scale).unwrap_or(false))?;
        Some(format!("--scale {scale} --up {}", if up == UpAxis::Y { 'y' } else { 'z' }))
    })
}

fn has_room(figure: Figure, reload: Reload, up: UpAxis, scale: f32) -> anyhow::Result<bool> {
    let level = reload(up, scale)?;
    let mut world = World::with_settings(&level.mesh, Settings::on(Backend::Cpu))?;
    Ok(!free_spots(figure, &mut world, &level, 1, &mut Rng::with_seed(0))?.is_empty())
}
