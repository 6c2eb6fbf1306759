//! The entities among the objects of a WMB level.

use std::path::Path;

use glam::{Vec3, Vec3Swizzles};

use super::cursor::{Cursor, DAMAGED, Record};
use super::wmb::items;
use crate::import::{extension_of, within};
use crate::limits::MAX_ENTITIES;
use crate::world::check;
use crate::{Kind, Up};

/// Where the two forms of an entity keep what differs between them.
struct Layout {
    /// The object's type.
    code: usize,
    name_size: usize,
    file: usize,
    action: usize,
    action_size: usize,
    flags: usize,
}

const SHORT: Layout =
    Layout { code: 3, name_size: 20, file: 60, action: 73, action_size: 20, flags: 128 };
const LONG: Layout =
    Layout { code: 7, name_size: 33, file: 73, action: 106, action_size: 33, flags: 220 };

/// The longest name of a file, with its zero. In a short entity it runs on over the action.
const FILE_SIZE: usize = 33;

const PASSABLE: usize = 1 << 9;
const POLYGON: usize = 1 << 26;

const PICTURES: [&str; 7] = ["bmp", "dds", "jpeg", "jpg", "pcx", "png", "tga"];

/// An entity as the file has it.
pub struct StoredEntity {
    pub name: String,
    pub file: String,
    pub action: String,
    pub position: Vec3,
    pub angles: Vec3,
    pub scale: Vec3,
    pub is_passable: bool,
    pub is_polygon: bool,
}

pub fn read(objects: Cursor) -> Result<Vec<StoredEntity>, String> {
    let mut entities: Vec<StoredEntity> = Vec::new();
    let mut room = objects.0.len();
    for (number, object) in items(objects, "objects")?.enumerate() {
        let Some((record, layout)) = entity_at(object).map_err(within("object", number))? else {
            continue;
        };
        // Offsets could name one entity again and again.
        room = (room.checked_sub(record.0.len()))
            .ok_or_else(|| format!("its objects overlap; {DAMAGED}"))?;
        check::count("entities", entities.len() + 1, MAX_ENTITIES)
            .map_err(|fault| fault.to_string())?;
        entities.push(StoredEntity::new(record, layout));
    }
    Ok(entities)
}

/// Gives `None` for a light, a path or any other object.
fn entity_at(mut object: Cursor<'_>) -> Result<Option<(Record<'_>, Layout)>, String> {
    let code = object.at(0).u32("its type")?;
    let Some(layout) = [SHORT, LONG].into_iter().find(|layout| layout.code == code) else {
        return Ok(None);
    };
    Ok(Some((object.record("an entity", layout.flags + 4)?, layout)))
}

impl StoredEntity {
    fn new(record: Record, layout: Layout) -> Self {
        let has_action = record.0[layout.file..layout.action].contains(&0);
        let flags = record.u32(layout.flags);
        Self {
            name: record.text(40, layout.name_size),
            file: record.text(layout.file, FILE_SIZE),
            action: record.text(layout.action, if has_action { layout.action_size } else { 0 }),
            position: record.vec3(4),
            angles: record.vec3(16),
            scale: record.vec3(28),
            is_passable: flags & PASSABLE != 0,
            is_polygon: flags & POLYGON != 0,
        }
    }

    pub fn kind(&self) -> Kind {
        match extension_of(Path::new(&self.file)).as_str() {
            "hmp" => Kind::Terrain,
            "wmb" => Kind::Map,
            extension if PICTURES.contains(&extension) => Kind::Sprite,
            _ => Kind::Model,
        }
    }

    /// Its scale along the axes of a world.
    pub fn scale_for(&self, up: Up) -> Vec3 {
        match up {
            Up::Y => self.scale.xzy(),
            Up::Z => self.scale,
        }
    }
}
