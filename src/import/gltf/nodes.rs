//! The hierarchy of nodes, and where it puts each. It may be of any depth.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Accessor;
use super::schema::{Document, InstanceAttributes, Instancing, Node, find};
use super::storage::Storage;
use crate::import::within;

const REMEDY: &str = "but nodes must form a tree; export the model again";

pub struct Hierarchy {
    /// The transform of each node, in the file's space.
    pub placements: Vec<DAffine3>,
    /// The nodes of the default scene, depth first.
    pub shown: Vec<usize>,
}

impl Hierarchy {
    pub fn new(document: &Document) -> Result<Self, String> {
        let nodes = &document.nodes;
        let parents = parents(nodes)?;
        let roots: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let all = descend(nodes, &roots)?;
        let mut placements = vec![None; nodes.len()];
        for &node in &all {
            let above = parents[node].and_then(|parent| placements[parent]);
            placements[node] = Some(above.unwrap_or_default() * local(&nodes[node]));
        }
        if let Some(node) = placements.iter().position(Option::is_none) {
            return Err(format!("node {node} is in or below a cycle, {REMEDY}"));
        }
        let scene = match document.scene {
            Some(index) => Some(find("scene", &document.scenes, index)?),
            None => document.scenes.first(),
        };
        Ok(Self {
            placements: placements.into_iter().flatten().collect(),
            shown: scene.map_or(Ok(all), |scene| descend(nodes, &scene.nodes))?,
        })
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, String> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            find("node", nodes, child).map_err(within("node", parent))?;
            if parents[child].replace(parent).is_some() {
                return Err(reached_twice(child));
            }
        }
    }
    Ok(parents)
}

fn descend(nodes: &[Node], roots: &[usize]) -> Result<Vec<usize>, String> {
    let mut pending: Vec<usize> = roots.iter().rev().copied().collect();
    let mut is_seen = vec![false; nodes.len()];
    let mut order: Vec<usize> = Vec::new();
    while let Some(node) = pending.pop() {
        pending.extend(find("node", nodes, node)?.children.iter().rev());
        if std::mem::replace(&mut is_seen[node], true) {
            return Err(reached_twice(node));
        }
        order.push(node);
    }
    Ok(order)
}

fn reached_twice(node: usize) -> String {
    format!("node {node} is reached twice, by a cycle or from two parents, {REMEDY}")
}

fn local(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(matrix),
        None => composed(Some(node.translation), node.rotation, node.scale),
    }
}

pub fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

fn composed(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // A rounded quaternion would also stretch. A quaternion of no length turns nothing, as in
    // renderers.
    let unit = |parts: [f64; 4]| DVec4::from(parts).try_normalize().map(DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.and_then(unit).unwrap_or_default(),
        translation.unwrap_or_default().into(),
    )
}

/// The copies of a node's mesh that `EXT_mesh_gpu_instancing` places.
pub struct Copies<'a> {
    translations: Option<Accessor<'a, 3>>,
    rotations: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

impl<'a> Copies<'a> {
    pub fn open(storage: &'a Storage, instancing: &Instancing) -> Result<Self, String> {
        let InstanceAttributes { translation, rotation, scale } = instancing.attributes;
        Ok(Self {
            translations: Accessor::open_any(storage, translation)?,
            rotations: Accessor::open_any(storage, rotation)?,
            scales: Accessor::open_any(storage, scale)?,
        })
    }

    pub fn count(&self) -> usize {
        let counts = [count(&self.translations), count(&self.rotations), count(&self.scales)];
        counts.into_iter().flatten().max().unwrap_or(1)
    }

    /// The transform of a copy within its node.
    pub fn placement(&self, copy: usize) -> Result<DAffine3, String> {
        Ok(composed(
            get(&self.translations, copy)?,
            get(&self.rotations, copy)?,
            get(&self.scales, copy)?,
        ))
    }
}

fn count<const N: usize>(accessor: &Option<Accessor<N>>) -> Option<usize> {
    Some(accessor.as_ref()?.count)
}

fn get<const N: usize>(
    accessor: &Option<Accessor<N>>,
    index: usize,
) -> Result<Option<[f64; N]>, String> {
    accessor.as_ref().map(|accessor| accessor.get(index)).transpose()
}
