//! glTF and GLB: the triangles of the default scene, placed by their nodes. All are counted before
//! any is made.

mod accessor;
mod attributes;
mod container;
mod draco;
mod extensions;
mod folders;
mod meshopt;
mod names;
mod nodes;
mod schema;
mod storage;
mod surface;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::DAffine3;

use super::triangles::{Name, Triangles, check_count};
use super::{Poses, within};
use crate::Mesh;
pub use folders::Folders;
use nodes::{Copies, Hierarchy};
use schema::{Instancing, find};
use storage::Storage;
use surface::{Pose, Skeleton, Surface};

pub fn read(
    bytes: &[u8],
    folders: Folders,
    poses: Poses,
    triangles: &mut Triangles,
) -> Result<Vec<Mesh>, String> {
    let (document, blob) = container::open(bytes)?;
    let storage = Storage::new(&document, blob, folders);
    let hierarchy = Hierarchy::new(&document)?;
    let parts = parts(&storage, &hierarchy)?;
    let targets: usize = match poses {
        Poses::First => 0,
        Poses::All => parts.iter().map(|part| part.shape.targets).max().unwrap_or(0),
    };
    check_count(parts.iter().map(|part| part.work(targets)).fold(0, usize::saturating_add))?;

    let frame = |target: Option<usize>| -> Result<Mesh, String> {
        for part in &parts {
            part.add(target, triangles).map_err(within("node", part.node))?;
        }
        triangles.take_mesh()
    };
    std::iter::once(None).chain((0..targets).map(Some)).map(frame).collect()
}

/// A mesh of the file, which many nodes may share.
struct Shape<'a> {
    /// Each has the name of its material.
    surfaces: Vec<(Surface<'a>, Name)>,
    triangles: usize,
    targets: usize,
    blend: Rc<[(usize, f64)]>,
}

impl<'a> Shape<'a> {
    fn open(storage: &'a Storage, index: usize) -> Result<Self, String> {
        let mesh = find("mesh", &storage.document.meshes, index)?;
        let mut surfaces: Vec<(Surface, Name)> = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let surface = Surface::open(storage, primitive).map_err(within("mesh", index))?;
            surfaces.extend(surface.map(|it| (it, storage.document.names.material(index, number))));
        }
        let each = || surfaces.iter().map(|(surface, _)| surface);
        let targets = each().map(Surface::target_count).max().unwrap_or(0);
        Ok(Self {
            triangles: each().map(Surface::triangle_count).fold(0, usize::saturating_add),
            targets,
            blend: blend(&mesh.weights, targets),
            surfaces,
        })
    }
}

/// The morph targets that have weight.
fn blend(weights: &[f64], targets: usize) -> Rc<[(usize, f64)]> {
    (0..targets).zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0.0).collect()
}

/// A node that shows triangles.
struct Part<'a> {
    node: usize,
    name: Name,
    shape: Rc<Shape<'a>>,
    placement: DAffine3,
    blend: Rc<[(usize, f64)]>,
    skeleton: Option<Box<Skeleton<'a>>>,
    copies: Option<Box<Copies<'a>>>,
}

fn parts<'a>(storage: &'a Storage, hierarchy: &'a Hierarchy) -> Result<Vec<Part<'a>>, String> {
    let mut shapes: HashMap<usize, Rc<Shape>> = HashMap::new();
    let mut parts: Vec<Part> = Vec::new();
    for &node in &hierarchy.shown {
        let Some(mesh) = storage.document.nodes[node].mesh else { continue };
        let shape = match shapes.entry(mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Rc::new(Shape::open(storage, mesh)?)),
        };
        if shape.triangles > 0 {
            parts.push(Part::open(storage, hierarchy, node, shape).map_err(within("node", node))?);
        }
    }
    // A part without copies would cost time in each frame, and count for nothing.
    parts.retain(|part| part.copy_count() > 0);
    Ok(parts)
}

impl<'a> Part<'a> {
    fn open(
        storage: &'a Storage,
        hierarchy: &'a Hierarchy,
        node: usize,
        shape: &Rc<Shape<'a>>,
    ) -> Result<Self, String> {
        let entry = &storage.document.nodes[node];
        let skeleton =
            |skin: usize| Skeleton::open(storage, skin, &hierarchy.placements).map(Box::new);
        let copies = |instancing: &Instancing| Copies::open(storage, instancing).map(Box::new);
        let own_blend = |weights: &[f64]| blend(weights, shape.targets);
        Ok(Self {
            node,
            name: entry.mesh.and_then(|mesh| storage.document.names.object(node, mesh)),
            shape: shape.clone(),
            placement: hierarchy.placements[node],
            blend: entry.weights.as_deref().map_or_else(|| shape.blend.clone(), own_blend),
            skeleton: entry.skin.map(skeleton).transpose()?,
            copies: entry.extensions.instancing.as_ref().map(copies).transpose()?,
        })
    }

    fn copy_count(&self) -> usize {
        self.copies.as_deref().map_or(1, Copies::count)
    }

    /// The part's triangles in all frames. In a blend they count once for each morph target.
    fn work(&self, targets: usize) -> usize {
        let posed = self.shape.targets.min(targets);
        let passes = posed + (1 + targets - posed) * self.blend.len().max(1);
        self.shape.triangles.saturating_mul(self.copy_count()).saturating_mul(passes)
    }

    /// The part stays as it was saved if it lacks the target.
    fn add(&self, target: Option<usize>, triangles: &mut Triangles) -> Result<(), String> {
        let blend: &[(usize, f64)] = match target {
            Some(target) if target < self.shape.targets => &[(target, 1.0)],
            _ => &self.blend,
        };
        for copy in 0..self.copy_count() {
            let placement = match &self.copies {
                Some(copies) => self.placement * copies.placement(copy)?,
                None => self.placement,
            };
            let pose = Pose { blend, placement, skeleton: self.skeleton.as_deref() };
            for (surface, material) in &self.shape.surfaces {
                triangles.label(self.name.clone(), material.clone());
                surface.add(&pose, triangles)?;
            }
        }
        Ok(())
    }
}
