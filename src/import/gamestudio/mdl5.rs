//! MDL3, MDL4 and MDL5: one mesh, with all of its vertices in each frame as packed integers.

use glam::Vec3;

use super::corners;
use super::cursor::{Array, Cursor, DAMAGED, Record};
use super::skin::{self, Skin};
use crate::Mesh;
use crate::import::triangles::{Triangles, check_count};
use crate::import::{Poses, within};

const HEADER_SIZE: usize = 84;
const TEXTURE_POINT_SIZE: usize = 4;
const TRIANGLE_SIZE: usize = 12;
const FRAME_NAME_SIZE: usize = 16;

// A vertex has three bytes or three words, and then a normal.
const BYTE_VERTEX_SIZE: usize = 4;
const WORD_VERTEX_SIZE: usize = 8;

/// Before MDL5, all skins have the size that the header gives.
pub fn read(
    bytes: &[u8],
    skins_have_sizes: bool,
    poses: Poses,
    triangles: &mut Triangles,
) -> Result<Vec<Mesh>, String> {
    let mut cursor = Cursor(bytes);
    let header = cursor.record("the header", HEADER_SIZE)?;
    let (scale, offset) = (header.vec3(8), header.vec3(20));
    let [skins, width, height, vertices, faces, frames, texture_points] =
        std::array::from_fn(|field| header.u32(48 + 4 * field));
    for _ in 0..skins {
        let skin = if skins_have_sizes {
            Skin::of_head(cursor.record("a skin", skin::HEAD_SIZE)?)
        } else {
            Skin::new(cursor.u32("a skin")?, width, height)
        };
        skin.skip(&mut cursor)?;
    }
    cursor.array("texture points", texture_points, TEXTURE_POINT_SIZE)?;
    let faces = cursor.array("triangles", faces, TRIANGLE_SIZE)?;
    let frame =
        |number: usize| packed_frame(&mut cursor, vertices).map_err(within("frame", number));
    let mut frames: Vec<Array> = (0..frames.max(1)).map(frame).collect::<Result<_, _>>()?;
    frames.truncate(poses.count_of(frames.len()));
    check_count(faces.len().saturating_mul(frames.len()))?;

    let mut mesh_of = |frame: Array| -> Result<Mesh, String> {
        let vertices: Vec<Vec3> = frame.iter().map(|it| unpacked(it) * scale + offset).collect();
        faces.iter().try_for_each(|face| triangles.add(corners(face, &vertices)?))?;
        triangles.take_mesh()
    };
    (0..)
        .zip(frames)
        .map(|(number, frame)| mesh_of(frame).map_err(within("frame", number)))
        .collect()
}

fn packed_frame<'a>(cursor: &mut Cursor<'a>, vertices: usize) -> Result<Array<'a>, String> {
    let size: usize = match cursor.u32("its head")? {
        0 => BYTE_VERTEX_SIZE,
        2 => WORD_VERTEX_SIZE,
        kind => return Err(format!("{kind} is no type of frame; {DAMAGED}")),
    };
    // Two vertices give the frame's bounds.
    cursor.record("its head", 2 * size + FRAME_NAME_SIZE)?;
    cursor.array("vertices", vertices, size)
}

fn unpacked(vertex: Record) -> Vec3 {
    let is_small = vertex.0.len() == BYTE_VERTEX_SIZE;
    [0, 1, 2]
        .map(|axis| if is_small { vertex.u8(axis) } else { vertex.u16(2 * axis) } as f32)
        .into()
}
