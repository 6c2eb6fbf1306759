//! MDL7: groups of triangles in a rest pose, whose frames replace vertices and turn bones.

use glam::{DAffine3, Vec3};

use super::corners;
use super::cursor::{Array, Cursor, DAMAGED, Record};
use super::skeleton::{self, Skeleton};
use super::skin::{self, Skin};
use crate::Mesh;
use crate::import::triangles::{Name, Triangles, check_count, name};
use crate::import::{Poses, within};

const HEADER_SIZE: usize = 48;
const GROUP_HEAD_SIZE: usize = 44;
const NAME_SIZE: usize = 16;

/// A vertex has a position, and then its bone. In a frame it has the vertex that it replaces there.
const VERTEX_INDEX: usize = 12;

/// Where a triangle has its skin, if its record is that long.
const TRIANGLE_SKIN: usize = 12;

pub fn read(bytes: &[u8], poses: Poses, triangles: &mut Triangles) -> Result<Vec<Mesh>, String> {
    let Model { bones, groups, skins } = Model::parse(bytes)?;
    let stored = groups.iter().map(|group| group.frames.len()).max().unwrap_or(0);
    let frames = poses.count_of(stored.max(1));
    // Vertices and bones cost time in each frame too, though no triangle may use them.
    let work = groups.iter().map(|group| group.faces.len().max(group.vertices.len()).max(1));
    check_count(work.sum::<usize>().max(bones.len()).saturating_mul(frames))?;

    for (number, group) in groups.iter().enumerate() {
        group.add(&group.rest_pose(), &skins, triangles).map_err(within("group", number))?;
    }
    let mut meshes = vec![triangles.take_mesh()?];
    if frames == 1 {
        return Ok(meshes);
    }
    let skeleton = Skeleton::new(bones)?;
    let mut mesh_of = |frame: usize| -> Result<Mesh, String> {
        // The first group usually holds the matrices for all.
        let own = groups.iter().filter_map(|group| group.frames.get(frame));
        let pose = skeleton.pose(own.flat_map(|frame| frame.matrices.iter()))?;
        for group in &groups {
            group.add(&group.posed(frame, &pose)?, &skins, triangles)?;
        }
        triangles.take_mesh()
    };
    for frame in 1..frames {
        meshes.push(mesh_of(frame).map_err(within("frame", frame))?);
    }
    Ok(meshes)
}

struct Model<'a> {
    bones: Array<'a>,
    groups: Vec<Group<'a>>,
    /// The skins are numbered through all groups.
    skins: Vec<Name>,
}

impl<'a> Model<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let mut cursor = Cursor(bytes);
        let header = cursor.record("the header", HEADER_SIZE)?;
        let sizes = Sizes::new(header)?;
        let bones = cursor.array("bones", header.u32(8), sizes.bone)?;
        let mut skins: Vec<Name> = Vec::new();
        let group = |number: usize| {
            Group::parse(&mut cursor, &sizes, &mut skins).map_err(within("group", number))
        };
        let groups = (0..header.u32(12)).map(group).collect::<Result<_, _>>()?;
        cursor.record("the editor's data", header.u32(20).saturating_add(header.u32(24)))?;
        Ok(Self { bones, groups, skins })
    }
}

/// The sizes of records, which grew from one release of the editor to the next.
struct Sizes {
    bone: usize,
    skin: usize,
    material: usize,
    texture_point: usize,
    triangle: usize,
    vertex: usize,
    frame_vertex: usize,
    matrix: usize,
    frame: usize,
}

impl Sizes {
    fn new(header: Record) -> Result<Self, String> {
        let size = |what: &str, offset: usize, least: usize| match header.u16(offset) {
            size if size < least => {
                Err(format!("{size} bytes are too few for a {what}; {DAMAGED}"))
            }
            size => Ok(size),
        };
        Ok(Self {
            bone: size("bone", 28, skeleton::BONE_SIZE)?,
            skin: size("skin", 30, skin::HEAD_SIZE + NAME_SIZE)?,
            material: header.u16(34),
            texture_point: header.u16(36),
            triangle: size("triangle", 38, 6)?,
            vertex: size("vertex", 40, VERTEX_INDEX + 2)?,
            frame_vertex: size("vertex", 42, VERTEX_INDEX + 2)?,
            matrix: size("matrix", 44, skeleton::MATRIX_SIZE)?,
            frame: size("frame", 46, NAME_SIZE + 8)?,
        })
    }
}

struct Group<'a> {
    name: Name,
    faces: Array<'a>,
    vertices: Array<'a>,
    frames: Vec<Frame<'a>>,
}

struct Frame<'a> {
    vertices: Array<'a>,
    matrices: Array<'a>,
}

impl<'a> Group<'a> {
    fn parse(
        cursor: &mut Cursor<'a>,
        sizes: &Sizes,
        skin_names: &mut Vec<Name>,
    ) -> Result<Self, String> {
        let start = *cursor;
        let head = cursor.record("its head", GROUP_HEAD_SIZE)?;
        let [skins, texture_points, faces, vertices, frames] =
            std::array::from_fn(|field| head.u32(24 + 4 * field));
        for _ in 0..skins {
            let head = cursor.record("a skin", sizes.skin)?;
            Skin { material_size: sizes.material, ..Skin::of_head(head) }.skip(cursor)?;
            skin_names.push(name(&head.text(skin::HEAD_SIZE, NAME_SIZE)));
        }
        cursor.array("texture points", texture_points, sizes.texture_point)?;
        let faces = cursor.array("triangles", faces, sizes.triangle)?;
        let vertices = cursor.array("vertices", vertices, sizes.vertex)?;
        let frame = |_| -> Result<Frame, String> {
            let head = cursor.record("a frame", sizes.frame)?;
            Ok(Frame {
                vertices: cursor.array("vertices", head.u32(NAME_SIZE), sizes.frame_vertex)?,
                matrices: cursor.array("matrices", head.u32(NAME_SIZE + 4), sizes.matrix)?,
            })
        };
        let frames = (0..frames).map(frame).collect::<Result<_, _>>()?;
        // Old files leave the skins out of a group's size, so it serves only to pass deformers, whose
        // own sizes can fall short.
        if head.u8(1) > 0 {
            let walked = start.0.len() - cursor.0.len();
            cursor.record("its deformers", head.u32(4).saturating_sub(walked))?;
        }
        Ok(Self { name: name(&head.text(8, NAME_SIZE)), faces, vertices, frames })
    }

    fn rest_pose(&self) -> Vec<Vec3> {
        self.vertices.iter().map(|vertex| vertex.vec3(0)).collect()
    }

    /// The vertices in a frame. Each follows one bone, since deformers are not read.
    fn posed(&self, frame: usize, pose: &[DAffine3]) -> Result<Vec<Vec3>, String> {
        let mut positions = self.rest_pose();
        for vertex in self.frames.get(frame).iter().flat_map(|frame| frame.vertices.iter()) {
            let index = vertex.u16(VERTEX_INDEX);
            let missing = || format!("vertex {index} does not exist; {DAMAGED}");
            *positions.get_mut(index).ok_or_else(missing)? = vertex.vec3(0);
        }
        for (position, vertex) in positions.iter_mut().zip(self.vertices.iter()) {
            if let Some(bone) = pose.get(vertex.u16(VERTEX_INDEX)) {
                *position = bone.transform_point3(position.as_dvec3()).as_vec3();
            }
        }
        Ok(positions)
    }

    fn add(
        &self,
        vertices: &[Vec3],
        skins: &[Name],
        triangles: &mut Triangles,
    ) -> Result<(), String> {
        for face in self.faces.iter() {
            let skin = if face.0.len() < TRIANGLE_SKIN + 4 { 0 } else { face.u32(TRIANGLE_SKIN) };
            triangles.label(self.name.clone(), skins.get(skin).cloned().flatten());
            triangles.add(corners(face, vertices)?)?;
        }
        Ok(())
    }
}
