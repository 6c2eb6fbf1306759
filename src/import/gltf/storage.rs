//! The bytes of buffers and their views. Each is fetched on first use, so one that only holds
//! textures or animations may be missing.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::folders::Folders;
use super::meshopt;
use super::schema::{Document, Meshopt, find};
use crate::import::file;
use crate::import::within;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub struct Storage<'a> {
    pub document: &'a Document,
    blob: Option<&'a [u8]>,
    folders: Folders<'a>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    spent: Cell<u64>,
}

impl<'a> Storage<'a> {
    pub fn new(document: &'a Document, blob: Option<&'a [u8]>, folders: Folders<'a>) -> Self {
        Self {
            document,
            blob,
            folders,
            buffers: vec![OnceCell::new(); document.buffers.len()],
            unpacked_views: vec![OnceCell::new(); document.buffer_views.len()],
            spent: Cell::new(0),
        }
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = find("buffer view", &self.document.buffer_views, index)?;
        let bytes = match &view.extensions.meshopt {
            Some(packed) => once(&self.unpacked_views[index], || self.unpack(packed)),
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
        };
        let stride = view.byte_stride.filter(|&stride| stride > 0);
        Ok((bytes.map_err(within("buffer view", index))?, stride))
    }

    /// Counts bytes that are read, unpacked or searched against the limit for one file, since a
    /// small one can name the same data again and again.
    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        self.spent.set(self.spent.get().saturating_add(bytes as u64));
        file::check_size(self.spent.get())
    }

    fn unpack(&self, packed: &Meshopt) -> Result<Vec<u8>, String> {
        self.spend(packed.count.saturating_mul(packed.byte_stride))?;
        meshopt::unpack(packed, self.range(packed.buffer, packed.byte_offset, packed.byte_length)?)
    }

    fn range(&self, index: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let buffer: &[u8] = match &find("buffer", &self.document.buffers, index)?.uri {
            Some(uri) => once(&self.buffers[index], || self.fetch(uri)),
            None => self.blob.filter(|_| index == 0).ok_or_else(|| "it has no data".into()),
        }
        .map_err(within("buffer", index))?;
        buffer.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = buffer.len();
            format!(
                "it runs past the {size} bytes of buffer {index}; copy or export the model again"
            )
        })
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        let bytes = match uri.strip_prefix("data:") {
            Some(data) => embedded(data)?,
            None if uri.contains("://") => {
                return Err(format!("{uri:?} is no file name; export the model as one GLB file"));
            }
            None => self.folders.read(uri)?,
        };
        self.spend(bytes.len())?;
        Ok(bytes)
    }
}

fn embedded(uri: &str) -> Result<Vec<u8>, String> {
    let (kind, data) = uri.split_once(',').ok_or("its data URI has no comma")?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !kind.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    BASE64.decode(data).map_err(|error| format!("its data URI is damaged: {error}"))
}

fn once(
    cell: &OnceCell<Vec<u8>>,
    make: impl FnOnce() -> Result<Vec<u8>, String>,
) -> Result<&[u8], String> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    let bytes = make()?;
    Ok(cell.get_or_init(|| bytes))
}
