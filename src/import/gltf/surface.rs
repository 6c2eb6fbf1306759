//! The triangles of one primitive, in any pose.

use glam::{DAffine3, DVec3};

use super::accessor::Accessor;
use super::attributes::{Attributes, JointSet};
use super::draco::DracoMesh;
use super::nodes::affine;
use super::schema::{Draco, Primitive, Target, find};
use super::storage::Storage;
use crate::import::triangles::Triangles;

const MAX_TARGETS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// The joints of a skinned mesh, as the nodes stand in the file.
pub struct Skeleton<'a> {
    joints: &'a [usize],
    inverse_binds: Option<Accessor<'a, 16>>,
    placements: &'a [DAffine3],
}

impl<'a> Skeleton<'a> {
    pub fn open(
        storage: &'a Storage,
        skin: usize,
        placements: &'a [DAffine3],
    ) -> Result<Self, String> {
        let skin = find("skin", &storage.document.skins, skin)?;
        let inverse_binds = Accessor::open_any(storage, skin.inverse_bind_matrices)?;
        Ok(Self { joints: &skin.joints, inverse_binds, placements })
    }

    fn carry(&self, joint: usize, mut point: DVec3) -> Result<DVec3, String> {
        let node = *find("joint", self.joints, joint)?;
        if let Some(inverse_binds) = &self.inverse_binds {
            point = affine(&inverse_binds.get(joint)?).transform_point3(point);
        }
        Ok(find("node", self.placements, node)?.transform_point3(point))
    }
}

pub struct Pose<'a> {
    /// Morph targets, each with its weight.
    pub blend: &'a [(usize, f64)],
    pub placement: DAffine3,
    /// Places the vertices that have joints, in place of `placement`.
    pub skeleton: Option<&'a Skeleton<'a>>,
}

pub struct Surface<'a> {
    topology: Topology,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
    /// A target may alter nothing but normals.
    targets: Vec<Option<Accessor<'a, 3>>>,
    /// Joints and their weights, four at a time.
    influences: Vec<[Accessor<'a, 4>; 2]>,
}

impl<'a> Surface<'a> {
    /// Opens a primitive, or returns `None` if it has no triangles.
    pub fn open(storage: &'a Storage, primitive: &Primitive) -> Result<Option<Self>, String> {
        let topology = match primitive.mode {
            Some(0..=3) => return Ok(None),
            Some(4) | None => Topology::List,
            Some(5) => Topology::Strip,
            Some(6) => Topology::Fan,
            Some(mode) => return Err(format!("{mode} is no primitive mode")),
        };
        // The format has such a primitive skipped.
        let Some(position) = primitive.attributes.position else { return Ok(None) };
        if primitive.targets.len() > MAX_TARGETS {
            return Err(format!("it passes the limit of {MAX_TARGETS} morph targets"));
        }
        let target = |target: &Target| Accessor::open_any(storage, target.position);
        let influence = |(_, joints, weights): JointSet| -> Result<[Accessor<4>; 2], String> {
            Ok([Accessor::open(storage, joints)?.whole()?, Accessor::open(storage, weights)?])
        };
        let mut surface = Self {
            topology,
            positions: Accessor::open(storage, position)?,
            indices: Accessor::open_any(storage, primitive.indices)?
                .map(Accessor::whole)
                .transpose()?,
            targets: primitive.targets.iter().map(target).collect::<Result<_, _>>()?,
            influences: primitive
                .attributes
                .joint_sets()
                .map(influence)
                .collect::<Result<_, _>>()?,
        };
        // A plain copy beside Draco data is preferred, since it has lost no bits.
        if !surface.positions.has_data() || !surface.indices.as_ref().is_none_or(Accessor::has_data)
        {
            let no_data = "a primitive's accessors have no data; export it without compression";
            let draco = primitive.extensions.draco.as_deref().ok_or(no_data)?;
            surface.unpack(storage, draco, &primitive.attributes)?;
        }
        Ok((surface.triangle_count() > 0).then_some(surface))
    }

    /// Fills the accessors from Draco data, whose counts may differ from theirs.
    fn unpack(
        &mut self,
        storage: &Storage,
        draco: &Draco,
        attributes: &Attributes,
    ) -> Result<(), String> {
        let (mesh, ids) =
            (DracoMesh::unpack(storage, draco, self.corner_count())?, &draco.attributes);
        mesh.fill(&mut self.positions, ids.position.ok_or("its Draco data have no POSITION")?)?;
        for ((set, ..), accessors) in attributes.joint_sets().zip(&mut self.influences) {
            for (accessor, ids) in accessors.iter_mut().zip([&ids.joints, &ids.weights]) {
                ids.get(&set).map(|&id| mesh.fill(accessor, id)).transpose()?;
            }
        }
        (self.topology, self.indices) = (Topology::List, Some(mesh.indices()));
        Ok(())
    }

    fn corner_count(&self) -> usize {
        self.indices.as_ref().map_or(self.positions.count, |indices| indices.count)
    }

    pub fn triangle_count(&self) -> usize {
        let corners = self.corner_count();
        if self.topology == Topology::List { corners / 3 } else { corners.saturating_sub(2) }
    }

    pub fn target_count(&self) -> usize {
        self.targets.len()
    }

    pub fn add(&self, pose: &Pose, triangles: &mut Triangles) -> Result<(), String> {
        let is_mirrored = pose.placement.matrix3.determinant() < 0.0;
        for number in 0..self.triangle_count() {
            let [a, b, c]: [usize; 3] = match self.topology {
                Topology::List => [3 * number, 3 * number + 1, 3 * number + 2],
                Topology::Strip if number % 2 == 1 => [number, number + 2, number + 1],
                Topology::Strip => [number, number + 1, number + 2],
                Topology::Fan => [0, number + 1, number + 2],
            };
            let [b, c] = if is_mirrored { [c, b] } else { [b, c] };
            triangles.add([self.corner(a, pose)?, self.corner(b, pose)?, self.corner(c, pose)?])?;
        }
        Ok(())
    }

    fn corner(&self, place: usize, pose: &Pose) -> Result<DVec3, String> {
        let vertex: usize = match &self.indices {
            Some(indices) => indices.get(place)?[0] as usize,
            None => place,
        };
        let mut point: DVec3 = self.positions.get(vertex)?.into();
        for &(target, weight) in pose.blend {
            if let Some(Some(offsets)) = self.targets.get(target) {
                point += weight * DVec3::from(offsets.get(vertex)?);
            }
        }
        let skinned = |skeleton: &Skeleton| self.skinned(vertex, point, skeleton);
        let skinned = pose.skeleton.map(skinned).transpose()?.flatten();
        Ok(skinned.unwrap_or_else(|| pose.placement.transform_point3(point)))
    }

    /// Where its joints put a vertex, or `None` if no joint has weight.
    fn skinned(
        &self,
        vertex: usize,
        point: DVec3,
        skeleton: &Skeleton,
    ) -> Result<Option<DVec3>, String> {
        let (mut sum, mut total): (DVec3, f64) = (DVec3::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            for (joint, weight) in joints.get(vertex)?.into_iter().zip(weights.get(vertex)?) {
                if weight != 0.0 {
                    sum += weight * skeleton.carry(joint as usize, point)?;
                    total += weight;
                }
            }
        }
        Ok((total != 0.0).then(|| sum / total))
    }
}
