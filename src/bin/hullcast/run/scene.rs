//! The scene file, version 1, as it is written.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::path::PathBuf;

use hullcast::Hull;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::options::UpAxis;

pub const VERSION: u32 = 1;

pub type Point = [f32; 3];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene")]
pub struct Scene {
    pub version: Option<u32>,
    #[serde(default)]
    pub level: Vec<Geometry>,
    #[serde(default)]
    pub entities: Vec<EntityEntry>,
    pub steps: Vec<Step>,
}

/// Exactly one of `file`, `triangles`, `box` and `heights`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a block of the level")]
pub struct Geometry {
    pub file: Option<PathBuf>,
    pub up: Option<UpAxis>,
    pub scale: Option<f32>,
    pub triangles: Option<Vec<[Point; 3]>>,
    #[serde(rename = "box")]
    pub cuboid: Option<Corners>,
    pub heights: Option<Vec<Vec<f32>>>,
    pub cell: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "min and max")]
pub struct Corners {
    pub min: Point,
    pub max: Point,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entity")]
pub struct EntityEntry {
    pub name: Option<String>,
    #[serde(default)]
    pub position: Point,
    #[serde(default)]
    pub angles: Point,
    #[serde(default)]
    pub hull: HullEntry,
}

/// Exactly one operation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step")]
pub struct Step {
    pub trace: Option<Batch<TraceRequest>>,
    #[serde(rename = "move")]
    pub moves: Option<Batch<MoveRequest>>,
    pub set: Option<Batch<SetRequest>>,
    pub remove: Option<Batch<RemoveRequest>>,
    pub repeat: Option<NonZeroU64>,
    #[serde(default)]
    pub print: Print,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Print {
    #[default]
    All,
    Last,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a trace")]
pub struct TraceRequest {
    pub from: Point,
    pub to: Point,
    pub me: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a move")]
pub struct MoveRequest {
    pub entity: String,
    #[serde(default)]
    pub relative: Point,
    #[serde(default)]
    pub absolute: Point,
    #[serde(default)]
    pub mode: Vec<Mode>,
}

/// A mode that means nothing to an operation has no effect on it.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Glide,
    UseBox,
    UseObb,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a change to an entity")]
pub struct SetRequest {
    pub entity: String,
    pub position: Option<Point>,
    pub angles: Option<Point>,
    pub hull: Option<HullEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entity to remove")]
pub struct RemoveRequest {
    pub entity: String,
}

// The next two are read by hand, since an untagged enum would lose the place and cause of an error.

/// One request, or a list of them.
pub struct Batch<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Batch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BatchVisitor(PhantomData))
    }
}

struct BatchVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BatchVisitor<T> {
    type Value = Batch<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a request or a list of requests")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Batch<T>, A::Error> {
        Ok(Batch(vec![T::deserialize(MapAccessDeserializer::new(map))?]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Batch<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Batch)
    }
}

#[derive(Clone, Copy, Default)]
pub struct HullEntry(pub Hull);

impl<'de> Deserialize<'de> for HullEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(HullVisitor).map(Self)
    }
}

struct HullVisitor;

impl<'de> Visitor<'de> for HullVisitor {
    type Value = Hull;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("\"narrow\", \"fat\", or min and max")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Hull, E> {
        match name {
            "narrow" => Ok(Hull::Narrow),
            "fat" => Ok(Hull::Fat),
            _ => Err(E::unknown_variant(name, &["narrow", "fat"])),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Hull, A::Error> {
        let Corners { min, max }: Corners = Corners::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Hull::custom(min, max))
    }
}
