//! Reads meshes from OBJ, glTF, GLB and STL files, and heights from PNG files. Needs the `import`
//! feature.
//!
//! A file gives all of its triangles or an error, and never only some of them.

mod file;
mod gltf;
mod obj;
mod png;
mod polygon;
mod stl;
mod text;
mod triangles;

use std::path::{Path, PathBuf};

use crate::{Heights, Mesh, Up};
use gltf::{Folders, Poses};
use triangles::{Conversion, Triangles};

/// Why a file gave nothing. Its text names the file, the place in it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    path: PathBuf,
    cause: String,
}

/// Reads all triangles of an OBJ, glTF, GLB or STL file, told apart by extension, and multiplies
/// their coordinates by `scale`. They are turned from the file's up axis, which is usually
/// [`Up::Y`], to the world's.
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
    about(path.as_ref(), |path| Ok(frames(path, wider, conversion, Poses::AsSaved)?.swap_remove(0)))
}

/// Reads an animated mesh, for [`World::add_frames`](crate::World::add_frames). Frame 0 is what
/// [`load`] gives, and frame n has morph target n − 1 of a glTF file at full weight. A file without
/// morph targets has one frame.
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
    about(path.as_ref(), |path| frames(path, wider, conversion, Poses::AndEachTarget))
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
    let mut triangles = Triangles::new(conversion)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "obj" => obj::read(&file::read(path)?, &mut triangles)?,
        "stl" => stl::read(&file::read(path)?, &mut triangles)?,
        "gltf" | "glb" => {
            return gltf::read(
                &file::read(path)?,
                Folders::new(path, wider),
                poses,
                &mut triangles,
            );
        }
        _ => return Err("the name must end in .obj, .gltf, .glb or .stl".to_owned()),
    }
    Ok(vec![triangles.take_mesh()?])
}
