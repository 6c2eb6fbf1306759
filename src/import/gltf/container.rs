//! Opens a glTF or GLB file, and refuses one that needs what cannot be read.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::de::StrRead;

use super::extensions;
use super::schema::{Document, Preamble};
use crate::import::file::word_at;
use crate::import::text::{self, quoted};

/// The most nodes, meshes, accessors and the like. Each takes far more room in memory than `{}` in
/// a file.
const MAX_OBJECTS: usize = 16_000_000;

const HEADER_SIZE: usize = 12;

/// The document, and the buffer that a GLB file has with it.
pub fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), String> {
    let (json, blob) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = text::decode(json)?;
    let json = json.trim_end_matches('\0');
    if json.bytes().filter(|&byte| byte == b'{').count() > MAX_OBJECTS {
        return Err(format!("it passes the limit of {MAX_OBJECTS} JSON objects; join its meshes"));
    }
    check_version(&parse::<Preamble>(json)?.asset.version)?;
    let mut document: Document = parse_leniently(json)?;
    document.names = parse_leniently(json).unwrap_or_default();
    extensions::check(&document.extensions_required, || parse(json))?;
    Ok((document, blob))
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || "it is cut short; copy or export it again".to_owned();
    check_version(&word_at(bytes, 4).ok_or_else(cut_short)?.to_string())?;
    // Each chunk has its length and its kind before it.
    let chunk =
        |start: usize| -> Option<&[u8]> { bytes.get(start + 8..)?.get(..word_at(bytes, start)?) };
    let json = chunk(HEADER_SIZE).ok_or_else(cut_short)?;
    let next = HEADER_SIZE + 8 + json.len();
    let has_blob = bytes.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((json, has_blob.then(|| chunk(next).ok_or_else(cut_short)).transpose()?))
}

/// The format lets an integer be written as `3.0`. Few files do, so only they pay for a tree.
fn parse_leniently<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    parse(json).or_else(|cause| {
        let Ok(mut tree) = parse(json) else { return Err(cause) };
        make_whole(&mut tree);
        typed(tree)
    })
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|&real| real == f64::from(real as u32)) {
                *value = (whole as u32).into();
            }
        }
        _ => {}
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    let mut source: serde_json::Deserializer<StrRead> = serde_json::Deserializer::from_str(json);
    let value = typed(&mut source)?;
    source.end().map_err(invalid)?;
    Ok(value)
}

fn typed<'de, T: Deserialize<'de>>(source: impl Deserializer<'de>) -> Result<T, String> {
    serde_path_to_error::deserialize(source).map_err(invalid)
}

fn invalid(error: impl ToString) -> String {
    format!("it is no valid glTF: {:.400}", error.to_string())
}

fn check_version(version: &str) -> Result<(), String> {
    if version.split('.').next() != Some("2") {
        return Err(format!("it is glTF version {}; export it as glTF 2.0", quoted(version)));
    }
    Ok(())
}
