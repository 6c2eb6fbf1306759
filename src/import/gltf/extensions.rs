//! Refuses a file that requires an unknown extension, unless that cannot move a triangle.

use std::collections::HashSet;

use serde_json::Value;

use crate::import::text::quoted;

const READABLE: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];

/// These leave the scene's plain meshes whole, though their names do not say so.
const HARMLESS: [&str; 3] = ["EXT_mesh_manifold", "KHR_blend", "MSFT_lod"];

/// Extensions with these in their names are about looks, sound, behaviour or notes.
const HARMLESS_TOPICS: [&str; 20] = [
    "_animation_",
    "_audio",
    "_bim_",
    "_camera",
    "_features",
    "_hoverability",
    "_image",
    "_interactivity",
    "_light",
    "_material",
    "_metadata",
    "_outline",
    "_packing_",
    "_sampler",
    "_selectability",
    "_shader",
    "_technique",
    "_texture",
    "_visibility",
    "_xmp",
];

/// The lists of a document that place no triangle, and those that do.
const LOOKS: [&str; 6] = ["animations", "cameras", "images", "materials", "samplers", "textures"];
const GEOMETRY: [&str; 7] =
    ["accessors", "bufferViews", "buffers", "meshes", "nodes", "scenes", "skins"];

/// `parse` gives the whole document, and is called only for an extension of unknown name.
pub fn check(
    required: &[String],
    parse: impl FnOnce() -> Result<Value, String>,
) -> Result<(), String> {
    let mut unknown = required.iter().map(String::as_str).filter(|name| !is_known(name)).peekable();
    if unknown.peek().is_none() {
        return Ok(());
    }
    let document = parse()?;
    let (on_looks, on_geometry) = (used_in(&document, &LOOKS), used_in(&document, &GEOMETRY));
    match unknown.find(|name| !on_looks.contains(name) || on_geometry.contains(name)) {
        Some(name) => Err(format!(
            "it needs the extension {}, which cannot be read; export it without",
            quoted(name)
        )),
        None => Ok(()),
    }
}

fn is_known(name: &str) -> bool {
    READABLE.contains(&name)
        || HARMLESS.contains(&name)
        || HARMLESS_TOPICS.iter().any(|topic| name.contains(topic))
}

/// The extensions on anything within these lists.
fn used_in<'a>(document: &'a Value, lists: &[&str]) -> HashSet<&'a str> {
    let mut pending: Vec<&Value> = lists.iter().map(|list| &document[list]).collect();
    let mut names: HashSet<&str> = HashSet::new();
    while let Some(value) = pending.pop() {
        let own = value["extensions"].as_object();
        names.extend(own.into_iter().flat_map(|own| own.keys()).map(String::as_str));
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    names
}
