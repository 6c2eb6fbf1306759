//! Builds the world of a scene.

use anyhow::{Context, bail};
use hullcast::demo::options::Engine;
use hullcast::glam::Vec3;
use hullcast::{Convex, Entity, Events, Kind, Mesh, MeshId, Settings, Shape, World};

use super::geometry::{Folders, Meshes};
use super::names::Names;
use super::scene::{
    Corners, EntityEntry, Flag, Geometry, KindName, Preset, Scene, SettingsEntry, ShapeEntry,
};
use super::shorthand::HullEntry;

pub fn build(scene: &Scene, folders: Folders, engine: &Engine) -> anyhow::Result<(World, Names)> {
    let settings = settings_of(&scene.settings);
    let mut meshes = Meshes::new(folders, settings.up());
    let mut level: Mesh = Mesh::new();
    for (number, block) in scene.level.iter().enumerate() {
        level.append(&meshes.mesh(block).with_context(|| format!("level[{number}]"))?)?;
    }
    let mut world = engine.world(&level, settings)?;
    let mut names = Names::default();
    for (number, entry) in scene.entities.iter().enumerate() {
        let mut add = || -> anyhow::Result<()> {
            let add_mesh = |geometry: &Geometry| meshes.add(&mut world, geometry).context("mesh");
            let mesh = entry.mesh.as_deref().map(add_mesh).transpose()?;
            let add_shape = |shape: &ShapeEntry| shape_of(shape, &mut world).context("shape");
            let shape = entry.shape.as_deref().map(add_shape).transpose()?;
            let name = entry.name.clone().unwrap_or_else(|| format!("#{number}"));
            names.add(name, world.add(entity_of(entry, mesh, shape))?)
        };
        add().with_context(|| format!("entities[{number}]"))?;
    }
    Ok((world, names))
}

fn settings_of(entry: &SettingsEntry) -> Settings {
    let mut settings = match entry.preset {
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
    settings.max_collisions = entry.max_collisions.map_or(settings.max_collisions, |most| most.0);
    settings
}

fn shape_of(entry: &ShapeEntry, world: &mut World) -> anyhow::Result<Shape> {
    Ok(match (entry.sphere, &entry.capsule, entry.cuboid, &entry.convex) {
        (Some(radius), None, None, None) => Shape::sphere(radius),
        (None, Some(capsule), None, None) => Shape::capsule(capsule.radius, capsule.half_length),
        (None, None, Some(half_sizes), None) => Shape::cuboid(half_sizes),
        (None, None, None, Some(points)) => {
            Shape::Convex(world.add_convex(&Convex::from_points(points.iter().copied())?)?)
        }
        _ => bail!("a shape needs exactly one of sphere, capsule, box and convex"),
    })
}

fn entity_of(entry: &EntityEntry, mesh: Option<MeshId>, shape: Option<Shape>) -> Entity {
    let kind = match entry.kind {
        KindName::Model => Kind::Model,
        KindName::Sprite => Kind::Sprite,
        KindName::Map => Kind::Map,
        KindName::Terrain => Kind::Terrain,
    };
    let plain = Entity::new(kind, mesh, entry.position);
    let usual = shape.map_or(plain, |shape| plain.shape(shape));
    with_flags(usual, &entry.flags)
        .angles(entry.angles)
        .scale(entry.scale.unwrap_or([1.0; 3]))
        .hull(entry.hull.map_or(usual.hull, |HullEntry(hull)| hull))
        .push(entry.push.unwrap_or(usual.push))
        .group(entry.group.0)
        .trigger_range(entry.trigger_range)
        .events(Events::all())
}

pub fn with_flags(mut entity: Entity, flags: &[Flag]) -> Entity {
    entity.polygon = flags.contains(&Flag::Polygon);
    entity.passable = flags.contains(&Flag::Passable);
    entity.round = flags.contains(&Flag::Round);
    entity
}
