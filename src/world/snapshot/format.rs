//! The snapshot's format. These types, in Borsh's encoding, are its definition, so a change to them
//! needs a new version and a migration. Version 2 only adds [`SavedAsset::Grid`], so it reads version 1
//! as it is.
//!
//! They hold what users have said, and no record of the engine's, so records may change freely.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use borsh::{BorshDeserialize, BorshSerialize};
use glam::Quat;

use crate::Fault;
use crate::records::{PRESSURE, PRESSURE_UNIT, WAS_AIRBORNE, WAS_BLOCKED, WAS_GROUNDED};
use crate::world::{ConvexId, Entity, Events, Hull, Kind, MeshId, Orientation, Shape};

pub const LATEST_VERSION: u32 = 2;

pub type Point = [f32; 3];

#[derive(Clone, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct State {
    /// The fingerprint of the level and the settings.
    pub world: u64,
    pub seed: u32,
    pub handles_given: u64,
    /// The checksum of the asset of each mesh and convex hull, by the number of its handle.
    pub meshes: BTreeMap<u64, u64>,
    pub goals: Vec<SavedGoal>,
    pub slots: Vec<SavedSlot>,
    /// The last is given out first.
    pub vacant: Vec<u32>,
}

#[derive(Clone, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct SavedGoal {
    pub generation: u32,
    /// The checksum of its asset.
    pub field: Option<u64>,
}

#[derive(Clone, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct SavedSlot {
    pub generation: u32,
    pub entity: Option<SavedEntity>,
}

#[derive(Clone, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct SavedEntity {
    kind: SavedKind,
    position: Point,
    orientation: SavedOrientation,
    hull: SavedHull,
    mesh: Option<NonZeroU64>,
    shape: Option<SavedShape>,
    scale: Point,
    polygon: bool,
    round: bool,
    passable: bool,
    push: f32,
    group: u8,
    trigger_range: f32,
    /// As [`Events::bits`].
    events: u32,
    user_data: u64,
    was_grounded: bool,
    was_airborne: bool,
    was_blocked: bool,
    pressure: u8,
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
enum SavedKind {
    Model,
    Sprite,
    Map,
    Terrain,
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
enum SavedOrientation {
    Angles(Point),
    Quaternion([f32; 4]),
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
enum SavedHull {
    Narrow,
    Fat,
    Custom(Point, Point),
    Mesh,
    Frame(u32),
    Shape,
}

#[derive(Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
enum SavedShape {
    Sphere(f32),
    Capsule(f32, f32),
    Cuboid(Point),
    Convex(NonZeroU64),
}

#[derive(BorshSerialize, BorshDeserialize)]
pub enum SavedAsset {
    /// A passable triangle is `None`. Each frame has its low and high corner.
    Mesh {
        triangles: Vec<Option<[Point; 3]>>,
        frames: Vec<[Point; 2]>,
    },
    /// A height field of square cells that starts at the origin.
    Heights {
        heights: Vec<f32>,
        width: u32,
        cell: f32,
    },
    Convex {
        vertices: Vec<[f64; 3]>,
        faces: Vec<Vec<u32>>,
    },
    FlowField {
        cell: f32,
        headroom: f32,
        step_height: f32,
        min_up: f32,
        nodes: Vec<SavedNode>,
    },
    /// Any other height field.
    Grid {
        heights: Vec<f32>,
        width: u32,
        cell: [f32; 2],
        corner: [f32; 2],
    },
}

/// The first version that has an encoded [`SavedAsset`], which starts with its variant's number.
pub fn version_of(asset: &[u8]) -> u32 {
    if matches!(asset, [0..=3, ..]) { 1 } else { 2 }
}

/// A node of a flow field, with z up.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct SavedNode {
    pub position: Point,
    pub waypoint: [f32; 2],
    pub way_left: f32,
    pub drop_offs: u8,
    pub clearance: u8,
    pub is_barred: bool,
    pub is_rough: bool,
}

pub fn encode(value: &impl BorshSerialize) -> Vec<u8> {
    borsh::to_vec(value).expect("a world has no NaN, and no list of over four billion")
}

pub fn decode<T: BorshDeserialize>(bytes: &[u8]) -> Result<T, Fault> {
    borsh::from_slice(bytes).map_err(|_| Fault::Damaged)
}

impl SavedEntity {
    /// `memory` is that part of its record's traits.
    pub fn of(entity: &Entity, memory: u32) -> Self {
        let &Entity {
            kind,
            position,
            orientation,
            hull,
            mesh,
            shape,
            scale,
            polygon,
            round,
            passable,
            push,
            group,
            trigger_range,
            events,
            user_data,
        } = entity;
        Self {
            kind: match kind {
                Kind::Model => SavedKind::Model,
                Kind::Sprite => SavedKind::Sprite,
                Kind::Map => SavedKind::Map,
                Kind::Terrain => SavedKind::Terrain,
            },
            position: position.into(),
            orientation: match orientation {
                Orientation::Angles(angles) => SavedOrientation::Angles(angles),
                Orientation::Quaternion(parts) => SavedOrientation::Quaternion(parts.into()),
            },
            hull: match hull {
                Hull::Narrow => SavedHull::Narrow,
                Hull::Fat => SavedHull::Fat,
                Hull::Custom { min, max } => SavedHull::Custom(min.into(), max.into()),
                Hull::Mesh => SavedHull::Mesh,
                Hull::Frame(frame) => SavedHull::Frame(frame as u32),
                Hull::Shape => SavedHull::Shape,
            },
            mesh: mesh.map(|id| id.0),
            shape: shape.map(|shape| match shape {
                Shape::Sphere { radius } => SavedShape::Sphere(radius),
                Shape::Capsule { radius, half_length } => SavedShape::Capsule(radius, half_length),
                Shape::Cuboid { half_sizes } => SavedShape::Cuboid(half_sizes.into()),
                Shape::Convex(id) => SavedShape::Convex(id.0),
            }),
            scale: scale.into(),
            polygon,
            round,
            passable,
            push,
            group,
            trigger_range,
            events: events.bits(),
            user_data,
            was_grounded: memory & WAS_GROUNDED != 0,
            was_airborne: memory & WAS_AIRBORNE != 0,
            was_blocked: memory & WAS_BLOCKED != 0,
            pressure: ((memory & PRESSURE) / PRESSURE_UNIT) as u8,
        }
    }

    pub fn entity(&self) -> Entity {
        let &Self { polygon, round, passable, push, group, trigger_range, user_data, .. } = self;
        Entity {
            kind: match self.kind {
                SavedKind::Model => Kind::Model,
                SavedKind::Sprite => Kind::Sprite,
                SavedKind::Map => Kind::Map,
                SavedKind::Terrain => Kind::Terrain,
            },
            position: self.position.into(),
            orientation: match self.orientation {
                SavedOrientation::Angles(angles) => Orientation::Angles(angles),
                SavedOrientation::Quaternion(parts) => Quat::from_array(parts).into(),
            },
            hull: match self.hull {
                SavedHull::Narrow => Hull::Narrow,
                SavedHull::Fat => Hull::Fat,
                SavedHull::Custom(min, max) => Hull::custom(min, max),
                SavedHull::Mesh => Hull::Mesh,
                SavedHull::Frame(frame) => Hull::Frame(frame as usize),
                SavedHull::Shape => Hull::Shape,
            },
            mesh: self.mesh.map(MeshId),
            shape: self.shape.map(|shape| match shape {
                SavedShape::Sphere(radius) => Shape::sphere(radius),
                SavedShape::Capsule(radius, half_length) => Shape::capsule(radius, half_length),
                SavedShape::Cuboid(half_sizes) => Shape::cuboid(half_sizes),
                SavedShape::Convex(number) => Shape::Convex(ConvexId(number)),
            }),
            scale: self.scale.into(),
            polygon,
            round,
            passable,
            push,
            group,
            trigger_range,
            events: Events::from_bits_retain(self.events),
            user_data,
        }
    }

    pub fn memory(&self) -> u32 {
        (u32::from(self.was_grounded) * WAS_GROUNDED)
            | (u32::from(self.was_airborne) * WAS_AIRBORNE)
            | (u32::from(self.was_blocked) * WAS_BLOCKED)
            | ((u32::from(self.pressure) * PRESSURE_UNIT) & PRESSURE)
    }
}
