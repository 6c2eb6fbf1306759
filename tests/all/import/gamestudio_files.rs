//! Writes small WMB, MDL and HMP files. Fields that no reader needs are filled with a pattern.

use hullcast::Mesh;
use hullcast::glam::{Mat4, Vec3};

use super::SQUARE;

pub const DETAIL_BLOCK: u32 = 1 << 4;
pub const PASSABLE_BLOCK: u32 = 1 << 6;
pub const PASSABLE: u32 = 1 << 9;
pub const POLYGON: u32 = 1 << 26;

const FILLER: u8 = 0xcd;

/// The square's triangles, clockwise.
const FACES: [[u16; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

/// A record of this size, with these fields at their offsets.
fn record(size: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![FILLER; size];
    for &(offset, field) in fields {
        bytes[offset..][..field.len()].copy_from_slice(field);
    }
    bytes
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn halves(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// In Latin-1, with its zero.
fn text(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).chain([0]).collect()
}

/// A count, the offsets, and the items.
fn indexed(items: &[Vec<u8>]) -> Vec<u8> {
    let offset = |index: usize| 4 + 4 * items.len() + items[..index].concat().len();
    let offsets: Vec<usize> = (0..items.len()).map(offset).collect();
    [words(&[items.len()]), words(&offsets), items.concat()].concat()
}

/// A box. Texture 0 is `stone`, and 1 is `water`.
pub fn block(min: [f32; 3], max: [f32; 3], texture: u16, flags: u32) -> Vec<u8> {
    let mesh = Mesh::cuboid(min, max).unwrap();
    let vertex = |at: &Vec3| record(28, &[(0, &floats(&at.to_array()))]);
    let face = |first: u16| record(12, &[(0, &halves(&[first, first + 2, first + 1, 1]))]);
    let skin =
        |texture, flags: u32| record(20, &[(0, &halves(&[texture])), (16, &flags.to_le_bytes())]);
    let mut bytes = record(40, &[(28, &words(&[36, 12, 2]))]);
    bytes.extend(mesh.triangles().iter().flatten().flat_map(vertex));
    bytes.extend((0..36).step_by(3).flat_map(face));
    [bytes, skin(99, !flags), skin(texture, flags)].concat()
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub is_short: bool,
    pub file: &'a str,
    pub position: [f32; 3],
    pub angles: [f32; 3],
    pub scale: [f32; 3],
    pub flags: u32,
}

impl<'a> Placed<'a> {
    pub fn new(file: &'a str, position: [f32; 3]) -> Self {
        Self { is_short: false, file, position, angles: [0.0; 3], scale: [1.0; 3], flags: 0 }
    }

    /// Its name is `thing`, and its action `wait`.
    pub fn bytes(self) -> Vec<u8> {
        let (code, size, file, action, flags) =
            if self.is_short { (3, 136, 60, 73, 128) } else { (7, 372, 73, 106, 220) };
        let pose = floats([self.position, self.angles, self.scale].as_flattened());
        record(
            size,
            &[
                (0, &words(&[code])),
                (4, &pose),
                (40, &text("thing")),
                (action, &text("wait")),
                (file, &text(self.file)),
                (flags, &self.flags.to_le_bytes()),
            ],
        )
    }
}

/// A light comes before the entities. The objects start at byte 164, and the blocks are last but for
/// a light map of 8 bytes.
pub fn wmb(blocks: &[Vec<u8>], entities: &[Placed]) -> Vec<u8> {
    let light = record(36, &[(0, &words(&[2]))]);
    let objects: Vec<_> = [light].into_iter().chain(entities.iter().map(|it| it.bytes())).collect();
    let textures = ["stone", "water"].map(|name| record(40, &[(0, &text(name))]));
    let blocks = [words(&[blocks.len()]), blocks.concat()].concat();
    let mut bytes = [&b"WMB7"[..], &[FILLER; 16], &[0; 144]].concat();
    for (number, list) in
        [(15, indexed(&objects)), (2, indexed(&textures)), (17, blocks), (16, vec![0; 8])]
    {
        let place = words(&[bytes.len(), list.len()]);
        bytes[4 + 8 * number..][..8].copy_from_slice(&place);
        bytes.extend(list);
    }
    bytes
}

/// The square, 10 wide, from (−5, −5, 1). In frame n its corner 2 is `lifts[n]` higher. Even frames
/// have bytes, and odd ones words.
pub fn old_mdl(version: u8, lifts: &[u16]) -> Vec<u8> {
    let placement = floats(&[10.0, 5.0, 1.0, -5.0, -5.0, 1.0]);
    let counts = words(&[2, 8, 16, 4, 2, lifts.len(), 3]);
    let mut bytes =
        record(84, &[(0, &[b'M', b'D', b'L', b'0' + version]), (8, &placement), (48, &counts)]);
    for (kind, size) in [(0, 128), (12, 3 * (128 + 32 + 8 + 2))] {
        let head = if version == 5 { words(&[kind, 16, 8]) } else { words(&[kind]) };
        bytes.extend([head, vec![FILLER; size]].concat());
    }
    bytes.extend([FILLER; 3 * 4]);
    bytes.extend(FACES.iter().flat_map(|face| record(12, &[(0, &halves(face))])));
    for (frame, &lift) in lifts.iter().enumerate() {
        let (kind, size) = if frame % 2 == 0 { (0, 4) } else { (2, 8) };
        bytes.extend(record(4 + 2 * size + 16, &[(0, &words(&[kind]))]));
        for vertex in [[0, 0, 0], [1, 0, 0], [1, 2, lift], [0, 2, 0]] {
            let packed =
                if kind == 0 { vertex.map(|part| part as u8).into() } else { halves(&vertex) };
            bytes.extend(record(size, &[(0, &packed)]));
        }
    }
    bytes
}

/// Two groups, each the unit square. `base` follows bone 1, the root. `lid` lies 1 above it and follows
/// bone 0, the root's child. Their skins are `paint` and `brass`.
///
/// Frame 1 moves corner 2 of `lid` up by 5. Frame 2 stands `lid` up about its edge along x, and moves the
/// root 10 along y. Frame 0 would move all by 99.
pub fn mdl7(triangle_size: usize, vertex_size: usize) -> Vec<u8> {
    let vertex =
        |at: [f32; 3], index| record(vertex_size, &[(0, &floats(&at)), (12, &halves(&[index]))]);
    let matrix = |matrix: Mat4, bone| {
        record(68, &[(0, &floats(&matrix.to_cols_array())), (64, &halves(&[bone]))])
    };
    let frame = |vertices: &[Vec<u8>], matrices: &[Vec<u8>]| {
        let head = record(24, &[(16, &words(&[vertices.len(), matrices.len()]))]);
        [head, vertices.concat(), matrices.concat()].concat()
    };
    let skin = |kind: u8, width, name, data: &[u8]| {
        [&record(28, &[(0, &[kind]), (4, &words(&[width, 8])), (12, &text(name))]), data].concat()
    };
    let group = |name, bone: u16, skins: &[Vec<u8>], frames: &[Vec<u8>], deformers: &[u8]| {
        let face = |face: &[u16; 3]| {
            let whole = record(26, &[(0, &halves(face)), (12, &words(&[1 - bone as usize]))]);
            whole[..triangle_size].to_vec()
        };
        let mut body = [skins.concat(), vec![FILLER; 8]].concat();
        body.extend(FACES.iter().flat_map(face));
        body.extend(SQUARE.iter().flat_map(|&[x, y, _]| vertex([x, y, f32::from(1 - bone)], bone)));
        body.extend([&frames.concat(), deformers].concat());
        let size = if deformers.is_empty() { 44 } else { 44 + body.len() };
        let head = record(
            44,
            &[
                (1, &[u8::from(!deformers.is_empty())]),
                (4, &words(&[size])),
                (8, &text(name)),
                (24, &words(&[skins.len(), 1, 2, 4, frames.len()])),
            ],
        );
        [head, body].concat()
    };

    let shift = |y| matrix(Mat4::from_translation(Vec3::Y * y), 1);
    let hinge = Mat4::from_cols_array_2d(&[
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, -1.0, 0.0, 0.0],
        [0.0, 1.0, 1.0, 1.0],
    ]);
    let moves =
        [frame(&[], &[shift(99.0)]), frame(&[], &[]), frame(&[], &[matrix(hinge, 0), shift(10.0)])];
    let skins = [
        skin(
            7 | 16 | 32,
            9,
            "paint",
            &[&text("a.tga")[..], &[FILLER; 68], &words(&[3]), b"fx;"].concat(),
        ),
        skin(13, 8, "brass", &[FILLER; 4 * (64 + 16 + 4 + 1)]),
        skin(6, 5, "packed", b"DDS ."),
        skin(1, 0, "shared", &[]),
    ];
    let sizes =
        [36, 28, 16, 68, 8, triangle_size, vertex_size, vertex_size, 68, 24].map(|it| it as u16);
    [
        record(48, &[(0, b"MDL7"), (8, &words(&[2, 2, 0, 2, 3])), (28, &halves(&sizes))]),
        record(36, &[(0, &halves(&[1]))]),
        record(36, &[(0, &halves(&[0xffff]))]),
        group("base", 1, &skins, &moves, &[FILLER; 52]),
        group("lid", 0, &[], &[frame(&[], &[]), frame(&[vertex([1.0, 1.0, 6.0], 2)], &[])], &[]),
        vec![FILLER; 5],
    ]
    .concat()
}

/// Three points by two, in cells of 64 by 96 around the origin. From the greatest y down, its heights
/// are 0, 8, 16 and −4, 4, 12.
pub fn hmp(version: u8) -> Vec<u8> {
    let mut bytes = record(
        84,
        &[
            (0, &[b'H', b'M', b'P', b'0' + version]),
            (16, &floats(&[1.0 / 2048.0, -64.0, -48.0, -4.0])),
            (36, &floats(&[64.0, 96.0, 3.0])),
            (48, &words(&[1])),
            (60, &words(&[6])),
        ],
    );
    bytes.extend(record(12 + 2 * 6, &[(0, &words(&[2, 3, 2]))]));
    bytes.extend(record(36, &[(0, &words(&[2]))]));
    bytes
        .extend([4, 12, 20, 0, 8, 16].iter().flat_map(|z| record(4, &[(0, &halves(&[2048 * z]))])));
    bytes
}
