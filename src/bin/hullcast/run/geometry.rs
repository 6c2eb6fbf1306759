//! Turns a scene's geometry into meshes and height fields.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use hullcast::demo::MAX_TRIANGLES;
use hullcast::{Heights, Mesh, MeshId, Up, World, import};

use super::scene::Geometry;

enum Surface {
    /// An animated mesh, with at least one frame.
    Frames(Vec<Mesh>),
    Heights(Heights),
}

/// Which of a file's frames are wanted.
#[derive(Clone, Copy)]
enum Wanted {
    FirstFrame,
    AllFrames,
}

#[derive(Clone, Copy)]
pub struct Folders<'a> {
    /// The scene file's folder, from which its paths start.
    pub scene: &'a Path,
    /// Where a glTF file may have its buffers, besides its own folder.
    pub buffers: Option<&'a Path>,
}

pub struct Meshes<'a> {
    folders: Folders<'a>,
    up: Up,
    /// Entities that name a file alike share its mesh.
    files: HashMap<String, MeshId>,
}

impl<'a> Meshes<'a> {
    pub fn new(folders: Folders<'a>, up: Up) -> Self {
        Self { folders, up, files: HashMap::new() }
    }

    /// Of an animated mesh, the frame that is hit.
    pub fn mesh(&self, geometry: &Geometry) -> anyhow::Result<Mesh> {
        Ok(self.frames(self.surface(geometry, Wanted::FirstFrame)?)?.swap_remove(0))
    }

    pub fn add(&mut self, world: &mut World, geometry: &Geometry) -> anyhow::Result<MeshId> {
        let key = names_a_file(geometry).then(|| format!("{geometry:?}"));
        if let Some(&known) = key.as_ref().and_then(|key| self.files.get(key)) {
            return Ok(known);
        }
        let id = match self.surface(geometry, Wanted::AllFrames)? {
            Surface::Frames(frames) => world.add_frames(&frames)?,
            Surface::Heights(heights) => world.add_heights(&heights)?,
        };
        self.files.extend(key.map(|key| (key, id)));
        Ok(id)
    }

    fn surface(&self, geometry: &Geometry, wanted: Wanted) -> anyhow::Result<Surface> {
        let solid = self.solid(geometry, wanted)?;
        if !geometry.detail && !geometry.passable {
            return Ok(solid);
        }
        Ok(Surface::Frames(self.frames(solid)?.into_iter().map(Mesh::passable).collect()))
    }

    fn solid(&self, geometry: &Geometry, wanted: Wanted) -> anyhow::Result<Surface> {
        let Geometry { file, triangles, cuboid, heights, frames, .. } = geometry;
        let Geometry { up, scale, cell, height, .. } = geometry;
        let ends_in = |extension: &str| {
            file.as_deref()
                .and_then(Path::extension)
                .is_some_and(|it| it.eq_ignore_ascii_case(extension))
        };
        let is_picture = ends_in("png");
        let is_model_file = file.is_some() && !is_picture;
        ensure!(
            is_model_file || (up.is_none() && scale.is_none()),
            "up and scale belong to a file other than a PNG"
        );
        ensure!(is_picture == height.is_some(), "a PNG file and height go together");
        ensure!(
            (is_picture || heights.is_some()) == cell.is_some(),
            "heights or a PNG file, and cell, go together"
        );
        let (cell, height) = (cell.unwrap_or_default(), height.unwrap_or_default());
        let still = |mesh: Mesh| Surface::Frames(vec![mesh]);
        Ok(match (file, triangles, cuboid, heights, frames) {
            (Some(file), None, None, None, None) if is_picture => {
                Surface::Heights(import::load_heights(self.folders.scene.join(file), cell, height)?)
            }
            (Some(file), None, None, None, None) => {
                let (path, scale): (PathBuf, f32) =
                    (self.folders.scene.join(file), scale.unwrap_or(1.0));
                let wider = self.folders.buffers;
                let file_up = up.map_or(import::usual_up(file), Up::from);
                match wanted {
                    _ if ends_in("hmp") && file_up == Up::Z && scale > 0.0 => {
                        Surface::Heights(import::load_terrain(path, scale)?)
                    }
                    Wanted::FirstFrame => {
                        still(import::load_within(wider, path, file_up, self.up, scale)?)
                    }
                    Wanted::AllFrames => Surface::Frames(import::load_frames_within(
                        wider, path, file_up, self.up, scale,
                    )?),
                }
            }
            (None, Some(triangles), None, None, None) => {
                still(Mesh::from_triangles(triangles.iter().copied())?)
            }
            (None, None, Some(corners), None, None) => {
                still(Mesh::cuboid(corners.min, corners.max)?)
            }
            (None, None, None, Some(rows), None) => Surface::Heights(Heights::new(rows, cell)?),
            (None, None, None, None, Some(frames)) => Surface::Frames(self.animation(frames)?),
            _ => bail!("geometry needs exactly one of file, triangles, box, heights and frames"),
        })
    }

    fn animation(&self, frames: &[Geometry]) -> anyhow::Result<Vec<Mesh>> {
        ensure!(!frames.is_empty(), "frames needs at least one");
        let mut triangles: usize = 0;
        let frame = |(number, frame): (usize, &Geometry)| -> anyhow::Result<Mesh> {
            let mesh = self.mesh(frame).with_context(|| format!("frames[{number}]"))?;
            triangles += mesh.triangles().len();
            ensure!(
                triangles <= MAX_TRIANGLES,
                "the frames together pass the limit of {MAX_TRIANGLES} triangles"
            );
            Ok(mesh)
        };
        frames.iter().enumerate().map(frame).collect()
    }

    fn frames(&self, surface: Surface) -> anyhow::Result<Vec<Mesh>> {
        Ok(match surface {
            Surface::Frames(frames) => frames,
            Surface::Heights(heights) => vec![heights.to_mesh(self.up)?],
        })
    }
}

fn names_a_file(geometry: &Geometry) -> bool {
    geometry.file.is_some() || geometry.frames.iter().flatten().any(names_a_file)
}
