//! The shapes of physics bodies.

use std::num::NonZeroU64;

use glam::Vec3;

use super::check;
use super::meshes::Handle;
use super::{ConvexId, World, vector};
use crate::Fault;
use crate::math::{Float3, float3};
use crate::records::{
    BODY, CAPSULE, CONVEX, CUBOID, EntityRecord, LAST_SIZE_UNIT, ROUND, Row, SPHERE, WORLD_LIMIT,
};
use crate::shapes::aabb::{Aabb, bounds_around};
use crate::shapes::body::shape_sizes;
use crate::shapes::obb::MIN_RADIUS;

/// What makes an entity a *body*, which has [contacts](World::contacts) and can be
/// [swept](super::Trace::shape). It lies around the entity's origin and turns with it, and the
/// entity's scale leaves it alone. Sizes run from 0.000001 to 1,000,000.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// All points near a stretch of the entity's own up axis.
    Capsule {
        /// How near.
        radius: f32,
        /// Half the length of that stretch, without the round ends. It may be zero.
        half_length: f32,
    },
    /// A box.
    Cuboid {
        /// Half its size along each of the entity's own axes.
        half_sizes: Vec3,
    },
    /// A convex hull, from [`World::add_convex`].
    Convex(ConvexId),
}

/// A shape as an entity's record holds it.
#[derive(Clone, Copy)]
pub struct PackedShape {
    pub bit: u32,
    pub words: [u32; 3],
    /// Along the entity's own axes.
    pub bounds: Aabb,
}

impl Shape {
    /// A [`Shape::Sphere`].
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A [`Shape::Capsule`].
    pub fn capsule(radius: f32, half_length: f32) -> Self {
        Self::Capsule { radius, half_length }
    }

    /// A [`Shape::Cuboid`] from any kind of vector.
    pub fn cuboid(half_sizes: impl Into<[f32; 3]>) -> Self {
        Self::Cuboid { half_sizes: vector(half_sizes) }
    }

    pub(super) fn packed(self, world: &World) -> Result<PackedShape, Fault> {
        let size =
            |what: &'static str, size: f32| check::number(what, size, MIN_RADIUS..=WORLD_LIMIT);
        let centred = |bit: u32, sizes: Float3, half: Float3| {
            let words = [sizes.x, sizes.y, sizes.z / LAST_SIZE_UNIT].map(f32::to_bits);
            PackedShape { bit, words, bounds: bounds_around(Float3::ZERO, half, 0.0) }
        };
        Ok(match self {
            Self::Sphere { radius } => {
                centred(SPHERE, float3(size("radius", radius)?, 0.0, 0.0), Float3::splat(radius))
            }
            Self::Capsule { radius, half_length } => {
                let axis = world.scene.rules.up
                    * check::number("half_length", half_length, 0.0..=WORLD_LIMIT)?;
                let sizes = float3(size("radius", radius)?, axis.y, axis.z);
                centred(CAPSULE, sizes, axis + Float3::splat(radius))
            }
            Self::Cuboid { half_sizes: Vec3 { x, y, z } } => {
                let half = float3(
                    size("a half size", x)?,
                    size("a half size", y)?,
                    size("a half size", z)?,
                );
                centred(CUBOID, half, half)
            }
            Self::Convex(id) => {
                let header = world.meshes.get(Handle::Convex(id))?.header;
                let rows: &[Row] =
                    bytemuck::cast_slice(&world.scene.geometry.pool[header as usize..]);
                PackedShape {
                    bit: CONVEX,
                    words: [header, id.0.get() as u32, (id.0.get() >> 32) as u32],
                    bounds: Aabb { low: rows[0].vector, high: rows[1].vector },
                }
            }
        })
    }

    pub(super) fn of(record: &EntityRecord) -> Option<Self> {
        let Float3 { x, y, z } = shape_sizes(record);
        match record.traits & BODY {
            SPHERE => Some(Self::sphere(x)),
            CAPSULE => Some(Self::capsule(x, y + z)),
            CUBOID => Some(Self::cuboid([x, y, z])),
            CONVEX => {
                let key = u64::from(record.shape[1]) | u64::from(record.obb.shape & !ROUND) << 32;
                NonZeroU64::new(key).map(ConvexId).map(Self::Convex)
            }
            _ => None,
        }
    }
}
