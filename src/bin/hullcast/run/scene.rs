//! The scene file, version 1, as it is written.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::ValueEnum;
use hullcast::Up;
use serde::Deserialize;

use super::limits::{list, some_list};
use super::shorthand::{Batch, HullEntry, Whole};

pub const VERSION: u32 = 1;

pub type Point = [f32; 3];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene")]
pub struct Scene {
    pub version: Option<Whole<u32>>,
    #[serde(default)]
    pub settings: SettingsEntry,
    #[serde(default, deserialize_with = "list")]
    pub level: Vec<Geometry>,
    #[serde(default, deserialize_with = "list")]
    pub entities: Vec<EntityEntry>,
    #[serde(deserialize_with = "list")]
    pub steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "settings")]
pub struct SettingsEntry {
    pub preset: Option<Preset>,
    pub up: Option<UpAxis>,
    pub narrow: Option<Corners>,
    pub fat: Option<Corners>,
    pub push_out: Option<f32>,
    pub max_collisions: Option<Whole<u32>>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Preset {
    YUpMetres,
}

/// A piece of geometry, with exactly one of `file`, `triangles`, `box`, `heights` and `frames`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "geometry")]
pub struct Geometry {
    pub file: Option<PathBuf>,
    pub up: Option<UpAxis>,
    pub scale: Option<f32>,
    pub triangles: Option<Vec<[Point; 3]>>,
    #[serde(rename = "box")]
    pub cuboid: Option<Corners>,
    pub heights: Option<Vec<Vec<f32>>>,
    pub cell: Option<f32>,
    /// The height of white in a PNG file.
    pub height: Option<f32>,
    #[serde(default, deserialize_with = "some_list")]
    pub frames: Option<Vec<Geometry>>,
    #[serde(default)]
    pub detail: bool,
    #[serde(default)]
    pub passable: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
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
    pub kind: KindName,
    #[serde(default)]
    pub position: Point,
    #[serde(default)]
    pub angles: Point,
    pub scale: Option<Point>,
    pub mesh: Option<Box<Geometry>>,
    pub hull: Option<HullEntry>,
    pub shape: Option<Box<ShapeEntry>>,
    #[serde(default)]
    pub flags: Vec<Flag>,
    pub push: Option<f32>,
    #[serde(default)]
    pub group: Whole<u8>,
    #[serde(default)]
    pub trigger_range: f32,
}

/// A body's shape, with exactly one of these keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a shape")]
pub struct ShapeEntry {
    pub sphere: Option<f32>,
    pub capsule: Option<CapsuleEntry>,
    #[serde(rename = "box")]
    pub cuboid: Option<Point>,
    #[serde(default, deserialize_with = "some_list")]
    pub convex: Option<Vec<Point>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "radius and half_length")]
pub struct CapsuleEntry {
    pub radius: f32,
    pub half_length: f32,
}

#[derive(Clone, Copy, Default, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum KindName {
    #[default]
    Model,
    Sprite,
    Map,
    Terrain,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Flag {
    Polygon,
    Passable,
    Round,
}

/// A step, with exactly one operation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step")]
pub struct Step {
    pub trace: Option<Batch<TraceRequest>>,
    #[serde(rename = "move")]
    pub moves: Option<Batch<MoveRequest>>,
    pub rotate: Option<Batch<RotateRequest>>,
    pub walk: Option<Batch<WalkRequest>>,
    pub drive: Option<Batch<DriveRequest>>,
    pub steer: Option<Batch<SteerRequest>>,
    pub contacts: Option<Batch<ContactsRequest>>,
    pub scan: Option<Batch<ScanRequest>>,
    pub overlap: Option<Batch<OverlapRequest>>,
    pub nearest: Option<Batch<NearestRequest>>,
    pub set: Option<Batch<SetRequest>>,
    pub remove: Option<Batch<RemoveRequest>>,
    pub save: Option<Batch<SnapshotRequest>>,
    pub restore: Option<Batch<SnapshotRequest>>,
    pub repeat: Option<Whole<NonZeroU64>>,
    #[serde(default)]
    pub print: Print,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Print {
    #[default]
    All,
    Last,
}

// Each request spells out `you`, `mode` and `ignore_groups`: serde cannot flatten a struct into one
// that refuses unknown keys.

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a trace")]
pub struct TraceRequest {
    pub from: Point,
    pub to: Point,
    pub me: Option<String>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a move")]
pub struct MoveRequest {
    pub entity: String,
    #[serde(default)]
    pub relative: Point,
    #[serde(default)]
    pub absolute: Point,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
    pub min_z: Option<f32>,
    pub z_glide: Option<bool>,
    #[serde(default)]
    pub friction: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rotation")]
pub struct RotateRequest {
    pub entity: String,
    pub by: Point,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a drive")]
pub struct DriveRequest {
    pub entity: String,
    pub position: Option<Point>,
    pub angles: Option<Point>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a walk")]
pub struct WalkRequest {
    pub entity: String,
    #[serde(default)]
    pub relative: Point,
    #[serde(default)]
    pub absolute: Point,
    #[serde(default)]
    pub fall: f32,
    pub step_height: Option<f32>,
    pub min_z: Option<f32>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a steered actor")]
pub struct SteerRequest {
    pub entity: String,
    pub to: Point,
    pub speed: f32,
    pub seconds: f32,
    pub fall: Option<f32>,
    pub within: Option<f32>,
    #[serde(default)]
    pub leave: bool,
    pub time_gap: Option<f32>,
    pub step_height: Option<f32>,
    pub min_z: Option<f32>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a query for contacts")]
pub struct ContactsRequest {
    #[serde(default)]
    pub margin: f32,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scan")]
pub struct ScanRequest {
    pub from: Point,
    pub range: f32,
    pub me: Option<String>,
    pub toward: Option<Point>,
    pub angle: Option<f32>,
    pub nearest: Option<Whole<usize>>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a query for overlaps")]
pub struct OverlapRequest {
    pub entity: Option<String>,
    pub position: Option<Point>,
    pub angles: Option<Point>,
    pub hull: Option<HullEntry>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a query for the nearest obstacle")]
pub struct NearestRequest {
    pub from: Point,
    pub range: f32,
    pub me: Option<String>,
    pub you: Option<String>,
    #[serde(default)]
    pub mode: Vec<Mode>,
    #[serde(default)]
    pub ignore_groups: Vec<Whole<u32>>,
}

/// A mode that means nothing to an operation has no effect on it.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Mode {
    Glide,
    UseBox,
    UseObb,
    UseShape,
    UsePolygon,
    UseAxis,
    UseAxisr,
    ActivateTrigger,
    AllHits,
    InSight,
    IgnoreModels,
    IgnoreSprites,
    IgnoreTerrain,
    IgnoreMap,
    IgnoreLevel,
    IgnoreContent,
    IgnorePassents,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a change to an entity")]
pub struct SetRequest {
    pub entity: String,
    pub position: Option<Point>,
    pub angles: Option<Point>,
    pub hull: Option<HullEntry>,
    pub flags: Option<Vec<Flag>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entity to remove")]
pub struct RemoveRequest {
    pub entity: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a snapshot's name")]
pub struct SnapshotRequest {
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum UpAxis {
    Y,
    Z,
}

impl From<UpAxis> for Up {
    fn from(axis: UpAxis) -> Self {
        match axis {
            UpAxis::Y => Self::Y,
            UpAxis::Z => Self::Z,
        }
    }
}
