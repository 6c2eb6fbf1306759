//! Builds the world of a scene.

use std::path::Path;

use anyhow::Context;
use hullcast::glam::Vec3;
use hullcast::{Entity, Events, Kind, Mesh, MeshId, Settings, World};

use super::names::Names;
use super::scene::{Corners, EntityEntry, Flag, Geometry, KindName, Preset, Scene, SettingsEntry};
use super::shapes::Shapes;
use super::shorthand::HullEntry;
use crate::options::Engine;

pub fn build(scene: &Scene, folder: &Path, engine: &Engine) -> anyhow::Result<(World, Names)> {
    let settings: Settings = settings_of(&scene.settings);
    let mut shapes: Shapes = Shapes::new(folder, settings.up());
    let mut level: Mesh = Mesh::new();
    for (number, block) in scene.level.iter().enumerate() {
        level.append(&shapes.mesh(block).with_context(|| format!("level[{number}]"))?)?;
    }
    let mut world: World = engine.world(&level, settings)?;
    let mut names: Names = Names::default();
    for (number, entry) in scene.entities.iter().enumerate() {
        let mut add = || -> anyhow::Result<()> {
            let add_mesh = |geometry: &Geometry| shapes.add(&mut world, geometry).context("mesh");
            let mesh: Option<MeshId> = entry.mesh.as_deref().map(add_mesh).transpose()?;
            let name: String = entry.name.clone().unwrap_or_else(|| format!("#{number}"));
            names.add(name, world.add(entity_of(entry, mesh))?)
        };
        add().with_context(|| format!("entities[{number}]"))?;
    }
    Ok((world, names))
}

fn settings_of(entry: &SettingsEntry) -> Settings {
    let mut settings: Settings = match entry.preset {
        Some(Preset::YUpMetres) => Settings::y_up_metres(),
        None => Settings::default(),
    };
    if let Some(up) = entry.up {
        settings = settings.with_up(up.into());
    }
    let corners = |Corners { min, max }: Corners| -> [Vec3; 2] { [min.into(), max.into()] };
    settings.narrow = entry.narrow.map_or(settings.narrow, corners);
    settings.fat = entry.fat.map_or(settings.fat, corners);
    settings.push_out = entry.push_out.unwrap_or(settings.push_out);
    settings.max_collisions = entry.max_collisions.unwrap_or(settings.max_collisions);
    settings
}

fn entity_of(entry: &EntityEntry, mesh: Option<MeshId>) -> Entity {
    let kind: Kind = match entry.kind {
        KindName::Model => Kind::Model,
        KindName::Sprite => Kind::Sprite,
        KindName::Map => Kind::Map,
        KindName::Terrain => Kind::Terrain,
    };
    let usual: Entity = Entity::new(kind, mesh, entry.position);
    with_flags(usual, &entry.flags)
        .angles(entry.angles)
        .scale(entry.scale.unwrap_or([1.0; 3]))
        .hull(entry.hull.map_or(usual.hull, |HullEntry(hull): HullEntry| hull))
        .push(entry.push.unwrap_or(usual.push))
        .group(entry.group)
        .trigger_range(entry.trigger_range)
        .events(Events::all())
}

pub fn with_flags(mut entity: Entity, flags: &[Flag]) -> Entity {
    entity.polygon = flags.contains(&Flag::Polygon);
    entity.passable = flags.contains(&Flag::Passable);
    entity
}
