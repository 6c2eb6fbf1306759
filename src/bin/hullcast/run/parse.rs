//! Turns the bytes of a scene file into a scene, or says where and why they are none.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{anyhow, bail, ensure};
use encoding_rs::UTF_8;
use serde_json::de::StrRead;

use super::limits::MAX_FILE_SIZE;
use super::scene::{Scene, VERSION};
use super::spelling;

pub fn file(path: &Path) -> anyhow::Result<Scene> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    stream(file)
}

pub fn stream(source: impl Read) -> anyhow::Result<Scene> {
    let mut bytes: Vec<u8> = Vec::new();
    check_size(source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64)?;
    scene(&text(&bytes)?)
}

fn check_size(size: u64) -> anyhow::Result<()> {
    ensure!(
        size <= MAX_FILE_SIZE,
        "it is larger than the limit of {} GiB; split the scene, or move geometry to level files",
        MAX_FILE_SIZE >> 30
    );
    Ok(())
}

/// UTF-8, or what a byte-order mark says. A guess at any other encoding would alter names.
fn text(bytes: &[u8]) -> anyhow::Result<Cow<'_, str>> {
    let (text, encoding, is_damaged) = UTF_8.decode(bytes);
    let bad = if is_damaged { char::REPLACEMENT_CHARACTER } else { '\0' };
    if let Some(place) = text.find(bad) {
        let line = text[..place].split('\n').count();
        bail!("line {line} is not {} text; save the file as UTF-8", encoding.name());
    }
    Ok(text)
}

fn scene(text: &str) -> anyhow::Result<Scene> {
    let mut json: serde_json::Deserializer<StrRead> = serde_json::Deserializer::from_str(text);
    let scene: Scene = serde_path_to_error::deserialize(&mut json).map_err(explain)?;
    json.end()?;
    let version = scene.version.map_or(VERSION, |version| version.0);
    ensure!(
        version == VERSION,
        "version: it is {version}, but this program reads version {VERSION}"
    );
    Ok(scene)
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> anyhow::Error {
    let place = format!(" at line {} column {}", error.inner().line(), error.inner().column());
    let message = error.inner().to_string();
    let cause = match message.strip_suffix(&place).unwrap_or(&message) {
        "recursion limit exceeded" => return anyhow!("nesting passes the limit of 127{place}"),
        // Within a document, only a list of fixed length has trailing characters.
        "trailing characters" => "the list must end after three (decimals take a point)".to_owned(),
        cause @ ("expected value" | "key must be a string") => {
            format!("{cause} (JSON has no comments, NaN or single quotes)")
        }
        cause => unknown_key(cause).unwrap_or_else(|| cause.to_owned()),
    };
    let path = error.path().to_string().replace(char::is_control, " ");
    let path = path.trim_end_matches(['.', '?']);
    if path.is_empty() { anyhow!("{cause}{place}") } else { anyhow!("{path}: {cause}{place}") }
}

/// serde gives the key and the known ones only as text.
fn unknown_key(cause: &str) -> Option<String> {
    let (typed, expected) = cause.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    Some(spelling::unknown("key", typed, &known))
}
