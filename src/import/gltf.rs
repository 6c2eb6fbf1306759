//! glTF and GLB: the triangles of the default scene, placed by their nodes.

use std::path::Path;

use base64::Engine;
use glam::{DMat4, DVec3, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::json::{Index, Root};
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Buffer, Document, Gltf, Node, Primitive};
use percent_encoding::percent_decode_str;

use super::corners;

pub fn triangles(bytes: &[u8], folder: &Path) -> Result<Vec<[DVec3; 3]>, String> {
    let Gltf { document, mut blob }: Gltf = Gltf::from_slice_without_validation(bytes)
        .map_err(|error: gltf::Error| error.to_string())?;
    let document: Document = validated(document.into_json())?;
    let buffers: Vec<Vec<u8>> = document
        .buffers()
        .map(|buffer: Buffer| read_buffer(&buffer, &mut blob, folder))
        .collect::<Result<_, _>>()?;

    let scene: gltf::Scene =
        document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let mut pending: Vec<(Node, DMat4)> =
        scene.nodes().map(|node: Node| (node, DMat4::IDENTITY)).collect();
    pending.reverse();
    let mut seen: Vec<bool> = vec![false; document.nodes().len()];
    let mut triangles: Vec<[DVec3; 3]> = Vec::new();
    while let Some((node, parent)) = pending.pop() {
        let at_node = |cause: String| -> String { format!("node {}: {cause}", node.index()) };
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(at_node("it is reached twice, but nodes must form a tree".to_owned()));
        }
        let placement: DMat4 =
            parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_primitive(&primitive, &buffers, placement, &mut triangles).map_err(at_node)?;
        }
        let first_child: usize = pending.len();
        pending.extend(node.children().map(|child: Node| (child, placement)));
        pending[first_child..].reverse();
    }
    Ok(triangles)
}

fn validated(mut root: Root) -> Result<Document, String> {
    let only_affects_looks = |name: &String| -> bool {
        ["_materials_", "_texture_", "_lights_"].iter().any(|word: &&str| name.contains(word))
    };
    if let Some(name) =
        root.extensions_required.iter().find(|name: &&String| !only_affects_looks(name))
    {
        return Err(format!(
            "it needs {name}, which cannot be read; export it without compression"
        ));
    }
    root.extensions_required.clear();
    // The gltf crate follows these indices before it checks them.
    for primitive in root.meshes.iter().flat_map(|mesh: &gltf::json::Mesh| &mesh.primitives) {
        if let Some(index) = primitive
            .attributes
            .values()
            .find(|index: &&Index<gltf::json::Accessor>| index.value() >= root.accessors.len())
        {
            return Err(format!("a mesh names accessor {index}, which does not exist"));
        }
    }
    Document::from_json(root).map_err(|error: gltf::Error| error.to_string())
}

fn read_buffer(
    buffer: &Buffer,
    blob: &mut Option<Vec<u8>>,
    folder: &Path,
) -> Result<Vec<u8>, String> {
    let Source::Uri(uri): Source = buffer.source() else {
        return blob.take().ok_or_else(|| format!("buffer {} has no data", buffer.index()));
    };
    if let Some((_, data)) =
        uri.strip_prefix("data:").and_then(|rest: &str| rest.split_once(";base64,"))
    {
        let decoded: Result<Vec<u8>, base64::DecodeError> =
            base64::prelude::BASE64_STANDARD.decode(data);
        return decoded
            .map_err(|error: base64::DecodeError| format!("buffer {}: {error}", buffer.index()));
    }
    let name: std::borrow::Cow<str> = percent_decode_str(uri).decode_utf8_lossy();
    std::fs::read(folder.join(&*name))
        .map_err(|error: std::io::Error| format!("its buffer {name}: {error}"))
}

fn add_primitive(
    primitive: &Primitive,
    buffers: &[Vec<u8>],
    placement: DMat4,
    triangles: &mut Vec<[DVec3; 3]>,
) -> Result<(), String> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(());
    }
    if let Some(positions) = primitive.get(&Semantic::Positions) {
        check_accessor(&positions, Dimensions::Vec3, &[DataType::F32])?;
    }
    let reader = primitive.reader(|buffer: Buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let vertices: Vec<DVec3> = reader
        .read_positions()
        .ok_or("its positions lie outside their buffer")?
        .map(|at: [f32; 3]| placement.transform_point3(Vec3::from(at).as_dvec3()))
        .collect();
    let indices: Vec<u32> = match primitive.indices() {
        Some(accessor) => {
            check_accessor(
                &accessor,
                Dimensions::Scalar,
                &[DataType::U8, DataType::U16, DataType::U32],
            )?;
            reader
                .read_indices()
                .ok_or("its indices lie outside their buffer")?
                .into_u32()
                .collect()
        }
        None => (0..vertices.len() as u32).collect(),
    };

    let stride: usize = if primitive.mode() == Mode::Triangles { 3 } else { 1 };
    let is_mirrored: bool = placement.determinant() < 0.0;
    for first in (0..indices.len().saturating_sub(2)).step_by(stride) {
        let a: u32 = indices[if primitive.mode() == Mode::TriangleFan { 0 } else { first }];
        let (b, c): (u32, u32) = (indices[first + 1], indices[first + 2]);
        let is_reversed: bool =
            is_mirrored != (primitive.mode() == Mode::TriangleStrip && first % 2 == 1);
        triangles.push(corners(&vertices, if is_reversed { [a, c, b] } else { [a, b, c] })?);
    }
    Ok(())
}

/// The gltf crate's readers take these things for granted.
fn check_accessor(
    accessor: &Accessor,
    dimensions: Dimensions,
    types: &[DataType],
) -> Result<(), String> {
    const MAX_COUNT: usize = 150_000_000;
    let stride: Option<usize> = accessor.view().and_then(|view: gltf::buffer::View| view.stride());
    let is_sound: bool = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..=MAX_COUNT).contains(&accessor.count())
        && stride.is_none_or(|stride: usize| stride >= accessor.size());
    if is_sound {
        Ok(())
    } else {
        Err(format!("accessor {} has a wrong type, count or stride", accessor.index()))
    }
}
