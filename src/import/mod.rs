//! Reads meshes from OBJ, glTF, GLB and STL files, heights from PNG files, and Gamestudio's levels,
//! models and terrain. Needs the `import` feature.
//!
//! A file gives all of its triangles or an error, and never only some of them.

mod file;
mod gamestudio;
mod gltf;
mod level;
mod obj;
mod png;
mod polygon;
mod stl;
mod text;
mod triangles;

use std::path::{Path, PathBuf};

use crate::{Heights, Mesh, Up};
use gamestudio::hmp;
use gamestudio::wmb::Wmb;
use gltf::Folders;
pub use level::{Level, LevelEntity, LevelModel};
use triangles::{Conversion, Triangles};

/// Why a file gave nothing. Its text names the file, the place in it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    path: PathBuf,
    cause: String,
}

/// Reads all triangles of an OBJ, glTF, GLB, STL, MDL or HMP file, or the blocks of a WMB file, and
/// multiplies their coordinates by `scale`. The extension tells the format. They are turned from the
/// file's up axis, which is most often its [`usual_up`], to the world's.
///
/// `scale` is the world's units for each of the file's: 32 for a file in metres with the default
/// [`Settings`](crate::Settings). With too little no actor fits, and a negative one mirrors the
/// file.
///
/// # Errors
/// If any of the file's triangles cannot be read, it has none or over 50 million, it is larger than
/// 4 GiB, `scale` is zero or not finite, or a scaled corner lies outside ±1,000,000. A glTF
/// file may name only files in its own folder or below; see [`load_within`].
pub fn load(
    path: impl AsRef<Path>,
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Mesh, ImportError> {
    load_within(None, path, file_up, world_up, scale)
}

/// As [`load`], but a glTF file may also name files in the `wider` folder or below it.
///
/// # Errors
/// As for [`load`].
pub fn load_within(
    wider: Option<&Path>,
    path: impl AsRef<Path>,
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Mesh, ImportError> {
    let conversion = Conversion { file_up, world_up, scale };
    about(path.as_ref(), |path| Ok(frames(path, wider, conversion, Poses::First)?.swap_remove(0)))
}

/// As [`load`], for a file that is in memory, as in a browser. `name` gives its extension.
///
/// # Errors
/// As for [`load`], but a glTF file may name no other file.
pub fn load_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Mesh, ImportError> {
    let (conversion, read) = (Conversion { file_up, world_up, scale }, || Ok(bytes));
    about(name.as_ref(), |name| {
        Ok(parse(name, read, Folders::NONE, conversion, Poses::First)?.swap_remove(0))
    })
}

/// Reads an animated mesh, for [`World::add_frames`](crate::World::add_frames). Frame 0 is what
/// [`load`] gives. Frame n is that of an MDL file, or has morph target n − 1 of a glTF file at full
/// weight. Any other file has one frame.
///
/// # Errors
/// As for [`load`], where the triangles of all frames count.
pub fn load_frames(
    path: impl AsRef<Path>,
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Vec<Mesh>, ImportError> {
    load_frames_within(None, path, file_up, world_up, scale)
}

/// As [`load_frames`], but a glTF file may also name files in the `wider` folder or below it.
///
/// # Errors
/// As for [`load_frames`].
pub fn load_frames_within(
    wider: Option<&Path>,
    path: impl AsRef<Path>,
    file_up: Up,
    world_up: Up,
    scale: f32,
) -> Result<Vec<Mesh>, ImportError> {
    let conversion = Conversion { file_up, world_up, scale };
    about(path.as_ref(), |path| frames(path, wider, conversion, Poses::All))
}

/// Reads a grey PNG of any depth, such as 8 or 16 bits, as a map seen from above: each pixel is a
/// point of the grid, and the bottom left one is at the origin. Black is zero and white is
/// `height`, which like `cell` is in the world's unit. With 8 bits, a great height shows as
/// terraces.
///
/// # Errors
/// If the file cannot be read or has colour, and as for [`Heights::new`].
pub fn load_heights(
    path: impl AsRef<Path>,
    cell: f32,
    height: f32,
) -> Result<Heights, ImportError> {
    about(path.as_ref(), |path| {
        Heights::new(&png::rows(&file::read(path)?, height)?, cell)
            .map_err(|error| error.to_string())
    })
}

/// Reads Gamestudio's HMP terrain as heights, around its own origin, and multiplies its lengths by
/// `scale`.
///
/// # Errors
/// If the file cannot be read, and as for [`Heights::on_grid`].
pub fn load_terrain(path: impl AsRef<Path>, scale: f32) -> Result<Heights, ImportError> {
    about(path.as_ref(), |path| hmp::read(&file::read(path)?, scale))
}

/// Reads a WMB7 level with its entities, turns it to the world's up axis, and multiplies its lengths
/// by `scale`.
///
/// The entities' MDL, HMP and WMB files are looked for in `folders`, in that order and in any letter
/// case. No other file is read, not even beside the level or in a folder below. Those that are not
/// there are listed in [`Level::missing`].
///
/// # Errors
/// If the level, a folder or a model that is there cannot be read, a world would refuse an entity, or
/// `scale` is not positive.
pub fn load_level(
    path: impl AsRef<Path>,
    folders: &[&Path],
    world_up: Up,
    scale: f32,
) -> Result<Level, ImportError> {
    about(path.as_ref(), |path| level::read(path, folders, world_up, scale))
}

/// The up axis that files with this extension tend to have: z for WMB, MDL and HMP, and otherwise y.
pub fn usual_up(path: impl AsRef<Path>) -> Up {
    if is_of_gamestudio(path.as_ref()) { Up::Z } else { Up::Y }
}

/// Which frames are wanted.
#[derive(Clone, Copy, PartialEq)]
enum Poses {
    First,
    All,
}

impl Poses {
    fn count_of(self, frames: usize) -> usize {
        if self == Self::All { frames } else { 1 }
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_of_gamestudio(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "wmb" | "mdl" | "hmp")
}

/// Puts the place in a file before a cause.
fn within(what: &'static str, index: usize) -> impl Fn(String) -> String {
    move |cause: String| format!("{what} {index}: {cause}")
}

fn about<T>(path: &Path, read: impl FnOnce(&Path) -> Result<T, String>) -> Result<T, ImportError> {
    // A cause may quote the file, which must not steer a terminal.
    read(path).map_err(|cause| ImportError {
        path: path.to_owned(),
        cause: cause.replace(char::is_control, " "),
    })
}

/// The frames of a file, of which there is at least one.
fn frames(
    path: &Path,
    wider: Option<&Path>,
    conversion: Conversion,
    poses: Poses,
) -> Result<Vec<Mesh>, String> {
    parse(path, || file::read(path), Folders::new(path, wider), conversion, poses)
}

fn parse<B: AsRef<[u8]>>(
    path: &Path,
    read: impl FnOnce() -> Result<B, String>,
    folders: Folders,
    conversion: Conversion,
    poses: Poses,
) -> Result<Vec<Mesh>, String> {
    let mut triangles = Triangles::new(conversion)?;
    match extension_of(path).as_str() {
        "obj" => obj::read(read()?.as_ref(), &mut triangles)?,
        "stl" => stl::read(read()?.as_ref(), &mut triangles)?,
        "gltf" | "glb" => {
            return gltf::read(read()?.as_ref(), folders, poses, &mut triangles);
        }
        "wmb" => {
            Wmb::open(read()?.as_ref())?.add_blocks(&mut triangles)?;
            if triangles.is_empty() {
                return Err(
                    "it has no blocks; for its entities, use --models or `import::load_level`"
                        .into(),
                );
            }
        }
        "mdl" => return gamestudio::read_model(read()?.as_ref(), poses, &mut triangles),
        "hmp" => return Ok(vec![terrain_mesh(read()?.as_ref(), conversion, &mut triangles)?]),
        _ => {
            return Err(
                "the name must end in .obj, .gltf, .glb, .stl, .wmb, .mdl or .hmp".to_owned()
            );
        }
    }
    Ok(vec![triangles.take_mesh()?])
}

/// Terrain can stay heights, unless it is mirrored or put on its side.
fn terrain_mesh(
    bytes: &[u8],
    conversion: Conversion,
    triangles: &mut Triangles,
) -> Result<Mesh, String> {
    let mesh = |scale: f32, up: Up| {
        hmp::read(bytes, scale)?.to_mesh(up).map_err(|error| error.to_string())
    };
    if conversion.file_up == Up::Z && conversion.scale > 0.0 {
        return mesh(conversion.scale, conversion.world_up);
    }
    for corners in mesh(1.0, Up::Z)?.triangles() {
        triangles.add(corners.map(Into::into))?;
    }
    triangles.take_mesh()
}
