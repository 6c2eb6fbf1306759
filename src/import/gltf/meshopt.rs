//! Unpacks buffer views that meshopt compressed.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use optimesh::indexcodec::{IndexWrite, decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter::{decode_filter_exp, decode_filter_quat};

use super::schema::{Codec, Filter, Meshopt};

/// The compression ratio of vertices which are all the same.
const BEST_RATIO: usize = 1024;

pub fn unpack(packed: &Meshopt, source: &[u8]) -> Result<Vec<u8>, String> {
    let &Meshopt { byte_stride: stride, count, mode, filter, .. } = packed;
    let bytes: Option<Vec<u8>> = match (mode, stride) {
        _ if count.saturating_mul(stride) / BEST_RATIO > source.len() => None,
        (Codec::Attributes, 4..=256) if stride.is_multiple_of(4) => {
            attributes(count, stride, filter, source)
        }
        (Codec::Triangles | Codec::Indices, 2) => indices::<u16>(count, mode, source),
        (Codec::Triangles | Codec::Indices, 4) => indices::<u32>(count, mode, source),
        _ => None,
    };
    bytes.ok_or_else(|| "its meshopt data are damaged; copy or export the model again".to_owned())
}

fn attributes(count: usize, stride: usize, filter: Filter, source: &[u8]) -> Option<Vec<u8>> {
    let mut words: Vec<u32> = vec![0; count * stride / 4];
    decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, source).ok()?;
    match filter {
        Filter::None => {}
        Filter::Exponential => decode_filter_exp(&mut words),
        Filter::Quaternion if stride == 8 => decode_filter_quat(cast_slice_mut(&mut words)),
        Filter::Quaternion | Filter::Other => return None,
    }
    Some(cast_slice(&words).to_vec())
}

fn indices<T: IndexWrite + Pod>(count: usize, mode: Codec, source: &[u8]) -> Option<Vec<u8>> {
    let mut indices = vec![T::zeroed(); count];
    match mode {
        Codec::Triangles if !count.is_multiple_of(3) => return None,
        Codec::Triangles => decode_index_buffer(&mut indices, source).ok()?,
        _ => decode_index_sequence(&mut indices, source).ok()?,
    }
    Some(cast_slice(&indices).to_vec())
}
