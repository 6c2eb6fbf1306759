//! WMB7: a header of lists, and the blocks in one of them.

use glam::Vec3;

use super::cursor::{Cursor, DAMAGED, Record};
use super::{corners, version};
use crate::import::triangles::{Name, Triangles, name};
use crate::import::within;

const HEADER_SIZE: usize = 164;

// The places of lists in the header.
const TEXTURES: usize = 2;
const OBJECTS: usize = 15;
const BLOCKS: usize = 17;

/// The lists that version 7 uses. The others may hold anything.
const LISTS: [usize; 10] = [TEXTURES, 4, 5, 6, 10, 11, OBJECTS, 16, BLOCKS, 19];

const BLOCK_HEAD_SIZE: usize = 40;
const VERTEX_SIZE: usize = 28;
const TRIANGLE_SIZE: usize = 12;
const SKIN_SIZE: usize = 20;
const TEXTURE_NAME_SIZE: usize = 16;

// The flags of a block, which it has in each of its skins. One that is not drawn still blocks.
const DETAIL: usize = 1 << 4;
const PASSABLE: usize = 1 << 6;

pub struct Wmb<'a> {
    textures: Cursor<'a>,
    pub objects: Cursor<'a>,
    blocks: Cursor<'a>,
}

impl<'a> Wmb<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        version(bytes, &["WMB7"])?;
        let header = Cursor(bytes).record("the header", HEADER_SIZE)?;
        let list = |number: usize| -> Result<Cursor, String> {
            let (offset, size) = (header.u32(4 + 8 * number), header.u32(8 + 8 * number));
            Ok(Cursor(Cursor(bytes).at(offset).record(&format!("list {number}"), size)?.0))
        };
        // A file that was cut after its blocks is still not the one that was meant.
        LISTS.into_iter().try_for_each(|number| list(number).map(drop))?;
        Ok(Self { textures: list(TEXTURES)?, objects: list(OBJECTS)?, blocks: list(BLOCKS)? })
    }

    /// Adds the triangles of all blocks, with their textures as materials.
    pub fn add_blocks(&self, triangles: &mut Triangles) -> Result<(), String> {
        let mut cursor = self.blocks;
        let count: usize = if cursor.0.is_empty() { 0 } else { cursor.u32("its blocks")? };
        let textures = self.texture_names().unwrap_or_default();
        (0..count).try_for_each(|number| {
            add_block(&mut cursor, &textures, triangles).map_err(within("block", number))
        })
    }

    fn texture_names(&self) -> Result<Vec<Name>, String> {
        // A skin names its texture in 16 bits.
        let textures = items(self.textures, "textures")?.take(1 << 16);
        let name_of = |mut texture: Cursor| {
            Ok(name(&texture.record("a texture", TEXTURE_NAME_SIZE)?.text(0, TEXTURE_NAME_SIZE)))
        };
        textures.map(name_of).collect()
    }
}

/// The start of each item of a list that begins with their count and their offsets.
pub fn items<'a>(
    list: Cursor<'a>,
    what: &str,
) -> Result<impl Iterator<Item = Cursor<'a>> + use<'a>, String> {
    let mut cursor = list;
    let count: usize = if list.0.is_empty() { 0 } else { cursor.u32(what)? };
    Ok(cursor.array(what, count, 4)?.iter().map(move |offset| list.at(offset.u32(0))))
}

fn add_block(
    cursor: &mut Cursor,
    textures: &[Name],
    triangles: &mut Triangles,
) -> Result<(), String> {
    let head = cursor.record("its head", BLOCK_HEAD_SIZE)?;
    let vertices = cursor.array("vertices", head.u32(28), VERTEX_SIZE)?;
    let faces = cursor.array("triangles", head.u32(32), TRIANGLE_SIZE)?;
    let skins: Vec<Record> = cursor.array("skins", head.u32(36), SKIN_SIZE)?.iter().collect();
    let vertices: Vec<Vec3> = vertices.iter().map(|vertex| vertex.vec3(0)).collect();
    for face in faces.iter() {
        let index = face.u16(6);
        let skin =
            skins.get(index).ok_or_else(|| format!("skin {index} does not exist; {DAMAGED}"))?;
        triangles.label(None, textures.get(skin.u16(0)).cloned().flatten());
        if skin.u32(16) & (DETAIL | PASSABLE) == 0 {
            triangles.add(corners(face, &vertices)?)?;
        } else {
            triangles.add_passable(corners(face, &vertices)?)?;
        }
    }
    Ok(())
}
