//! HMP5 and HMP7: terrain as a grid of 16-bit heights around the origin.

use super::cursor::{Cursor, DAMAGED, Record};
use super::skin::{self, Skin};
use super::version;
use crate::Heights;

const HEADER_SIZE: usize = 84;
const FRAME_HEAD_SIZE: usize = 36;

/// The type of a frame of 16-bit values.
const WORD_FRAME: usize = 2;

/// A height, and then a normal.
const POINT_SIZE: usize = 4;

/// The terrain, with all of its lengths multiplied by `scale`.
pub fn read(bytes: &[u8], scale: f32) -> Result<Heights, String> {
    version(bytes, &["HMP5", "HMP7"])?;
    let mut cursor = Cursor(bytes);
    let header = cursor.record("the header", HEADER_SIZE)?;
    for _ in 0..header.u32(48) {
        Skin::of_head(cursor.record("a skin", skin::HEAD_SIZE)?).skip(&mut cursor)?;
    }
    if cursor.record("the heights", FRAME_HEAD_SIZE)?.u32(0) != WORD_FRAME {
        return Err(format!("no heights follow its skins; {DAMAGED}"));
    }
    let points = cursor.array("heights", header.u32(60), POINT_SIZE)?;
    let (across, count) = (header.f32(44), points.len());
    let width = across as usize;
    if width as f32 != across || count.checked_rem(width) != Some(0) {
        return Err(format!("its {count} heights make no rows of {across}; {DAMAGED}"));
    }
    Heights::check_size(width, count / width).map_err(|fault| fault.to_string())?;

    let (step, corner) = (header.f32(16), header.vec3(20));
    let height = |point: Record| (point.u16(0) as f32 * step + corner.z) * scale;
    let heights: Vec<f32> = points.iter().map(height).collect();
    // The file's first row has the greatest y, to judge by the stored normals.
    let rows: Vec<&[f32]> = heights.chunks(width).rev().collect();
    let cell = [header.f32(36), header.f32(40)].map(|side| side * scale);
    Heights::on_grid(&rows, cell, (corner.truncate() * scale).into())
        .map_err(|error| error.to_string())
}
