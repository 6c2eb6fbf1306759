//! A Gamestudio level with its entities and their models.

use std::collections::HashMap;
use std::path::Path;

use super::gamestudio::entities::{self, StoredEntity};
use super::gamestudio::folders::ModelFolders;
use super::gamestudio::hmp;
use super::gamestudio::wmb::Wmb;
use super::text::quoted;
use super::triangles::{Conversion, Triangles, check_count};
use super::{Poses, file, frames};
use crate::limits::MAX_ANGLE;
use crate::world::{check, scaled};
use crate::{
    Entity, Error, Fault, Hull, Kind, Mesh, MeshId, PreparedMesh, Settings, Subject, Up, World,
};

/// A WMB level, from [`load_level`](super::load_level).
#[derive(Debug)]
#[non_exhaustive]
pub struct Level {
    /// The blocks, with their textures as materials. Detail and passable ones are no obstacle.
    pub blocks: Mesh,
    /// All entities, in the file's order.
    pub entities: Vec<LevelEntity>,
    /// The models, terrains and maps that were found, each once.
    pub models: Vec<LevelModel>,
    /// The names of those that were not, each once.
    pub missing: Vec<String>,
    up: Up,
}

/// An entity of a [`Level`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelEntity {
    /// Its name in the editor.
    pub name: String,
    /// The name of its model, terrain, map or picture.
    pub file: String,
    /// The function of the game's script that it runs. Empty if there is none.
    pub action: String,
    /// Its place in [`Level::models`], or `None` for a sprite and for a file that is missing.
    pub model: Option<usize>,
    /// Its kind, pose, scale and flags. With a model it has [`Hull::Mesh`], and lacks only the mesh's
    /// handle. Its `user_data` is its place in [`Level::entities`].
    pub entity: Entity,
}

/// The geometry that entities of a [`Level`] share.
#[derive(Debug)]
#[non_exhaustive]
pub struct LevelModel {
    /// The triangles that are hit, with their names.
    pub mesh: Mesh,
    /// The same with its BVH and the bounds of all frames. Terrain stays heights.
    pub prepared: PreparedMesh,
}

impl Level {
    /// A world of the blocks, and of each entity that has a model.
    ///
    /// # Errors
    /// If the level was read for another up axis, and as for [`World::with_settings`] and
    /// [`World::add_prepared`].
    pub fn to_world(&self, settings: Settings) -> Result<World, Error> {
        if settings.up() != self.up {
            return Err(Fault::OtherWorld.of(Subject::Mesh));
        }
        let mut world = World::with_settings(&self.blocks, settings)?;
        let meshes = self.models.iter().map(|model| world.add_prepared(&model.prepared));
        let meshes: Vec<MeshId> = meshes.collect::<Result<_, _>>()?;
        for &LevelEntity { model, entity, .. } in &self.entities {
            if let Some(&mesh) = model.and_then(|model| meshes.get(model)) {
                world.add(Entity { mesh: Some(mesh), ..entity })?;
            }
        }
        Ok(world)
    }
}

pub fn read(path: &Path, folders: &[&Path], up: Up, scale: f32) -> Result<Level, String> {
    let conversion = Conversion { file_up: Up::Z, world_up: up, scale };
    let mut blocks = Triangles::new(conversion)?;
    if scale < 0.0 {
        return Err(format!("the scale is {scale}, but a level with entities cannot be mirrored"));
    }
    let bytes = file::read(path)?;
    let wmb = Wmb::open(&bytes)?;
    wmb.add_blocks(&mut blocks)?;
    let blocks = if blocks.is_empty() { Mesh::new() } else { blocks.take_mesh()? };
    let mut loader = Loader {
        folders: ModelFolders::new(folders)?,
        conversion,
        known: HashMap::new(),
        triangles: blocks.triangle_count(),
        level: Level { blocks, entities: Vec::new(), models: Vec::new(), missing: Vec::new(), up },
    };
    for stored in entities::read(wmb.objects)? {
        let name = quoted(&stored.name);
        loader.add(stored).map_err(|cause| format!("entity {name}: {cause}"))?;
    }
    Ok(loader.level)
}

struct Loader {
    folders: ModelFolders,
    conversion: Conversion,
    /// The model of each file that was looked for, by its name in lower case.
    known: HashMap<String, Option<usize>>,
    triangles: usize,
    level: Level,
}

impl Loader {
    fn add(&mut self, stored: StoredEntity) -> Result<(), String> {
        let model = self.model_of(&stored)?;
        let entity = self.entity_of(&stored, model).map_err(|fault| fault.to_string())?;
        let StoredEntity { name, file, action, .. } = stored;
        self.level.entities.push(LevelEntity { name, file, action, model, entity });
        Ok(())
    }

    /// Refuses what a world would, while the entity's name is at hand.
    fn entity_of(&self, stored: &StoredEntity, model: Option<usize>) -> Result<Entity, Fault> {
        let Conversion { world_up, scale, .. } = self.conversion;
        check::point("position", stored.position * scale)?;
        check::all_within("angles", &stored.angles.to_array(), MAX_ANGLE)?;
        check::scale(stored.scale)?;
        let position = Up::Z.convert(stored.position * scale, world_up);
        let mut entity = Entity::new(stored.kind(), None, position)
            .angles(stored.angles)
            .scale(stored.scale_for(world_up))
            .user_data(self.level.entities.len() as u64);
        (entity.passable, entity.polygon) = (stored.is_passable, stored.is_polygon);
        if let Some(model) = model {
            scaled(&self.level.models[model].prepared.frames[0], entity.scale.to_array().into())?;
            entity.hull = Hull::Mesh;
        }
        Ok(entity)
    }

    fn model_of(&mut self, stored: &StoredEntity) -> Result<Option<usize>, String> {
        if stored.kind() == Kind::Sprite {
            return Ok(None);
        }
        let key = stored.file.to_lowercase();
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let Some(path) = self.folders.find(&stored.file)? else {
            self.level.missing.push(stored.file.clone());
            self.known.insert(key, None);
            return Ok(None);
        };
        let model = self.load(path, stored.kind()).map_err(|cause| format!("{path:?}: {cause}"))?;
        self.triangles += model.mesh.triangle_count();
        check_count(self.triangles)?;
        let place = Some(self.level.models.len());
        self.level.models.push(model);
        self.known.insert(key, place);
        Ok(place)
    }

    /// Of a map only the blocks are read, so no level can lead to another without end.
    fn load(&self, path: &Path, kind: Kind) -> Result<LevelModel, String> {
        let Conversion { world_up, scale, .. } = self.conversion;
        if kind == Kind::Terrain {
            let heights = hmp::read(&file::read(path)?, scale)?;
            let mesh = heights.to_mesh(world_up).map_err(|error| error.to_string())?;
            return Ok(LevelModel {
                mesh,
                prepared: PreparedMesh::from_heights(&heights, world_up),
            });
        }
        let mut frames = frames(path, None, self.conversion, Poses::All)?;
        let prepared = PreparedMesh::from_frames(&frames).map_err(|error| error.to_string())?;
        Ok(LevelModel { mesh: frames.swap_remove(0), prepared })
    }
}
